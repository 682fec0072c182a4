// The page's Bokeh figures. They live in a document of their own, so nothing is echoed to Python.

function unpack(_key, value) {
  const packed = value?.f4 ?? value?.f8 ?? value?.u1;
  if (typeof packed !== "string") return value;
  const text = atob(packed), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  if (value.shape) return new (Bokeh.require("core/util/ndarray").Uint8NDArray)(bytes.buffer, value.shape);
  return new (value.f4 === undefined ? Float64Array : Float32Array)(bytes.buffer);
}

class Plots {
  views = {};
  #document = null;
  #models = new Map();

  constructor(appearance) {
    this.appearance = appearance;
  }

  async build(root, { plots, document: json }) {
    for (const view of Object.values(this.views)) view.remove();
    this.#document?.clear();
    this.#document = Bokeh.require("document").Document.from_json(JSON.parse(this.appearance.recolour(JSON.stringify(json))));
    this.appearance.enlarge(this.#document.all_models);
    this.#models = new Map([...this.#document.all_models].map((model) => [model.name, model]));
    const places = plots.map((name) => root.querySelector(`[data-plot="${name}"] .canvas`));
    const views = await Bokeh.embed.add_document_standalone(this.#document, places[0], places);
    const roots = this.#document.roots();
    this.views = Object.fromEntries(plots.map((name, i) => [name, views.get_one(roots[i])]));
  }

  setRanges(ranges) {
    for (const [name, [start, end]] of Object.entries(ranges)) {
      this.#models.get(name).setv({ start, end, reset_start: start, reset_end: end });
    }
  }

  show(root, { sources = {}, properties = {}, descriptions = {} }) {
    for (const [name, values] of Object.entries(properties)) this.#models.get(name).setv(values);
    for (const [name, columns] of Object.entries(sources)) {
      this.#models.get(name).data = JSON.parse(this.appearance.recolour(columns), unpack);
    }
    for (const [name, text] of Object.entries(descriptions)) {
      root.querySelector(`[data-plot="${name}"] .canvas`).ariaLabel = text;
    }
  }
}
