"""A standalone table in the browser."""

import re

from playwright.async_api import expect

from handforhand.client.bots import Spot
from handforhand.v1.play_service_pb2 import ActRequest, SitOutRequest
from handforhand.v1.table_pb2 import Action
from handforhand.v1.table_service_pb2 import CreateTableRequest
from tests.e2e.cardroom import eventually, prompt_of, seconds, to_act
from tests.e2e.test_standalone import open_table, sit
from tests.web.devices import PHONE
from tests.web.people import Person, act, playing

TIMING = {"hand_pause": seconds(0), "action_time": seconds(600)}


async def test_a_player_sits_down_tops_up_plays_and_cashes_out(room, devices):
    id = await open_table(room)
    ann = await Person.invited(room, "Ann")
    page = await ann.arrive(devices, id, PHONE)
    await page.get_by_role("group", name="Seat 2").get_by_role("button").tap()
    await page.get_by_label("Chips").fill("199")
    await ann.confirm("Buy chips")
    await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("200 to 1,000")
    await page.get_by_label("Chips").fill("400")
    await ann.confirm("Buy chips")
    await expect(page.locator(".seat.own")).to_have_accessible_name("Seat 2")
    await expect(page.get_by_text("Waiting for players")).to_be_visible()
    await ann.button("Top up").tap()
    await ann.confirm("Buy chips")
    await expect(page.locator(".seat.own .holding b")).to_have_text("1,000")

    bob = await Person.invited(room, "Bob")
    await sit(room, id, bob.id)
    if to_act(await room.dealt(id)) == bob.id:
        await act(room, id, [bob], Spot.check_or_call)
    await ann.is_asked()
    await bob.client.play.SitOut(SitOutRequest(event_id=id))
    await page.locator(".shortcuts").get_by_text("All-in").tap()
    await page.locator("button.raise").tap()
    await expect(page.get_by_text("Waiting for players")).to_be_visible()
    await expect(page.locator(".seat.own .holding b")).to_have_text("1,010")
    await ann.button("Leave").tap()
    await ann.confirm("Leave")
    await expect(page.locator("#toasts").get_by_text("You cashed out $10.10.")).to_be_visible()
    await expect(ann.button("Sit down")).to_be_visible()

    await ann.button("Sit down").tap()
    await expect(page.get_by_role("dialog")).to_contain_text("You left with 1,010.")
    await expect(page.get_by_role("dialog")).to_contain_text("Buy exactly 1,010.")
    await ann.confirm("Buy chips")
    await expect(page.locator(".seat.own .holding b")).to_have_text("1,010")
    await expect(ann.button("Top up")).to_have_count(0)


async def test_top_up_suggests_what_it_takes_in_the_middle_of_a_hand(room, devices):
    id = await open_table(room)
    people = [await Person.invited(room, name) for name in ("Ann", "Bob")]
    for person in people:
        await sit(room, id, person.id)
    await act(room, id, people, lambda spot: spot.raise_to(100))
    await act(room, id, people, Spot.check_or_call)
    table = await room.dealt(id)
    waiting = next(person for person in people if person.id != to_act(table))
    page = await waiting.arrive(devices, id, PHONE)
    await expect(page.locator(".seat.own .holding b")).to_have_text("400")
    await waiting.button("Top up").tap()
    await expect(page.get_by_label("Chips")).to_have_value("500")
    folder = next(person for person in people if person is not waiting)
    await act(room, id, people, lambda spot: Action(kind="ACTION_KIND_FOLD"))
    await prompt_of(folder.client, id)  # in the next hand, whose small blind they now give up
    await folder.client.play.SitOut(SitOutRequest(event_id=id))
    await expect(page.get_by_label("Chips")).to_have_value("395")
    await waiting.confirm("Buy chips")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    assert (await room.lines(id))[-1].amount == -395


async def test_a_newcomer_chooses_between_posting_and_waiting(room, devices):
    settings = {"name": "Cash", "blinds": {"big_blind": 10}, "timing": TIMING}
    id = (await room.tables.CreateTable(CreateTableRequest(settings=settings))).table.id
    players = {name: await sit(room, id, name) for name in ("bob", "cat", "dan")}

    async def is_three_handed():
        table = await room.dealt(id)
        if all(seat.dealt_in for seat in table.seats):
            return True
        turn = (await prompt_of(players[to_act(table)], id)).turn_id
        fold = ActRequest(turn_id=turn, action={"kind": "ACTION_KIND_FOLD"})
        await players[to_act(table)].play.Act(fold)
        return False

    await eventually(is_three_handed)
    ann = await Person.invited(room, "BOB")
    page = await ann.arrive(devices, id, PHONE)
    devices.expect_failure("status of 4")
    await ann.button("Sit down").tap()
    await ann.confirm("Buy chips")
    await page.get_by_label("Your name").fill("Ann")
    await ann.confirm("Buy chips")
    await expect(page.locator(".seat.own")).to_contain_text("Ann")
    await expect(page.locator(".way-in")).to_contain_text("waiting for the big blind")
    await ann.button("Post 10").tap()
    await ann.button("Wait instead").tap()
    await ann.button("Post 10").tap()
    await expect(page.locator(".way-in")).to_contain_text("You post 10 with the first hand")
    async with playing(id, players.values(), Spot.check_or_fold):
        await ann.is_asked()
    await ann.button("Details and play so far").tap()
    await expect(page.get_by_role("log")).to_contain_text("Ann posts the big blind, 10")


async def test_an_absent_player_is_told_when_and_why_the_seat_is_lost(room, devices):
    ann = await Person.invited(room, "Ann")

    async def sit_out_at(absence_limit):
        settings = {"name": "Cash", "blinds": {"big_blind": 10}, "absence_limit": absence_limit}
        id = (await room.tables.CreateTable(CreateTableRequest(settings=settings))).table.id
        await sit(room, id, ann.id)
        page = await ann.arrive(devices, id, PHONE)
        await ann.button("Sit out").tap()
        return page

    page = await sit_out_at(seconds(1800))
    await expect(page.locator(".way-in")).to_contain_text(re.compile(r"lose the seat in 2\d:\d\d"))
    page = await sit_out_at(seconds(1))
    told = "You sat out for too long, and lost your seat."
    await expect(page.locator(".story")).to_contain_text(f"{told} You cashed out $5.")
    await page.reload()
    await expect(page.locator(".way-in")).to_contain_text(told)
