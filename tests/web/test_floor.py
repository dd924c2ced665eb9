"""The Floor page, and what other pages say of a fault, on services that can be broken."""

import asyncio
import re
from contextlib import contextmanager

import pytest
from playwright.async_api import expect
from typer.testing import CliRunner

from handforhand.cli.main import app
from handforhand.launcher.ports import LOOPBACK, available_port
from handforhand.runtime.redis.machine import describe_machine
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1.director_service_pb2 import VoidHandRequest
from tests.e2e.cardroom import operator_token, seconds, to_act
from tests.e2e.test_standalone import open_table, sit
from tests.faults.fleet import fleet_in
from tests.faults.test_attention import lose_alarms
from tests.faults.test_damage import change_one_bit
from tests.web.desk import button, confirm, fill, preview, region
from tests.web.devices import PHONE, fixture
from tests.web.people import started

CALM = "Nothing needs attention."
RECORD_THE_TIMER = """timer => {
  window.readings = [];
  const note = () => readings.push(timer.textContent.split(":").reduce((a, b) => 60 * a + +b));
  new MutationObserver(note).observe(timer, { characterData: true, subtree: true });
}"""


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    port = available_port(LOOPBACK)
    with fleet_in(tmp_path_factory.mktemp("fleet"), HTTP_PORT=str(port)) as fleet:
        fleet.http_url = f"http://{LOOPBACK}:{port}"
        yield fleet


@fixture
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
    hands = region(page, "Ended").get_by_role("link", name="Hands")
    await expect(hands).to_have_attribute("href", f"#/hands/{id}")


async def test_a_standalone_table_is_opened_and_closed(room, page):
    await button(page, "New table").click()
    await fill(page.get_by_role("dialog"), {"Name": "Cash", "Big blind": "0.10", "Seats": "6"})
    await confirm(page.get_by_role("dialog"))
    row = region(page, "Standalone tables").get_by_role("row", name="Cash")
    await expect(row).to_contain_text("$0.05 / $0.10")
    address = await row.get_by_role("link", name="Cash").get_attribute("href")
    id = address.removeprefix("#/table/")
    await sit(room, id, "ann")
    await expect(row).to_contain_text("1 of 6")
    dialog = await preview(page, "Close")
    await expect(dialog.get_by_role("row", name="ann")).to_contain_text("Cash out$5")
    await confirm(dialog)
    await expect(row).to_have_count(0)
    await region(page, "Closed tables").get_by_role("link", name="Hands").click()
    await expect(page.get_by_role("heading", name="No hand has been played")).to_be_visible()


async def test_a_worker_that_is_down_is_shown_until_it_is_back(stack, page):
    attention = region(page, "Needs attention")
    await expect(attention).to_contain_text("worker: up")
    with stack.processes.frozen("worker-1"):
        await expect(attention).to_contain_text("worker: down")
        await expect(attention.get_by_role("list", name="Concerns")).to_contain_text("Critical")
    await expect(attention).to_contain_text("Nothing needs attention.")


async def test_the_operator_alone_is_warned_of_the_disk_on_a_phone_and_by_the_command(
    devices, room, stack, page
):
    floor = await devices.open(token := operator_token(stack.secret), "floor", PHONE)
    await describe_machine(stack.redis_url, {"disk_free": 300_000_000, "disk_needed": 200_000_000})
    try:
        await expect(region(floor, "Needs attention")).to_contain_text("only 300 MB free")
        await expect(region(floor, "Needs attention")).to_contain_text("Free some space")
        await expect(region(page, "Needs attention")).to_contain_text(CALM)
        command = [
            "attention",
            "--server",
            f"{LOOPBACK}:{stack.gateway_ports[0]}",
            "--token",
            token,
        ]
        told = await asyncio.to_thread(CliRunner().invoke, app, command)
        assert told.exit_code == 1 and "Warning: The disk has only 300 MB free" in told.stdout
    finally:
        await describe_machine(stack.redis_url, {"disk_needed": 0})


async def test_pages_lead_to_open_events_while_history_is_down(devices, room, page):
    async def refuse_the_past(route):
        if route.request.post_data_json.get("openOnly"):
            return await route.continue_()
        why = {"type": "google.rpc.ErrorInfo", "debug": {"reason": "HISTORY_UNAVAILABLE"}}
        return await route.fulfill(status=503, json={"code": "unavailable", "details": [why]})

    devices.expect_failure("503")
    id, people = await started(room, "Ann", "Bob", name="Tonight")
    for each in page, await devices.open(people[0].token, "events", PHONE):
        await expect(each.get_by_role("main").get_by_text("Tonight")).to_be_visible()
        await each.route("**/ListTournaments", refuse_the_past)
        await each.reload()
        await expect(each.get_by_text("Past events are unavailable")).to_be_visible()
        await expect(each.get_by_role("main").get_by_text("Tonight")).to_be_visible()
    await room.cancel(id)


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


