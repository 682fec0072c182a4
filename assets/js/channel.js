// Requests to the server. One is in flight at a time, and the newest value of a setting wins,
// so no backlog builds and the last move of a drag is always sent.

const SLOW_MS = 90;

// A served page has a line of its own (see document.html); a notebook's goes through Panel.
function lineOf(model) {
  if (model.owns_address) return window.hdrLine;
  const line = { send: (text) => model.send_msg(text) };
  model.on("msg:custom", (text) => line.onReply(text));
  return line;
}

class Channel {
  #waiting = [];
  #inFlight = null;
  #early = new Map();
  #answers = new WeakMap();
  #expected = 0;
  #sentAt = 0;
  #shown = Promise.resolve();
  #slowTimer = null;
  stamp = () => ({}); // what goes with each request that might reach the visitor's data

  constructor(line, show, onBusy, onSlow) {
    Object.assign(this, { line, show, onBusy, onSlow });
    line.onReply = (message) => {
      // Each reply holds only what changed since the one before, so their order matters.
      const reply = JSON.parse(message);
      if (reply.first) this.#expected = reply.number;
      this.#early.set(reply.number, reply);
      for (; this.#early.has(this.#expected); this.#early.delete(this.#expected++)) {
        const next = this.#early.get(this.#expected);
        this.#shown = this.#shown.then(() => this.#take(next));
      }
    };
  }

  async #take(reply) {
    try {
      await this.show(reply, reply.answers ? this.#inFlight : null);
    } catch (error) {
      console.error(error);
    }
    if (reply.answers) {
      this.#answers.get(this.#inFlight)?.(reply);
      this.#inFlight = null;
      clearTimeout(this.#slowTimer);
      this.onSlow(false);
    }
    this.#next();
    if (this.idle) this.onBusy(false);
  }

  get idle() {
    return !this.#inFlight && !this.#waiting.length;
  }

  get waitedMs() {
    return this.#inFlight ? performance.now() - this.#sentAt : 0;
  }

  // Whether a newer value of this setting is still to be sent.
  owes(name) {
    return this.#waiting.some((request) => request.set && name in request.set);
  }

  set(name, value) {
    const last = this.#waiting.at(-1)?.set;
    if (!last) return this.request({ set: { [name]: value } });
    delete last[name]; // settings apply in the order they were last touched
    last[name] = value;
  }

  // Resolves with the reply.
  request(request) {
    if (this.idle) this.onBusy(true);
    this.#waiting.push(request.set || request.piece ? request : Object.assign(request, this.stamp()));
    this.#next();
    return new Promise((resolve) => this.#answers.set(request, resolve));
  }

  #next() {
    if (this.#inFlight || !this.#waiting.length) return;
    this.#inFlight = this.#waiting.shift();
    this.#sentAt = performance.now();
    this.#slowTimer = setTimeout(() => this.onSlow(true), SLOW_MS);
    this.line.send(JSON.stringify(this.#inFlight));
  }
}
