"""The Floor page, on services of its own that can be broken."""

import pytest
from playwright.async_api import expect

from handforhand.cli.local.ports import LOOPBACK, available_port
from handforhand.v1 import auth_service_pb2 as auth
from tests.e2e.cardroom import seconds
from tests.e2e.test_standalone import open_table, sit
from tests.faults.fleet import fleet_in
from tests.faults.test_damage import change_one_bit
from tests.web.desk import button, confirm, fill, preview, region


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    port = available_port(LOOPBACK)
    with fleet_in(tmp_path_factory.mktemp("fleet"), HTTP_PORT=str(port)) as fleet:
        fleet.http_url = f"http://{LOOPBACK}:{port}"
        yield fleet


@pytest.fixture
async def page(devices, room, stack):
    stack.wait_until_whole()
    await room.concerns("")  # the gateway is listening
    return await devices.open(await room.token(auth.ROLE_DIRECTOR, "dana"), "floor")


async def test_events_come_and_go_without_a_reload(devices, room, page):
    await expect(region(page, "Tournaments")).to_contain_text("No tournament is open.")
    await expect(region(page, "Needs attention")).to_contain_text("Nothing needs attention.")
    id, _ = await room.running("ann", "bob", "cy", name="<u>Friday</u>", buy_in=1000)
    row = region(page, "Tournaments").get_by_role("row", name="<u>Friday</u>")
    for words in "Running", "Level 1, 50 / 100", "of 3", "$30":
        await expect(row).to_contain_text(words)

    watcher = await devices.open(await room.token(auth.ROLE_OBSERVER), "floor")
    await expect(region(watcher, "Tournaments")).to_contain_text("<u>Friday</u>")
    await expect(region(watcher, "Needs attention")).to_have_count(0)
    await expect(button(watcher, "New table")).to_have_count(0)

    await room.cancel(id)
    await expect(region(page, "Ended").get_by_role("row").last).to_contain_text("Cancelled")


async def test_a_standalone_table_is_opened_and_closed(room, page):
    await button(page, "New table").click()
    await fill(page.get_by_role("dialog"), {"Name": "Cash", "Big blind": "0.10", "Seats": "6"})
    await confirm(page.get_by_role("dialog"))
    row = region(page, "Standalone tables").get_by_role("row", name="Cash")
    await expect(row).to_contain_text("$0.05 / $0.10")
    id = (await row.get_by_role("link").get_attribute("href")).removeprefix("#/table/")
    await sit(room, id, "ann")
    await expect(row).to_contain_text("1 of 6")
    dialog = await preview(page, "Close")
    await expect(dialog.get_by_role("row", name="ann")).to_contain_text("Cash out$5")
    await confirm(dialog)
    await expect(row).to_have_count(0)


async def test_a_worker_that_is_down_is_shown_until_it_is_back(stack, page):
    attention = region(page, "Needs attention")
    await expect(attention).to_contain_text("worker: up")
    with stack.processes.frozen("worker-1"):
        await expect(attention).to_contain_text("worker: down")
        await expect(attention.get_by_role("list", name="Concerns")).to_contain_text("Critical")
    await expect(attention).to_contain_text("Nothing needs attention.")


async def test_a_stopped_table_is_mended_from_its_concern(devices, stack, room, page):
    devices.expect_failure("503")
    devices.expect_failure("VoidHand")
    id = await open_table(room, action_time=seconds(2), time_bank=seconds(0))
    for name in "ann", "bob":
        await sit(room, id, name)
    await room.dealt(id)
    change_one_bit(stack, id)
    await expect(region(page, "Needs attention")).to_contain_text("has stopped")
    await expect(region(page, "Standalone tables")).to_contain_text("Stopped")
    await confirm(await preview(page, "Void its hand"))
    await expect(region(page, "Needs attention")).to_contain_text("Nothing needs attention.")
    assert sum(seat.stack + seat.bet for seat in (await room.table(id)).seats) == 1000
