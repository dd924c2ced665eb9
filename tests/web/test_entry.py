"""A player's page from before the start to their place and prize."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import expect

from handforhand.client.bots import Spot
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import ledger_service_pb2 as ledger
from handforhand.v1.tournament_service_pb2 import (
    AnswerDealRequest,
    ProposeDealRequest,
    UnregisterRequest,
)
from tests.e2e.cardroom import eventually, level, no_small_blind, rest, seconds
from tests.web.devices import PHONE
from tests.web.people import Person, act, duel, entered, in_turn, playing, started


def heading(person, words):
    return person.page.get_by_role("heading", name=words)


async def test_a_join_link_leads_through_the_countdown_to_the_seat(room, devices):
    start = datetime.now(UTC) + timedelta(minutes=30)
    id, (ann, _) = await entered(room, "Ann", "Bob", start_time=start, buy_in=1250)
    ann.page = await devices.open(ann.token, device=PHONE)
    await expect(heading(ann, "You are in, Ann")).to_be_visible()
    assert ann.page.url == f"{devices.url}/#/play/{id}"
    timer = ann.page.get_by_role("timer")
    await expect(timer).to_have_text(re.compile(r"^2\d:\d\d$"))
    await expect(timer).not_to_have_text(await timer.inner_text())
    await expect(ann.page.locator(".placard")).to_contain_text("$25")
    await room.start(id)
    await expect(ann.cards).to_have_count(2)
    await room.cancel(id)


async def test_the_countdown_is_right_on_a_device_whose_clock_is_wrong(room, devices):
    start = datetime.now(UTC) + timedelta(minutes=30)
    id, (ann,) = await entered(room, "Ann", start_time=start)
    page = await ann.arrive(devices, id)
    for hours in 2, -2:
        await page.clock.set_system_time(datetime.now(UTC) + timedelta(hours=hours))
        await page.reload()
        await expect(page.get_by_role("timer")).to_have_text(re.compile(r"^2\d:\d\d$"))
    await room.cancel(id)


async def test_a_player_finds_an_event_registers_and_unregisters(room, devices):
    ann = await Person.invited(room, "Ann")
    id = await room.create(name=ann.id, buy_in=1000, fee=100)
    ann.page = await devices.open(ann.token)
    await ann.page.get_by_role("link", name=ann.id).click()
    await ann.button("Register for $11").click()
    await expect(heading(ann, "You are in, Ann")).to_be_visible()
    await ann.button("Unregister").click()
    await ann.confirm("Unregister")
    await expect(heading(ann, "Registration is open")).to_be_visible()
    assert [line.amount for line in await room.lines(id)] == [-1000, -100, 1000, 100]
    await room.cancel(id)


async def test_a_purchase_waits_for_approval_through_a_reload(room, devices):
    id = await room.create(buy_in=900, timing={"approval_time": seconds(600)})
    ann = await Person.invited(room, "Ann")
    page = await ann.arrive(devices, id)
    waiting = page.get_by_text("Your purchase of $9 is waiting for approval.")
    await ann.button("Register for $9").click()
    await expect(waiting).to_be_visible()
    await page.reload()
    await expect(waiting).to_be_visible()
    refusal = ledger.RefusePurchaseRequest(event_id=id, purchase_id=1, reason="no funds")
    await room.ledger.RefusePurchase(refusal)
    await expect(page.get_by_role("log")).to_contain_text("was refused: no funds")
    await ann.button("Register for $9").click()
    await expect(waiting).to_be_visible()
    await room.ledger.ApprovePurchase(ledger.ApprovePurchaseRequest(event_id=id, purchase_id=2))
    await expect(heading(ann, "You are in, Ann")).to_be_visible()
    await room.cancel(id)


async def test_each_player_ends_with_their_place_and_prize(room, devices):
    payouts = {"share_basis_points": [7500, 2500]}
    id, people = await started(room, "Ann", "Bob", buy_in=1000, payouts=payouts)
    for person in people:
        await person.arrive(devices, id)
    loser = await duel(room, id, people)
    (winner,) = [person for person in people if person is not loser]
    for person, words, prize in (winner, "You won!", "$15"), (loser, "You finished 2nd", "$5"):
        await expect(heading(person, words)).to_be_visible()
        await expect(person.page.locator(".placard .large")).to_have_text(prize)
        await person.page.reload()
        await expect(person.page.locator(".placard .large")).to_have_text(prize)
    await winner.page.get_by_role("link", name="My events").click()
    results = winner.page.get_by_role("region", name="Results")
    await expect(results).to_contain_text("1st of 2 · won $15")


@pytest.mark.parametrize(
    ("how", "told"),
    [
        (desk.CANCELLATION_REFUND, "Your entry has been refunded."),
        (desk.CANCELLATION_SETTLE, "The tournament was cancelled."),
    ],
)
async def test_a_cancellation_ends_the_turn_and_says_what_was_paid(room, devices, how, told):
    id, (ann, _) = await started(room, "Ann", "Bob", buy_in=1000)
    page = await ann.arrive(devices, id)
    await ann.is_asked()
    await room.cancel(id, how)
    await expect(page.locator(".placard")).to_contain_text(told)
    await expect(ann.turn).to_be_hidden()
    await expect(ann.button("Sit out")).to_be_hidden()


async def test_a_player_who_is_out_enters_again(room, devices):
    terms = {"buy_in": 500, "late_registration_levels": 1, "max_re_entries": 1}
    id, people = await started(room, "Ann", "Bob", "Cat", steps=[no_small_blind(2)], **terms)
    for person in people:
        await person.arrive(devices, id)
    loser = await duel(room, id, people)
    await expect(heading(loser, "You finished 3rd")).to_be_visible()
    await loser.button("Re-enter for $5").click()
    await expect(loser.page.locator(".placard")).to_be_hidden()
    others = [person.client for person in people if person is not loser]
    async with playing(id, others, Spot.check_or_call):
        await loser.is_asked()
    await expect(loser.cards).to_have_count(2)
    await expect(loser.page.locator(".details")).to_contain_text("$20")
    await room.cancel(id)


async def test_a_player_out_of_chips_rebuys_and_adds_on_at_the_break(room, devices):
    steps = [no_small_blind(100), rest(600), level(200)]
    terms = {"rebuy": {"level": 1, "fee": 10}, "add_on": {"chips": 3000, "price": 700}}
    id, people = await started(room, "Ann", "Bob", steps=steps, buy_in=500, **terms)
    for person in people:
        await person.arrive(devices, id)
    loser = await duel(room, id, people)
    await room.director.SetClock(desk.SetClockRequest(tournament_id=id, time_left=seconds(0)))
    await loser.button("Rebuy for $5.10").click()
    stack = loser.page.locator(".seat.own .holding b")
    await expect(stack).to_have_text("1,000")
    await expect(loser.page.locator(".halt")).to_contain_text("On a break")
    await loser.button("Add-on").click()
    await expect(loser.page.get_by_role("dialog")).to_contain_text("3,000 chips for $7.")
    await loser.confirm("Buy")
    await expect(stack).to_have_text("4,000")
    await expect(loser.button("Add-on")).to_be_hidden()
    await loser.page.reload()
    await expect(stack).to_have_text("4,000")
    await room.cancel(id)


async def test_a_deal_is_previewed_rejected_proposed_in_the_next_level_and_struck(room, devices):
    payouts = {"share_basis_points": [7000, 3000]}
    terms = {"steps": [no_small_blind(100)] * 2, "buy_in": 5000, "payouts": payouts}
    id, people = await started(room, "Ann", "Bob", **terms)
    ann, bob = people
    await ann.arrive(devices, id)
    await bob.arrive(devices, id, PHONE)

    async def offer():
        await ann.button("Propose a deal").click()
        await expect(ann.page.get_by_role("dialog").get_by_text("$50")).to_have_count(2)
        await ann.confirm("Propose")
        await expect(ann.page.get_by_role("dialog")).to_be_hidden()
        await act(room, f"{id}-1", people, Spot.check_or_fold)
        await expect(heading(bob, "A deal: $50 for you")).to_be_visible()

    await offer()
    await bob.button("Reject").click()
    await expect(ann.page.get_by_role("log")).to_contain_text("The deal was rejected.")
    await room.dealt(f"{id}-1", after=1)
    await expect(ann.button("Propose a deal")).to_be_hidden()
    await room.director.SetClock(desk.SetClockRequest(tournament_id=id, level=2))
    await offer()
    for person in people:
        await person.button("Accept").click()
    for person in people:
        await expect(person.page.locator(".placard .large")).to_have_text("$50")
        await expect(person.page.locator(".placard")).to_contain_text("The deal paid you $50.")


async def test_the_page_follows_a_player_whose_table_breaks(room, devices):
    terms = {"steps": [no_small_blind(2)], "table_size": 3, "timing": {"hand_pause": seconds(1)}}
    id, people = await entered(room, "Ann", "Bob", "Cat", "Dan", **terms)
    await room.start(id)
    await room.dealt(f"{id}-2")
    ann, *others = people
    page = await ann.arrive(devices, id)
    before = (await room.entry(id, ann.id)).table_number
    await expect(page.locator(".titles")).to_contain_text(f"Table {before}")
    leaving = desk.DisqualifyPlayerRequest(tournament_id=id, player_id=others[0].id)
    await room.director.DisqualifyPlayer(leaving)
    async with playing(id, [person.client for person in people], Spot.check_or_fold):
        await expect(page.get_by_role("log")).to_contain_text("You have made the final table.")
    after = await room.entry(id, ann.id)
    assert after.table_number != before
    await expect(page.locator(".titles")).to_contain_text(f"Table {after.table_number}")
    await expect(page.locator(".seat.own")).to_have_accessible_name(f"Seat {after.seat}")
    await expect(ann.cards).to_have_count(2)
    await room.cancel(id)


async def test_one_who_is_moved_sees_the_new_table_before_their_first_hand_there(room, devices):
    id, people = await entered(room, *"ABCDE", steps=[no_small_blind(2)], table_size=3)
    await room.start(id)
    tables = [await room.dealt(f"{id}-{number}") for number in (1, 2)]
    small, big = sorted(tables, key=lambda table: len(table.seats))
    mover = in_turn(big, people)[0]
    page = await mover.arrive(devices, id, PHONE)
    move = desk.MovePlayerRequest(tournament_id=id, player_id=mover.id, table_id=small.id)
    await room.director.MovePlayer(move)
    await mover.button("Fold").tap()
    await expect(page.locator(".seat.own .move")).to_have_text("Fold")
    await act(room, big.id, people, Spot.check_or_fold)
    await expect(page.locator(".titles")).to_contain_text(f"Table {small.number}")
    await expect(page.locator(".seat.own .move")).to_have_text("Next hand")
    await expect(page.locator(".who")).to_have_count(3)
    async with playing(id, [p.client for p in people if p is not mover], Spot.check_or_call):
        await mover.is_asked()
    await mover.button("Details and play so far").tap()
    await expect(page.get_by_role("log")).to_contain_text("The director has moved you to table")
    await room.cancel(id)


async def test_a_late_entry_is_seated_beside_the_hand_under_way(room, devices):
    terms = {"steps": [no_small_blind(2)], "late_registration_levels": 1}
    id, people = await started(room, "Ann", "Bob", **terms)
    cat = await Person.invited(room, "Cat")
    page = await cat.arrive(devices, id)
    await expect(heading(cat, "Late registration is open")).to_be_visible()
    await cat.button("Register").click()
    await expect(page.locator(".seat.own")).to_contain_text("Cat1,000Next hand")
    async with playing(id, [person.client for person in people], Spot.check_or_call):
        await cat.is_asked()
    await room.cancel(id)


async def test_the_answers_to_a_deal_among_ten_are_in_view_on_a_phone(room, devices):
    id, people = await started(room, *"ABCDEFGHIJ", table_size=10, buy_in=1000)
    await room.tournaments.ProposeDeal(ProposeDealRequest(tournament_id=id, kind="DEAL_KIND_ICM"))
    for _ in range(9):
        await act(room, f"{id}-1", people, Spot.check_or_fold)
    await people[0].arrive(devices, id, PHONE)
    await expect(people[0].button("Accept")).to_be_in_viewport(ratio=1)
    await room.cancel(id)


async def test_a_full_event_says_so_until_a_place_opens(room, devices):
    id, (_, bob) = await entered(room, "Ann", "Bob", max_entries=2)
    cat = await Person.invited(room, "Cat")
    await cat.arrive(devices, id, PHONE)
    await expect(heading(cat, "This tournament is full")).to_be_visible()
    await expect(cat.button("Register")).to_have_count(0)
    await bob.client.tournaments.Unregister(UnregisterRequest(tournament_id=id))
    await cat.button("Register").tap()
    await expect(heading(cat, "You are in, Cat")).to_be_visible()
    await room.cancel(id)


async def test_a_player_whose_name_is_taken_chooses_another(room, devices):
    devices.expect_failure("status of 4")
    id, _ = await entered(room, "Ann", "Bob", buy_in=900)
    other = await Person.invited(room, "ann")
    page = await other.arrive(devices, id, PHONE)
    await other.button("Register for $9").tap()
    await page.get_by_label("Your name").fill("bob")
    await other.confirm("Register for $9")
    await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("ob")
    await page.get_by_label("Your name").fill("Annie")
    await other.confirm("Register for $9")
    await expect(heading(other, "You are in, Annie")).to_be_visible()
    assert [line.amount for line in await room.lines(id)] == [-900] * 3
    await room.cancel(id)


async def test_a_seat_won_in_a_satellite_comes_with_no_promise_of_money(room, devices):
    target = await room.create(buy_in=1000)
    satellite = {"target_tournament_id": target}
    id, people = await started(room, "Ann", "Bob", buy_in=500, satellite=satellite)
    loser = await duel(room, id, people)
    (winner,) = [person for person in people if person is not loser]
    await eventually(lambda: room.standings(target))
    page = await winner.arrive(devices, target, PHONE)
    await expect(page.locator(".placard")).to_contain_text("cannot be exchanged for money")
    await expect(winner.button("Unregister")).to_have_count(0)
    await room.cancel(target)


async def test_announcements_are_kept_through_a_reload(room, devices):
    id, (ann, _) = await started(room, "Ann", "Bob")
    await room.director.Announce(desk.AnnounceRequest(tournament_id=id, text="Pizza at nine"))
    page = await ann.arrive(devices, id)
    await expect(page.get_by_role("log")).to_contain_text("Announcement: Pizza at nine")
    await room.director.Announce(desk.AnnounceRequest(tournament_id=id, text="<b>Last</b> orders"))
    listed = page.get_by_role("list", name="Announcements").get_by_role("listitem")
    await expect(listed).to_contain_text(["<b>Last</b> orders", "Pizza at nine"])
    await page.reload()
    await expect(listed).to_contain_text(["<b>Last</b> orders", "Pizza at nine"])
    await room.cancel(id)


async def test_a_settlement_shows_what_was_paid_and_explains_a_tie(room, devices):
    id, (ann, *_) = await started(room, "Ann", "Bob", "Cat", buy_in=1000)
    page = await ann.arrive(devices, id, PHONE)
    await room.cancel(id, desk.CANCELLATION_SETTLE)
    await expect(page.locator(".placard .large")).to_have_text("$10")
    await expect(page.locator(".placard")).to_contain_text("shared among those still in")
    await expect(page.locator(".placard")).to_contain_text("You tied with 2 other players.")


async def test_a_refusal_is_in_money_and_a_deal_that_leaves_some_is_shown(room, devices):
    devices.expect_failure("status of 400")
    terms = {"buy_in": 5000, "payouts": {"share_basis_points": [7000, 3000]}}
    id, people = await started(room, "Ann", "Bob", steps=[no_small_blind(100)], **terms)
    ann, bob = people
    page = await ann.arrive(devices, id)
    await ann.button("Propose a deal").click()
    await page.get_by_label("Left to play for").fill("500")
    refusal = page.get_by_role("dialog").locator(".notice")
    await expect(refusal).to_have_text(re.compile(r"^Left to play for must be [^_]*\$100\b"))
    await page.get_by_label("Left to play for").fill("20")
    await ann.confirm("Propose")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    await act(room, f"{id}-1", people, Spot.check_or_fold)
    await ann.button("Accept").click()
    answer = AnswerDealRequest(tournament_id=id, deal_id=1, accept=True)
    await bob.client.tournaments.AnswerDeal(answer)
    await expect(page.locator(".details")).to_contain_text("Yours by the deal$40")
    await room.cancel(id)
