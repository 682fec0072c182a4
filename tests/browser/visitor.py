"""Uses a page as a person would: by names, the mouse and what is drawn."""

from playwright.sync_api import expect

PAINTED_SPAN = """(element, [row, colour]) => {
  const find = (node) => node.tagName === "CANVAS" ? node
    : [...(node.shadowRoot?.children ?? []), ...node.children].map(find).find(Boolean);
  const canvas = find(element);
  const line = canvas.getContext("2d").getImageData(0, row * canvas.height, canvas.width, 1).data;
  const matches = [];
  for (let x = 0; x < canvas.width; x++) {
    if (colour.every((part, i) => Math.abs(line[4 * x + i] - part) < 4)) matches.push(x);
  }
  return matches.length;
}"""


class Visitor:
    def __init__(self, page, url):
        self.page, self.url, self.faults = page, url, []
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", self._check_console)
        page.on("request", self._check_request)

    def _check_console(self, message):
        if message.type == "error":
            self.faults.append(message.text)

    def _check_request(self, request):
        if not request.url.startswith(("http://127.0.0.1", "data:", "blob:")):
            self.faults.append(request.url)

    def open(self, path):
        self.page.goto(self.url + path)
        return self.settle()

    def settle(self):
        expect(self.page.locator("main[aria-busy=false]")).to_be_visible(timeout=60_000)
        self.page.evaluate(
            "new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))"
        )
        return self

    def slider(self, name):
        return self.page.get_by_role("slider", name=name, exact=True)

    def box(self, name):
        return self.page.get_by_role("spinbutton", name=name).first

    def type(self, name, text):
        self.box(name).fill(str(text))
        self.box(name).press("Enter")
        self.settle()

    def press(self, name, group=None):
        within = self.page.get_by_role("group", name=group, exact=True) if group else self.page
        button = within.get_by_role("button", name=name, exact=True)
        (button.tap if self.page.viewport_size["width"] < 500 else button.click)()
        self.settle()

    def choose(self, name, option):
        self.page.get_by_role("combobox", name=name, exact=True).select_option(label=option)
        self.settle()

    def go(self, title):
        self.page.get_by_role("link", name=title, exact=True).click()
        self.settle()

    def upload(self, *paths):
        self.page.locator("[type=file]").set_input_files(paths)
        self.settle()

    def export(self, kind, group):
        self.press("Export")
        with self.page.expect_download() as download:
            self.press(kind, group)
        return download.value.path().read_bytes()

    def text(self, slot):
        return self.page.locator(f"[data-text={slot}]")

    def plot(self, name):
        return self.page.locator(f"[data-plot={name}]")

    @property
    def problems(self):
        return self.page.get_by_role("alert")

    def drag(self, element, dx, dy=0, start=0.5, release=True):
        box = element.bounding_box()
        x, y = box["x"] + start * box["width"], box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + dx, y + dy, steps=15)
        if release:
            self.page.mouse.up()
        self.settle()

    def painted(self, plot, row, colour):
        """How many pixels of a colour lie along one line of a plot, `row` of the way down."""
        return self.plot(plot).evaluate(PAINTED_SPAN, [row, list(bytes.fromhex(colour[1:]))])
