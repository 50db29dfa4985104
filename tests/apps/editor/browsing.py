"""Driving the editor's page by mouse and keyboard, in the scene's own coordinates."""

import shutil
import tomllib
from contextlib import contextmanager

PATIENCE = 180_000  # ms; the first solve may have to compile
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


def find_browser():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def launched():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=OFFLINE)
        yield browser
        browser.close()


class EditorPage:
    def __init__(self, page, url, session=None):
        self.page, self.session = page, session
        page.goto(url)
        self.see("#file:has-text('.toml'), #examples[open]")

    def see(self, selector, timeout=30_000):
        self.page.locator(selector).first.wait_for(timeout=timeout)

    def solved(self, status="Verified"):
        self.idle()
        self.see(f"#outcome:not(.stale) #status:has-text('{status}')", PATIENCE)

    def idle(self):
        """Wait until every edit has been answered."""
        self.page.evaluate("import('./link.js').then(link => link.queue)")

    def state(self, expression):
        return self.page.evaluate(f"import('./store.js').then(({{state}}) => state.{expression})")

    @property
    def data(self):
        """The draft's own fields."""
        self.idle()
        return tomllib.loads(self.session.draft.content.decode())

    def pixel(self, point):
        return self.page.evaluate(
            """async (point) => {
                const [x, y] = (await import('./view.js')).toScreen(point);
                const box = document.getElementById('stage').getBoundingClientRect();
                return [box.left + x, box.top + y];
            }""",
            list(point),
        )

    def click(self, *points):
        for point in points:
            self.page.mouse.click(*self.pixel(point))

    def drag(self, start, end, release=True):
        self.page.mouse.move(*self.pixel(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(end), steps=2)
        if release:
            self.page.mouse.up()
            self.idle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.idle()

    def box(self, field):
        """Give a field's input, with its table unfolded."""
        found = self.page.locator(f"[name='{field}']")
        found.evaluate("input => input.closest('details')?.setAttribute('open', '')")
        return found

    def type(self, field, text):
        self.box(field).fill(text)
        self.press("Enter")

    def choose(self, field, value):
        self.box(field).select_option(value)
        self.idle()

    def push(self, button):
        """Click the button with this id, with its table unfolded."""
        found = self.page.locator(f"#{button}")
        found.evaluate("button => button.closest('details')?.setAttribute('open', '')")
        found.click()
        self.idle()

    def refresh(self):
        self.page.reload()
        self.see("#file:has-text('.toml')")
