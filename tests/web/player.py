"""Someone with a phone in Chromium. Taps, drags and pinches go in as touches."""

from playwright.sync_api import expect

from tests.browser import PHONE

PATIENCE_MS = 60_000


class Player:
    def __init__(self, browser, link):
        self.context = browser.new_context(**PHONE)
        self.page, self.errors, self.requested = self.context.new_page(), [], []
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("request", lambda request: self.requested.append(request.url))
        self._screen = self.context.new_cdp_session(self.page)
        self.page.goto(link)

    def reads(self, words, within="body"):
        expect(self.page.locator(within)).to_contain_text(words, timeout=PATIENCE_MS, use_inner_text=True)

    def press(self, name, within="body"):
        self.page.locator(within).get_by_role("button", name=name).first.tap()

    def on_map(self, code, argument=None):
        """Run a line of script with the page's `map`, once that has been drawn."""
        return self.page.evaluate(
            f"""async (argument) => {{
                const {{ page }} = await import("/player/page.js");
                for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
                await page.watcher.current();
                const {{ map }} = page;
                {code}
            }}""",
            argument,
        )

    def pixel(self, place):
        """Where a place on the table is on the screen."""
        return self.on_map(
            "const [x, y] = map.pixel(argument), box = map.canvas.getBoundingClientRect();"
            "return [x + box.left, y + box.top];",
            place,
        )

    def tap(self, place):
        self.page.touchscreen.tap(*self.pixel(place))

    def swipe(self, *fingers):
        """Move each finger from one pixel to another."""
        for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
            points = [
                {"id": n, "x": a[0] + (b[0] - a[0]) * share, "y": a[1] + (b[1] - a[1]) * share}
                for n, (a, b) in enumerate(fingers)
            ]
            self._screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        self._screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def drag(self, start, end):
        self.swipe((self.pixel(start), self.pixel(end)))
