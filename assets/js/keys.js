// Keys that press the button which names them, and the Play button.

const FRAME_MS = 60;

function enableKeys(root, scope, channel) {
  scope.addEventListener("keydown", (event) => {
    const isTyping = event.composedPath()[0].matches?.("input:not([type=range], [type=checkbox]), textarea, select");
    const isClicker = event.key.startsWith("Page") && event.composedPath()[0].tagName === "INPUT";
    if ((isTyping && !isClicker) || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    const isOnSlider = event.composedPath()[0].type === "range" && event.key.startsWith("Arrow");
    const button = [...root.querySelectorAll("[aria-keyshortcuts]")].find(
      (one) => one.offsetParent && one.ariaKeyShortcuts.split(" ").includes(event.key),
    );
    if (!button || isOnSlider) return;
    event.preventDefault();
    button.click();
  });
  root.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-play]");
    if (!button) return;
    clearInterval(button.timer);
    button.ariaPressed = button.ariaPressed !== "true";
    if (button.ariaPressed === "false") return;
    button.timer = setInterval(() => {
      if (!button.isConnected) clearInterval(button.timer);
      else if (channel.idle) channel.request({ act: "step", argument: "1" });
    }, FRAME_MS);
  });
}
