// A click or a dragged box on a plot, sent as its two corners in the plot's own coordinates.

const LEAST_DRAG = 6;

function enableBrush(element, view, channel) {
  element.addEventListener("pointerdown", (down) => {
    if (down.button || down.target.closest(".handle")) return;
    const origin = element.getBoundingClientRect();
    const pixels = ({ clientX, clientY }) => [clientX - origin.left, clientY - origin.top];
    const [x0, y0] = pixels(down), box = document.createElement("div"), done = new AbortController();
    const on = (type, listener) => element.addEventListener(type, listener, { signal: done.signal });
    let [x1, y1] = [x0, y0];
    box.className = "brush";
    element.setPointerCapture(down.pointerId);
    on("pointermove", (move) => {
      const [x, y] = pixels(move);
      if (!box.isConnected && Math.hypot(x - x0, y - y0) < LEAST_DRAG) return;
      [x1, y1] = [x, y];
      const sides = { left: Math.min(x0, x), top: Math.min(y0, y), width: Math.abs(x - x0), height: Math.abs(y - y0) };
      for (const [side, length] of Object.entries(sides)) box.style.setProperty(`--${side}`, `${length}px`);
      element.append(box);
    });
    on("pointerup", () => {
      const { x_scale: x, y_scale: y } = view.frame;
      const corners = [x.invert(x0), y.invert(y0), x.invert(x1), y.invert(y1)];
      channel.request({ act: element.dataset.plot, argument: corners.join() });
    });
    on("lostpointercapture", () => {
      box.remove();
      done.abort();
    });
  });
}
