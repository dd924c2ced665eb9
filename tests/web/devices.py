"""Browsers as people hold them, each watched for anything that it should not do."""

from contextlib import asynccontextmanager
from functools import partial

import pytest_asyncio

PATIENCE_MS = 60_000

fixture = partial(pytest_asyncio.fixture, loop_scope="session")  # for those that are async

DESKTOP = {"viewport": {"width": 1366, "height": 820}}
PHONE = {"viewport": {"width": 390, "height": 720}, "is_mobile": True, "has_touch": True}

FAILURES = ("Failed to load", "WebSocket connection to", "Firefox can\u2019t", "The connection to")
# Firefox reports this of a page that was left, although the shell has dealt with it.
HANDLED = "AbortError: The operation was aborted."

REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) =>
  console.error(`CSP: ${event.violatedDirective} ${event.blockedURI}`));
"""


class Devices:
    def __init__(self, browser, url, animated=False):
        """Animations are off, since a turn's timer is otherwise drawn 60 times a second."""
        self.browser, self.url = browser, url
        self._usual = {} if animated else {"reduced_motion": "reduce"}
        self.complaints = []
        self._expected = []

    def expect_failure(self, text):
        """Chromium logs each failed request. This lets through those whose line has `text`."""
        self._expected.append(text)

    async def open(self, token="", path="", device=DESKTOP, **options):
        """Follows a sign-in link. The options are those of Playwright's `new_context`."""
        context = await self.browser.new_context(**self._usual | device | options)
        context.set_default_timeout(PATIENCE_MS)
        await context.add_init_script(REPORT_VIOLATIONS)
        context.on("console", self._logged)
        context.on("weberror", self._thrown)
        context.on("request", self._requested)
        page = await context.new_page()
        page.on("websocket", lambda socket: self._asked_for(socket.url.replace("ws", "http", 1)))
        await page.goto(f"{self.url}/#/join/{token}/{path}" if token else f"{self.url}/#/{path}")
        return page

    @asynccontextmanager
    async def losing_replies(self, page, method):
        """The server gets each such call, and the page gives up without hearing of it."""
        self.expect_failure(method)

        async def lose(route):
            await route.fetch()
            later = await page.evaluate("Date.now()") / 1000 + 60
            await page.clock.set_system_time(later)
            await route.abort()

        await page.route(f"**/*/{method}", lose)
        yield
        await page.unroute_all(behavior="wait")

    def _logged(self, message):
        if message.type == "error":
            self._complain(f"{message.text} {message.location['url']}")

    def _thrown(self, thrown):
        self._complain(thrown.error.stack or thrown.error.message)

    def _complain(self, line):
        is_expected = line.startswith(FAILURES) and any(t in line for t in self._expected)
        if not is_expected and not line.startswith(HANDLED):
            self.complaints.append(line)

    def _requested(self, request):
        self._asked_for(request.url)

    def _asked_for(self, url):
        if not url.removeprefix("blob:").startswith(f"{self.url}/") or "?" in url:
            self.complaints.append(f"requested {url}")


async def middle_of(control):
    """Once it takes taps."""
    await control.click(trial=True)
    box = await control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
