// Native inputs and buttons, tied to settings by their data-set and data-toggle attributes.

const SLIDER_STEPS = 500;

const tidy = (value, digits) => Number(Number(value).toPrecision(digits));

// The round number nearest below a rough step.
function roundStep(rough) {
  const unit = 10 ** Math.floor(Math.log10(rough));
  return tidy(unit * (rough >= 5 * unit ? 5 : rough >= 2 * unit ? 2 : 1), 1);
}

const snap = (value, step) => tidy(Math.round(value / step) * step, 15);

const isLog = (input) => input.dataset.scale.startsWith("log");

function fitSlider(input, low, high) {
  const { scale } = input.dataset;
  if (isLog(input)) [low, high] = [Math.log10(low), Math.log10(high)];
  const step = scale === "whole" ? 1 : roundStep((high - low) / SLIDER_STEPS);
  Object.assign(input, { min: snap(low, step), max: snap(high, step), step });
}

function sliderValue(input) {
  if (!isLog(input)) return input.valueAsNumber;
  const value = 10 ** input.valueAsNumber;
  return input.dataset.scale === "log" ? tidy(value, 3) : Math.round(tidy(value, 2));
}

// Enough digits to tell neighbouring slider positions apart, however far from zero they are.
function boxText(value, slider) {
  if (value === null) return "";
  if (Number.isInteger(value)) return value;
  const span = slider && !isLog(slider) ? slider.max - slider.min : Infinity;
  return tidy(value, Math.min(15, 5 + Math.max(0, Math.ceil(Math.log10(Math.abs(value) / span)))));
}

class Controls {
  values = {};
  held = null; // the slider under a finger, which the server must not move

  constructor(root, channel) {
    Object.assign(this, { root, channel });
    root.addEventListener("input", ({ target }) => {
      if (target.type === "range") channel.set(target.dataset.set, sliderValue(target));
      else target.dataset.editing = "";
    });
    root.addEventListener("change", ({ target }) => this.#commit(target));
    // JupyterLab keeps Enter from ending an edit.
    root.addEventListener("keyup", ({ key, target }) => {
      if (key === "Enter" && "editing" in target.dataset) this.#commit(target);
    });
    root.addEventListener("focusout", ({ target }) => delete target.dataset?.editing);
    root.addEventListener("click", ({ target }) => this.#press(target.closest("button")));
    root.addEventListener("pointerdown", ({ target }) => {
      if (target.type === "range") this.held = target;
    });
  }

  #commit(input) {
    delete input.dataset.editing;
    if (!input.dataset.set || input.type === "range") return;
    // The browser hides text that is no number, and an empty box can be a valid value.
    const typed = input.validity.badInput ? "text" : input.value;
    this.channel.set(input.dataset.set, input.type === "checkbox" ? input.checked : typed);
  }

  #press(button) {
    const { set, toggle, act } = button?.dataset ?? {};
    if (set) this.channel.set(set, button.value);
    if (act) this.channel.request({ act, argument: button.value });
    if (toggle) {
      const others = this.values[toggle].filter((value) => value !== button.value);
      const wasOn = others.length < this.values[toggle].length;
      this.values[toggle] = wasOn ? others : [...others, button.value];
      this.channel.set(toggle, this.values[toggle]);
    }
  }

  #all(attribute, name) {
    return this.root.querySelectorAll(`[${attribute}="${name}"]`);
  }

  slider(name) {
    return this.root.querySelector(`[type=range][data-set="${name}"]`);
  }

  adopt() {
    this.values = {};
    for (const input of this.root.querySelectorAll("[type=range]")) {
      fitSlider(input, Number(input.dataset.low), Number(input.dataset.high));
    }
  }

  setLimits(limits) {
    for (const [name, [low, high]] of Object.entries(limits)) {
      const slider = this.slider(name);
      if (slider) fitSlider(slider, low, high);
      this.#display(name);
    }
  }

  release() {
    const name = this.held?.dataset.set;
    this.held = null;
    if (name && this.channel.idle) this.#display(name);
  }

  #display(name) {
    const value = this.values[name];
    if (value === undefined || this.channel.owes(name)) return;
    for (const button of this.#all("data-toggle", name)) {
      button.ariaPressed = value.includes(button.value);
    }
    for (const input of this.#all("data-set", name)) {
      if (input.type === "button") input.ariaPressed = "plain" in input.dataset ? null : input.value == value;
      else if (input.type === "checkbox") input.checked = value;
      else if (input.type === "range") {
        if (input !== this.held) input.value = isLog(input) ? Math.log10(value) : value;
        input.ariaValueText = boxText(value, input);
      } else if (input.tagName === "SELECT" || !("editing" in input.dataset)) {
        input.value = input.type === "number" ? boxText(value, this.slider(name)) : value;
      }
    }
  }

  // Settings in the request are shown again even if unchanged, which undoes a refused value.
  show({ values = {}, shown = {}, texts = {} }, request) {
    for (const [name, html] of Object.entries(texts)) {
      for (const slot of this.#all("data-text", name)) {
        slot.innerHTML = html;
        if (slot.dataset.set) slot.value = this.values[slot.dataset.set]; // a menu's new options
      }
    }
    Object.assign(this.values, values);
    for (const name of Object.keys({ ...values, ...request?.set })) this.#display(name);
    for (const [name, visible] of Object.entries(shown)) {
      for (const element of this.#all("data-shown", name)) element.hidden = !visible;
    }
  }
}
