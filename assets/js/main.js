// Puts the parts together: shows each reply, and finishes a gesture when the pointer lifts.

class Dashboard {
  #marks = {};
  #pressed = false;
  #keyed = false;
  #lastRequest = null;
  #afterDrag = { ranges: {}, limits: {} }; // axes and slider ends hold still under a finger

  constructor(model, root) {
    this.root = root;
    this.main = root.querySelector("main");
    const onBusy = (busy) => {
      this.main.ariaBusy = busy || Boolean(this.files.progress ?? this.status.job?.running);
      if (!busy) this.#rest();
    };
    const onSlow = (slow) => (root.querySelector(".waiting").hidden = !slow);
    this.channel = new Channel(lineOf(model), (...reply) => this.#show(...reply), onBusy, onSlow);
    this.controls = new Controls(root, this.channel);
    this.status = new Status(root);
    this.files = new Files(root, this.channel, this.status);
    this.plots = new Plots(new Appearance(root, model, () => this.channel.request({ visitor: "" })));
    this.address = new Address(model, this.channel);
    if (model.owns_address) {
      root.classList.toggle("embedded", this.address.isEmbedded);
      new Connection(this.channel, this.status, () => this.files.progress);
    }
    enableKeys(root, model.owns_address ? window : root, this.channel);
    root.addEventListener("click", (event) => this.#click(event));
    root.addEventListener("keydown", ({ key }) => (this.#keyed = key !== "Enter" && key !== "Tab"));
    root.addEventListener("pointerdown", ({ target }) => {
      this.#keyed = false;
      this.#pressed = Boolean(target.closest("[type=range], .plot:not([data-brush])"));
    });
    for (const type of ["pointerup", "touchend", "touchcancel", "blur"]) {
      addEventListener(type, () => this.#release());
    }
  }

  #click(event) {
    const link = event.target.closest("[data-page]"), copy = event.target.closest("[data-copy]");
    if (link && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      this.channel.request({ open: link.dataset.page });
    }
    if (copy) this.#copy(copy);
    if (event.target.closest("[data-share]")) this.channel.request({ share: this.address.url });
  }

  // Browsers offer the clipboard only over HTTPS, which a classroom laptop does not have.
  async #copy(button) {
    const field = button.previousElementSibling;
    field.select();
    if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
    else document.execCommand("copy");
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  }

  async #build(page) {
    const turn = this.main.querySelector("[data-act=turn]:focus")?.value;
    this.main.innerHTML = page.html;
    this.root.querySelector("#exports").innerHTML = page.exports;
    this.main.classList.add("building");
    this.address.path = page.path;
    this.#afterDrag = { ranges: {}, limits: {} };
    if (this.address.owned) document.title = `${page.title} · HDR Explorer`;
    for (const link of this.root.querySelectorAll("nav [data-page]")) {
      link.ariaCurrent = link.dataset.page === page.path ? "page" : null;
    }
    this.controls.adopt();
    await this.plots.build(this.main, page);
    this.#marks = {};
    for (const [name, view] of Object.entries(this.plots.views)) {
      const element = this.main.querySelector(`[data-plot="${name}"]`);
      this.#marks[name] = new Marks(element, view, this.controls);
      if ("brush" in element.dataset) enableBrush(element, view, this.channel);
    }
    this.main.classList.remove("building");
    if (!turn) return;
    this.main.querySelector(`[data-act=turn][value="${turn}"]`)?.focus({ preventScroll: true });
    if (this.address.owned) scrollTo(0, 0);
  }

  async #show(reply, request) {
    if (reply.visitor) this.address.remember(reply.visitor);
    if (reply.download) download(reply.download);
    if (reply.page) await this.#build(reply.page);
    Object.assign(this.#afterDrag.ranges, reply.ranges);
    Object.assign(this.#afterDrag.limits, reply.limits);
    this.plots.show(this.main, reply);
    if (!this.#pressed) this.#fitAxes();
    this.controls.show(reply, request);
    if (reply.texts?.feedback?.trim() && !this.#pressed && !reply.page) {
      this.main.querySelector("[data-text=feedback]").scrollIntoView({ block: "nearest" });
    }
    for (const [name, marks] of Object.entries(reply.marks ?? {})) this.#marks[name].show(marks);
    this.status.showJob(this.files.progress ?? reply.job);
    if (reply.problems.length || Object.keys(request ?? {}).some((key) => key !== "token")) this.status.report(reply.problems);
    this.address.query = reply.query ?? this.address.query;
    this.#lastRequest = request ?? this.#lastRequest;
  }

  #fitAxes() {
    const { ranges, limits } = this.#afterDrag;
    this.#afterDrag = { ranges: {}, limits: {} };
    this.controls.setLimits(limits);
    this.plots.setRanges(ranges);
    if (Object.keys(ranges).length) for (const marks of Object.values(this.#marks)) marks.place();
  }

  #release() {
    if (!this.#pressed) return;
    this.#pressed = false;
    this.controls.release();
    this.#fitAxes();
    if (this.channel.idle) this.#rest();
  }

  #rest() {
    if (!this.#pressed) this.address.write(this.#lastRequest, this.#keyed);
  }
}

export function render({ model }) {
  const root = Object.assign(document.createElement("div"), { innerHTML: model.frame });
  root.className = model.owns_address ? "explorer whole-window" : "explorer";
  const dashboard = new Dashboard(model, root);
  model.on("after_render", () => {
    // JupyterLab cannot see inputs in a shadow root, and would take their keys as its shortcuts.
    root.addEventListener("focusin", () => {
      for (let node = root; node; node = node.getRootNode().host) node.dataset.lmSuppressShortcuts = true;
    });
    dashboard.address.start();
  });
  return root;
}
