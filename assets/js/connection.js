// When the socket is lost, wait for the server and load the page again: the URL has the state.

const PATIENCE_MS = 20_000, UPLOAD_PATIENCE_MS = 180_000, CHECK_MS = 1_000;

class Connection {
  #isLost = false;
  #saved = storage(true, "sessionStorage");

  constructor(channel, status, isUploading) {
    Object.assign(this, { status, isUploading });
    channel.line.onClose = (reason) => (reason ? this.#end(reason) : this.#recover());
    // A phone that slept may not know that its socket is dead until it is asked something.
    addEventListener("visibilitychange", () => document.hidden || this.#isLost || channel.request({}));
    setInterval(() => channel.waitedMs > (isUploading() ? UPLOAD_PATIENCE_MS : PATIENCE_MS) && this.#recover(), CHECK_MS);
    if (this.#saved.hdrLostUpload) {
      delete this.#saved.hdrLostUpload;
      status.carried = ["The connection dropped during an upload. Open the file again."];
    }
  }

  // The server has ended the visit on purpose, so come back only when the visitor does.
  #end(reason) {
    this.#isLost = true;
    this.status.report([reason]);
    addEventListener("click", () => location.reload(), { once: true });
  }

  async #recover() {
    if (this.#isLost) return;
    this.#isLost = true;
    if (this.isUploading()) this.#saved.hdrLostUpload = true;
    this.status.showJob({ label: "Reconnecting", share: null, running: null });
    // At slightly different times, so that a whole class does not return in the same instant.
    do await new Promise((resolve) => setTimeout(resolve, CHECK_MS * (0.3 + Math.random())));
    while (!(await fetch("./health", { cache: "no-store" }).then(({ ok }) => ok, () => false)));
    location.reload();
  }
}
