// Light or dark, and projector mode. Both are the viewer's own, so links do not carry them.

const PROJECTOR_LINES = 1.7, PROJECTOR_TYPE = "17px", PROJECTOR_MARGIN = 1.35;

// Storage can be forbidden, as in some frames; choices then last as long as the page.
function storage(available, kind = "localStorage") {
  try {
    return available ? window[kind] : {};
  } catch {
    return {};
  }
}

class Appearance {
  constructor(root, model, redraw) {
    Object.assign(this, { root, palette: model.palette, saved: storage(model.owns_address) });
    this.#apply();
    root.addEventListener("click", ({ target }) => {
      const button = target.closest("[data-look]");
      if (!button) return;
      this.saved[button.dataset.look] = button.ariaPressed !== "true";
      this.#apply();
      redraw();
    });
  }

  #apply() {
    const usual = { dark: matchMedia("(prefers-color-scheme: dark)").matches, projector: false };
    for (const button of this.root.querySelectorAll("[data-look]")) {
      const { look } = button.dataset, isOn = String(this.saved[look] ?? usual[look]) === "true";
      button.ariaPressed = isOn;
      this.root.classList.toggle(look, isOn);
    }
  }

  // Python draws in the light theme's colours, and each stands for a CSS variable.
  recolour(json) {
    if (!this.root.classList.contains("dark")) return json;
    const style = getComputedStyle(this.root), now = {};
    for (const [name, light] of Object.entries(this.palette)) now[light] = style.getPropertyValue(`--${name}`);
    return json.replace(/#[0-9a-f]{6}/g, (colour) => now[colour] ?? colour);
  }

  enlarge(models) {
    if (!this.root.classList.contains("projector") || innerWidth <= 860) return;
    for (const model of models) {
      if (model.line_width?.value) model.line_width = { value: model.line_width.value * PROJECTOR_LINES };
      if (model.min_border_left) model.min_border_left = Math.round(model.min_border_left * PROJECTOR_MARGIN);
      if (model.min_border_right === 16) model.min_border_right = 22; // room for the last label
      if (model.major_label_text_font_size) {
        model.setv({ major_label_text_font_size: PROJECTOR_TYPE, axis_label_text_font_size: PROJECTOR_TYPE });
      }
    }
  }
}
