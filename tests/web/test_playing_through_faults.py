"""The player's page on services that can be broken."""

from playwright.async_api import expect

from tests.web.devices import PHONE
from tests.web.people import started
from tests.web.test_floor import stack  # noqa: F401


async def test_a_player_is_told_of_an_outage_and_plays_on_after_it(room, devices, stack):  # noqa: F811
    for failure in "503", "net::ERR_":
        devices.expect_failure(failure)
    stack.wait_until_whole()
    id, (ann, _) = await started(room, "Ann", "Bob")
    page = await ann.arrive(devices, id, PHONE)
    await ann.is_asked()
    with stack.processes.frozen("redis"):
        await expect(page.get_by_text("database is down")).to_be_visible()
        await expect(page.get_by_text("Clock held")).to_be_visible()
        await expect(page.locator(".seat .timer")).to_have_count(0)
    await expect(page.get_by_text("Clock held")).to_have_count(0)
    await ann.button("Call 50").tap()
    await expect(page.locator(".pot")).to_have_text("Pot 200")
    await room.cancel(id)
