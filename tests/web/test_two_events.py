"""Somebody who is in several events, and waits for room in some."""

from playwright.async_api import expect

from handforhand.client.bots import Spot
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1.table_service_pb2 import LeaveTableRequest, UpdateTableRequest
from handforhand.v1.tournament_service_pb2 import UnregisterRequest
from tests.e2e.cardroom import to_act
from tests.e2e.test_standalone import open_table, sit
from tests.web.devices import PHONE
from tests.web.people import Person, act, entered
from tests.web.test_turns import COUNT_TONES


async def test_a_tournament_that_starts_calls_its_player_from_a_table(room, devices):
    id, (ann, bob) = await entered(room, "Ann", "Bob", name="Friday")
    table = await open_table(room)
    await sit(room, table, ann.id)
    laptop = await ann.arrive(devices, id)
    page = await ann.arrive(devices, table, PHONE)
    await page.evaluate(COUNT_TONES)
    await page.get_by_role("heading", name="Cash").tap()
    other = page.get_by_role("navigation", name="Your other events").get_by_role("link")
    await expect(other).to_have_accessible_name("Friday Not started")
    where = await other.bounding_box(), await ann.button("Leave").bounding_box()

    await room.start(id)
    if to_act(await room.dealt(f"{id}-1")) == bob.id:
        await act(room, f"{id}-1", [bob], Spot.check_or_call)
    await expect(other).to_contain_text("Your turn")
    await expect(page).to_have_title("● Friday: Your turn · handforhand")
    assert await page.evaluate("tones") >= 3
    assert (await other.bounding_box(), await ann.button("Leave").bounding_box()) == where
    await expect(laptop.get_by_role("form", name="Your turn")).to_be_visible()
    await laptop.close()

    await other.tap()
    await ann.is_asked()
    await expect(other).to_have_accessible_name("Cash Playing")
    await sit(room, table, bob.id)
    if to_act(await room.dealt(table)) == bob.id:
        await act(room, table, [bob], Spot.check_or_call)
    await expect(other).to_contain_text("Your turn")

    await page.goto(f"{devices.url}/#/player")
    await expect(page.get_by_role("heading", name="Ann")).to_be_visible()
    await expect(other).to_contain_text(["Your turn", "Your turn"])
    await expect(page).to_have_title("● Friday: Your turn · handforhand")
    await room.cancel(id)
    await ann.client.tables.LeaveTable(LeaveTableRequest(table_id=table))
    await expect(other).to_have_count(0)
    await expect(page).to_have_title("My results · handforhand")


async def test_a_player_waits_for_room_and_is_told_of_edits(room, devices):
    id, (ann, _) = await entered(room, "Ann", "Bob", max_entries=2, buy_in=1000)
    cat = await Person.invited(room, "Cat")
    page = await cat.arrive(devices, id, PHONE)
    told = page.locator("#toasts")
    await cat.button("Join the waiting list").tap()
    await cat.button("Leave the list").tap()
    await cat.confirm("Leave the list")
    await cat.button("Join the waiting list").tap()
    await expect(
        page.get_by_role("heading", name="You are 1st on the waiting list")
    ).to_be_visible()
    await ann.client.tournaments.Unregister(UnregisterRequest(tournament_id=id))
    await expect(page.get_by_role("heading", name="You are in, Cat")).to_be_visible()
    await expect(told).to_contain_text("There is room for you now.")
    edit = desk.UpdateTournamentRequest(tournament_id=id, settings={"name": "Late"})
    await room.director.UpdateTournament(edit)
    await expect(told).to_contain_text("The tournament is now called Late.")
    await expect(page.get_by_role("heading", name="Late")).to_be_visible()

    table = await open_table(room)
    sitters = {name: await sit(room, table, name) for name in ("dan", "eve", "fay")}
    await page.goto(f"{devices.url}/#/play/{table}")
    await cat.button("Wait for a seat").tap()
    await cat.confirm("Join the waiting list")
    await expect(page.get_by_text("You are 1st on the waiting list")).to_be_visible()
    edit = UpdateTableRequest(table_id=table, settings={"blinds": {"big_blind": 20}})
    await room.tables.UpdateTable(edit)
    await expect(told).to_contain_text("After this hand, the director changes the blinds.")
    dealt = await room.dealt(table)
    waiting = next(sitters[name] for name in sitters if name != to_act(dealt))
    await waiting.tables.LeaveTable(LeaveTableRequest(table_id=table))
    await room.director.VoidHand(desk.VoidHandRequest(hand_id=dealt.hand.id))
    await expect(told).to_contain_text("A seat is yours.")
    await cat.button("I\u2019m back").tap()
    await expect(cat.button("Sit out")).to_be_attached()

    await room.director.UpdateTournament(
        desk.UpdateTournamentRequest(tournament_id=id, settings={"invitation_only": True})
    )
    await page.get_by_role("link", name="Late").tap()
    await expect(told).to_contain_text("changed this tournament since your last visit")
    await ann.arrive(devices, id)
    await expect(ann.page.get_by_text("This tournament is by invitation")).to_be_visible()
    await room.cancel(id)