@contextmanager
def killed(fleet, name):
    fleet.processes.kill(name)
    try:
        yield
    finally:
        fleet.restart(name)


def frozen(fleet, name):
    return fleet.processes.frozen(name)


@fixture
async def director(devices, room, stack):
    for failure in "503", "net::ERR_":
        devices.expect_failure(failure)
    stack.wait_until_whole()
    return await room.token(auth.ROLE_DIRECTOR)


async def test_no_page_is_calm_and_no_clock_runs_through_an_outage(devices, room, stack, director):
    id, _ = await started(room, "Ann", "Bob")
    floor = await devices.open(director, "floor", PHONE)
    observer = await room.token(auth.ROLE_OBSERVER)
    wall, board, table = [
        await devices.open(observer, path, PHONE)
        for path in (f"clock/{id}", f"tournament/{id}", f"table/{id}-1")
    ]
    attention = region(floor, "Needs attention")
    timers = [wall.get_by_role("timer"), board.get_by_role("timer"), table.locator(".figures dd")]
    for timer in timers:
        await timer.first.evaluate(RECORD_THE_TIMER)

    for fault, process, concern, notice, can_act in [
        (killed, "redis", "Redis (or Valkey) is down", "database is down", False),
        (frozen, "worker-1", "No worker is running", "worker is down", True),
        (frozen, "gateway-1", "nothing is known", "not answering", False),
        (killed, "gateway-1", "nothing is known", re.compile("Reconnecting|not answering"), False),
    ]:
        await expect(attention).to_contain_text(CALM)
        with fault(stack, process):
            await expect(attention).to_contain_text(concern)
            await expect(attention).not_to_contain_text(CALM)
            await expect(region(floor, "Tournaments").locator(".good")).to_have_count(0)
            for page in wall, board, table:
                await expect(page.get_by_text(notice)).to_be_visible()
                await expect(page.get_by_text("Clock held")).to_be_visible()
            await expect(table.locator(".seat .timer")).to_have_count(int(can_act))
        for page in wall, board, table:
            await expect(page.get_by_text("Clock held")).to_have_count(0)

    for timer in timers:
        await expect(timer.first).not_to_have_text(await timer.first.inner_text())
        readings = await timer.page.evaluate("readings")
        assert readings and readings == sorted(readings, reverse=True)
    await room.cancel(id)


async def test_open_tables_are_told_that_they_stopped_and_that_the_hand_was_voided(
    devices, room, stack, director
):
    timing = {"hand_pause": seconds(3)}
    id, people = await started(room, "Ann", "Bob", "Cat", timing=timing)
    cash = await open_table(room, **timing)
    for name in "ann", "bob", "cat":
        await sit(room, cash, name)
    hands = [(await room.dealt(table)).hand.id for table in (f"{id}-1", cash)]
    pages = [
        await people[0].arrive(devices, id),
        await devices.open(director, f"table/{id}-1"),
        await devices.open(director, f"table/{cash}", PHONE),
    ]
    positions = [page.locator(".seat abbr") for page in pages]
    for each in positions:
        await expect(each).to_have_count(3)
    waiting = to_act(await room.table(f"{id}-1")) == people[0].id
    onlooker = await people[int(waiting)].arrive(devices, id) if waiting else pages[0]
    await expect(onlooker.get_by_role("group", name="In advance")).to_be_visible()
    change_one_bit(stack, f"{id}-1", cash)
    for table in f"{id}-1", cash:
        await room.table(table)
    pages.append(await devices.open(director, f"table/{id}-1"))  # one who comes later
    positions.append(pages[-1].locator(".seat abbr"))
    for page, each in zip(pages, positions, strict=True):
        await expect(page.locator(".halt")).to_contain_text("Play has stopped")
        await expect(page.get_by_role("timer")).to_have_count(0)
        assert sorted(await each.all_inner_texts()) == ["BB", "BTN", "SB"]
    await expect(people[0].turn).to_have_count(0)
    await expect(onlooker.get_by_role("group", name="In advance")).to_have_count(0)

    for hand_id in hands:
        await room.director.VoidHand(VoidHandRequest(hand_id=hand_id))
    for page, each in zip(pages, positions, strict=True):
        await expect(page.locator(".story")).to_contain_text("The hand is void")
        await expect(page.locator(".seat .timer")).to_have_count(1)
        assert sorted(await each.all_inner_texts()) == ["BB", "BTN", "SB"]
    await room.cancel(id)


async def test_a_stuck_standalone_table_is_not_shown_as_playing(devices, room, stack, director):
    id = await open_table(room, action_time=seconds(2), time_bank=seconds(0))
    for name in "ann", "bob":
        await sit(room, id, name)
    await room.dealt(id)
    lose_alarms(stack, id)
    floor = await devices.open(director, "floor")
    await expect(region(floor, "Needs attention")).to_contain_text("should have moved on")
    row = region(floor, "Standalone tables").get_by_role("row")
    await expect(row.filter(has=floor.locator(f"[href$='{id}']"))).to_contain_text("Stuck")
