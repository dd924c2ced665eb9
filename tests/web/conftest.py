"""A real browser against the real stack. Any complaint in a browser's console fails the test."""

import inspect
import os

import pytest
from playwright.async_api import async_playwright, expect

from tests.e2e.cardroom import Cardroom, operator_token
from tests.tools import require
from tests.web import firefox
from tests.web.devices import PATIENCE_MS, Devices, fixture

# A page lives for seconds here: optimising its scripts on other threads costs more than it saves.
THRIFTY = ["--js-flags=--max-optimized-bytecode-size=0,--no-maglev,--single-threaded"]

expect.set_options(timeout=PATIENCE_MS)


def pytest_itemcollected(item):
    """The tests here share a loop, so that they can share a browser. Each has its own profiles."""
    if inspect.iscoroutinefunction(item.function):
        item.add_marker(pytest.mark.asyncio(loop_scope="session"), append=False)


@fixture
async def room(stack):
    async with Cardroom(stack.address, operator_token(stack.secret)) as operator:
        yield operator


@fixture(scope="session")
async def browser():
    async with async_playwright() as playwright:
        if os.environ.get("HANDFORHAND_TEST_BROWSER") == "firefox":
            yield await firefox.launch(playwright)
        else:
            program = require("chromium-headless-shell", "chromium")  # the first costs a fifth
            yield await playwright.chromium.launch(executable_path=program, args=THRIFTY)


@fixture
async def devices(browser, stack, request):
    """`await devices.open(token, "table/ID")` gives a page in a browser profile of its own."""
    opened = Devices(browser, stack.http_url, bool(request.node.get_closest_marker("animated")))
    yield opened
    complaints = list(opened.complaints)
    for context in browser.contexts:
        await context.close()
    assert complaints == []
