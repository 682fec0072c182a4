// The browser's URL as a copy of the state, with one history entry for each finished gesture.

const SAME_GESTURE_MS = 500;

class Address {
  path = "";
  query = "";
  #lastKeyed = { names: "", time: 0 };

  constructor(owned, channel) {
    Object.assign(this, { owned, channel });
    if (owned) addEventListener("popstate", () => this.open());
  }

  open() {
    const { pathname, search } = this.owned ? location : { pathname: "", search: "" };
    this.channel.request({ open: pathname.split("/").at(-1), query: search, fromAddress: true });
  }

  get url() {
    return new URL(`./${this.path}?${this.query}`, location.href).href;
  }

  // A run of key presses on one control is one gesture.
  write(request, keyed) {
    if (!this.owned || this.url === location.href) return;
    const names = keyed ? Object.keys(request?.set ?? {}).join() : "", time = performance.now();
    const last = this.#lastKeyed;
    const continues = names && names === last.names && time - last.time < SAME_GESTURE_MS;
    this.#lastKeyed = { names, time };
    history[request?.fromAddress || continues ? "replaceState" : "pushState"](null, "", this.url);
  }
}
