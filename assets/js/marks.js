// Labels and drag handles pinned to plots. They are HTML, so a handle can take the keyboard, and
// only a finger on a handle stops the page from scrolling.

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const ARROWS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };
const GRAB_REACH = 36;
const TICK_ROOM = { "tick-x": 16, "tick-y": 10 }; // a label closer to the one before is left out

class Marks {
  marks = [];

  constructor(element, view, controls) {
    Object.assign(this, { element, view, controls });
    this.layer = element.querySelector(".marks");
    const { inner_width, inner_height } = view.model.properties;
    for (const size of [inner_width, inner_height]) size.change.connect(() => this.place());
    element.addEventListener("pointerdown", (event) => this.#grab(event));
    this.layer.addEventListener("keydown", (event) => this.#nudge(event));
  }

  show(marks) {
    this.marks = marks;
    while (this.layer.children.length > marks.length) this.layer.lastChild.remove();
    marks.forEach((mark, i) => {
      const node = this.layer.children[i] ?? this.layer.appendChild(document.createElement("div"));
      node.className = `${mark.sets ? `handle along-${mark.axis}` : "label"} ${mark.style}`;
      const lettering = node.firstChild ?? node.appendChild(document.createElement("span"));
      if (mark.math) lettering.innerHTML = mark.math;
      else lettering.textContent = mark.text;
      // A handle repeats a slider, which is the route for screen readers.
      node.ariaHidden = true;
      if (mark.sets) node.tabIndex = -1;
      else node.removeAttribute("tabindex");
      node.dataset.handle = mark.sets;
    });
    this.place();
  }

  #pixels(mark) {
    const { x_scale, y_scale, bbox } = this.view.frame;
    return {
      x: clamp(x_scale.compute(mark.x), bbox.left, bbox.right),
      y: clamp(y_scale.compute(mark.y), bbox.top, bbox.bottom),
    };
  }

  place() {
    const { bbox } = this.view.frame, lastTick = {};
    this.marks.forEach((mark, i) => {
      const { x, y } = this.#pixels(mark), { style } = this.layer.children[i];
      style.translate = `${x}px ${y}px`;
      const last = lastTick[mark.style];
      const crowds = last && Math.hypot(x - last.x, y - last.y) < TICK_ROOM[mark.style];
      if (!crowds) lastTick[mark.style] = { x, y };
      style.visibility = crowds ? "hidden" : "";
      // How far along the frame it is, which lets a label lean away from the edges.
      style.setProperty("--along", (x - bbox.left) / bbox.width);
      style.setProperty("--above", `${y - bbox.top}px`);
    });
  }

  #pointer(event) {
    const box = this.element.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  #nearestHandle(at) {
    const distance = (mark) => {
      const { x, y } = this.#pixels(mark);
      return Math.hypot(x - at.x, y - at.y);
    };
    const near = this.marks.filter((mark) => mark.sets && distance(mark) < GRAB_REACH);
    return near.sort((a, b) => distance(a) - distance(b))[0];
  }

  #moveTo(mark, pixel) {
    const { frame } = this.view, scale = frame[`${mark.axis}_scale`];
    const { min, max } = frame[`${mark.axis}_range`];
    const value = snap(scale.invert(pixel), roundStep((max - min) / 1000));
    this.controls.channel.set(mark.sets, clamp(value, min, max));
  }

  #grab(event) {
    if (event.button) return;
    const start = this.#pointer(event), onHandle = event.target.closest(".handle");
    const anywhere = this.marks.find(({ sets }) => sets && sets === this.element.dataset.drags);
    const mark = anywhere ?? this.#nearestHandle(start);
    if (!mark) return;
    const { axis } = mark, grip = onHandle || !anywhere ? this.#pixels(mark)[axis] - start[axis] : 0;
    const follow = (move) => this.#moveTo(mark, this.#pointer(move)[axis] + grip);
    const done = new AbortController(), { signal } = done;
    this.element.setPointerCapture(event.pointerId);
    this.element.addEventListener("lostpointercapture", () => done.abort(), { signal });
    // A finger off the handle may be about to scroll, so only its sideways moves and taps count.
    const unsure = event.pointerType === "touch" && !onHandle;
    this.element.addEventListener("pointermove", (move) => {
      const at = this.#pointer(move);
      if (!unsure || Math.abs(at.x - start.x) > Math.abs(at.y - start.y)) follow(move);
    }, { signal });
    if (unsure) this.element.addEventListener("pointerup", follow, { signal });
    else if (anywhere && !onHandle) follow(event);
  }

  #nudge(event) {
    const mark = this.marks[[...this.layer.children].indexOf(event.target)];
    if (!mark?.sets || !(event.key in ARROWS)) return;
    event.preventDefault();
    const pixels = ARROWS[event.key] * (event.shiftKey ? 20 : 3) * (mark.axis === "y" ? -1 : 1);
    this.#moveTo(mark, this.#pixels(mark)[mark.axis] + pixels);
  }
}
