// The browser's URL as a copy of the state, with one history entry for each finished gesture.

const SAME_GESTURE_MS = 500;

class Address {
  path = "";
  query = "";
  isEmbedded = new URLSearchParams(location.search).has("embed");
  #lastKeyed = { names: "", time: 0 };

  constructor(model, channel) {
    Object.assign(this, { owned: model.owns_address, firstPage: model.first_page, channel });
    if (!this.owned) return;
    addEventListener("popstate", () => this.channel.request(this.#opening()));
    channel.stamp = () => ({ token: storage(true).hdrVisitor ?? "" });
  }

  #opening() {
    if (!this.owned) return { open: this.firstPage };
    return { open: location.pathname.split("/").at(-1), query: location.search, fromAddress: true };
  }

  // The token finds this visitor's loaded data again after a reload.
  remember(token) {
    storage(this.owned).hdrVisitor = token;
  }

  start() {
    if (this.started) return;
    this.started = true;
    this.channel.request({ ...this.#opening(), visitor: storage(this.owned).hdrVisitor ?? "" });
  }

  get url() {
    return new URL(`./${this.path}?${this.query}${this.isEmbedded ? "&embed=1" : ""}`, location.href).href;
  }

  // A run of key presses on one control is one gesture, and so is playing through frames.
  write(request, keyed) {
    if (!this.owned || this.url === location.href) return;
    const names = request?.act === "step" ? "step" : keyed ? Object.keys(request?.set ?? {}).join() : "";
    const time = performance.now();
    const last = this.#lastKeyed;
    const continues = names && names === last.names && time - last.time < SAME_GESTURE_MS;
    this.#lastKeyed = { names, time };
    try {
      history[request?.fromAddress || this.isEmbedded || continues ? "replaceState" : "pushState"](null, "", this.url);
    } catch {
      // Safari refuses past a hundred changes in ten seconds; the next gesture catches up.
    }
  }
}
