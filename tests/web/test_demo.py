"""`handforhand demo --watch` and `--play`, followed in a browser."""

import asyncio
import re
import signal
from contextlib import asynccontextmanager

import psutil
from playwright.async_api import expect

from tests.e2e.test_demo import COMMAND


@asynccontextmanager
async def demo(devices, *options):
    """Gives the token of the link that it prints. Ctrl-C must then leave nothing running."""
    process = await asyncio.create_subprocess_exec(
        *COMMAND, "demo", *options, stderr=asyncio.subprocess.PIPE
    )
    try:
        said = await process.stderr.readuntil(b"/#/join/") + await process.stderr.readline()
        devices.url, token = re.search(r"(http://\S+)/#/join/(\S+)", said.decode()).groups()
        children = psutil.Process(process.pid).children()
        yield token
        for context in devices.browser.contexts:
            await context.close()
    finally:
        process.send_signal(signal.SIGINT)
        _, said = await process.communicate()
    assert b"Traceback" not in said, said.decode()
    assert children and not [child for child in children if child.is_running()]


async def test_the_watch_link_leads_to_the_tournament_and_its_tables(devices):
    async with demo(devices, "--watch", "--players", "6") as token:
        page = await devices.open(token)
        await expect(page.get_by_role("heading", name="Demo freezeout")).to_be_visible()
        await page.locator("a[href^='#/table/']").first.click()
        await expect(page.locator(".who")).to_have_count(6)
        await expect(page.get_by_role("log")).to_contain_text(re.compile("folds|calls|raises"))


async def test_the_play_link_leads_to_a_seat_beside_the_bots(devices):
    async with demo(devices, "--play", "--players", "2") as token:
        page = await devices.open(token)
        await expect(page.locator(".seat.own").get_by_role("img")).to_have_count(2)
        await expect(page.locator(".who")).to_have_count(2)
        await page.locator("button.call").click()
        you = await page.locator(".seat.own .who").inner_text()
        acted = re.compile(f"{re.escape(you)} (calls|checks)")
        await expect(page.get_by_role("log")).to_contain_text(acted)
