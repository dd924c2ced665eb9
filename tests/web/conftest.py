"""Real Chromium against the real stack. Any complaint in a browser's console fails the test."""

import pytest
from playwright.async_api import async_playwright, expect

from tests.e2e.cardroom import Cardroom, operator_token
from tests.tools import require
from tests.web.devices import PATIENCE_MS, Devices

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
async def room(stack):
    async with Cardroom(stack.address, operator_token(stack.secret)) as operator:
        yield operator


@pytest.fixture
async def devices(stack):
    """`await devices.open(token, "table/ID")` gives a page in a browser profile of its own."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=require("chromium"))
        opened = Devices(browser, stack.http_url)
        yield opened
        complaints = list(opened.complaints)
        await browser.close()
    assert complaints == []
