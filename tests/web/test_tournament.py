"""The Tournament page."""

import re

from playwright.async_api import expect

from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.play_service_pb2 import SitOutRequest
from handforhand.v1.tournament_pb2 import DEAL_KIND_ICM
from tests.e2e.cardroom import level, seconds, to_act
from tests.e2e.test_director import fold_the_hand
from tests.web.desk import button, region
from tests.web.devices import PHONE


async def test_it_follows_a_tournament_from_registration_to_the_prizes(devices, room):
    steps = [level(100), level(300)]
    id = await room.create(steps=steps, table_size=3, buy_in=1000, payouts={"amounts": [3, 1]})
    players = await room.enter(id, "<s>ann</s>", "bob", "cy", "dee")
    page = await devices.open(await room.token(auth.ROLE_OBSERVER), f"tournament/{id}")
    figures = region(page, "Clock and figures")
    await expect(figures).to_contain_text("Starts on command")

    await room.start(id)
    for words in "50 / 100", "Next: 150 / 300", "Players left4", "Average stack1,000", "$40":
        await expect(figures).to_contain_text(words)
    await expect(region(page, "Tables").get_by_role("link", name="2 players")).to_have_count(2)
    await expect(region(page, "Payouts").get_by_role("row", name="1st")).to_contain_text("$30")

    await room.play_out(id, players)
    winner = (await room.standings(id))[0].display_name
    first = region(page, "Standings").get_by_role("row").nth(1)
    await expect(first).to_have_text(f"1{winner}Winner$30")
    await expect(region(page, "Standings")).to_contain_text("<s>ann</s>")
    await expect(region(page, "The field").locator(".legend")).to_contain_text("Players left1")
    await expect(region(page, "Leaders\u2019 stacks").locator(".legend")).to_contain_text(winner)
    await button(region(page, "Log"), "Eliminations").click()
    await expect(region(page, "Log")).to_contain_text("finishes 2nd, for $10")
    await expect(region(page, "Log")).not_to_contain_text("Cards are in the air")


async def test_a_large_field_is_paged_and_searched_on_a_phone(devices, room):
    id = await room.create()
    await room.enter_roster(
        id, {f"p{n}": f"Player {n}" for n in range(299)} | {"z": "Zoë " * 24 + "Z"}
    )
    await room.start(id)
    page = await devices.open(await room.token(auth.ROLE_OBSERVER), f"tournament/{id}", PHONE)
    standings = region(page, "Standings")
    await expect(region(page, "Tables").get_by_role("link")).to_have_count(34)
    await button(standings, "Next page").click()
    await expect(standings).to_contain_text("Page 2 of 12")
    await expect(standings.locator("tbody tr")).to_have_count(25)
    await standings.get_by_role("searchbox").fill("zoe")
    await expect(standings.locator("tbody tr")).to_have_count(1)
    await expect(standings).to_contain_text("Zoë")
    assert await page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    await standings.get_by_role("searchbox").fill("nobody")
    await expect(standings).to_contain_text("Nobody matches")
    await room.cancel(id)


async def test_an_unknown_tournament_says_so(devices, room):
    devices.expect_failure("GetTournament")
    id = await room.create()
    other = id[:-1] + ("a" if id[-1] != "a" else "b")
    page = await devices.open(await room.token(auth.ROLE_OBSERVER), f"tournament/{other}")
    await expect(page.get_by_role("alert")).to_contain_text("Not found")


async def test_a_full_event_says_so_and_announcements_outlast_a_reload(devices, room):
    id = await room.create(max_entries=2)
    await room.enter(id, "ann", "bob")
    await room.director.Announce(desk.AnnounceRequest(tournament_id=id, text="<b>Dinner</b>"))
    page = await devices.open(await room.token(auth.ROLE_OBSERVER), f"tournament/{id}")
    await expect(region(page, "Clock and figures")).to_contain_text("RegistrationFull")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Test Full")
    await expect(page.get_by_role("list", name="Announcements")).to_contain_text("<b>Dinner</b>")
    await page.get_by_role("link", name="Wall clock").click()
    await expect(page.locator(".flags")).to_have_text("Full")
    await expect(page.locator(".wall footer")).to_have_text("<b>Dinner</b>")
    await room.start(id)
    await page.goto(f"{devices.url}/#/table/{id}-1")
    await expect(page.get_by_role("list", name="Announcements")).to_contain_text("<b>Dinner</b>")
    await room.cancel(id)


async def test_a_settlement_shows_what_was_paid_and_who_tied(devices, room):
    id, _ = await room.running("ann", "bob", "cy", buy_in=1000, payouts={"amounts": [1]})
    await room.play.SitOut(SitOutRequest(event_id=id, player_id="cy"))
    await room.cancel(id, desk.CANCELLATION_SETTLE)
    page = await devices.open(await room.token(auth.ROLE_DIRECTOR), f"tournament/{id}")
    await expect(region(page, "Payouts").locator("tbody tr")).to_have_text("1st\u20133rd$10")
    await expect(region(page, "Standings").locator(".badge")).to_have_text(["Tied"] * 3)
    await expect(region(page, "Standings")).to_contain_text("share the prizes")
    for words in "finishes 1st, tied with 2 others, for $10", "Sat a player out: cy":
        await expect(region(page, "Log")).to_contain_text(words)
    await page.get_by_role("link", name="Hands").click()
    await expect(page.get_by_role("heading", name="Hands", exact=True)).to_be_visible()
    await page.goto(f"{devices.url}/#/clock/{id}")
    await expect(page.locator(".podium li")).to_have_text([re.compile(r"Tied 1st.*\$10")] * 3)
    await expect(page.get_by_role("list", name="Prizes")).to_have_text("1\u20133$10")

    page = await devices.open(await room.token(auth.ROLE_PLAYER, "cy"), "events", PHONE)
    results = region(page, "Results")
    await expect(results.locator(f"[href='#/play/{id}']")).to_contain_text("tied 1st of 3")
    await expect(results.locator(f"[href='#/hands/{id}']")).to_have_text("Replay the hands")


async def test_a_deal_is_shown_while_play_goes_on_and_in_what_each_place_was_paid(devices, room):
    terms = {"buy_in": 5000, "payouts": {"amounts": [7, 3]}}
    id, players = await room.running("ann", "bob", timing={"hand_pause": seconds(1)}, **terms)
    await room.director.PauseTournament(desk.PauseTournamentRequest(tournament_id=id))
    if hand_id := (await room.table(f"{id}-1")).hand.id:
        await room.director.VoidHand(desk.VoidHandRequest(hand_id=hand_id))
    offer = lobby.ProposeDealRequest(tournament_id=id, kind=DEAL_KIND_ICM, left_to_play_for=1000)
    deal = (await room.tournaments.ProposeDeal(offer)).deal
    for player in players.values():
        yes = lobby.AnswerDealRequest(tournament_id=id, deal_id=deal.id, accept=True)
        await player.tournaments.AnswerDeal(yes)
    page = await devices.open(await room.token(auth.ROLE_OBSERVER), f"clock/{id}")
    await expect(page.locator(".prizes")).to_contain_text("Left to play for$10")
    await expect(page.locator(".prizes li b")).to_have_text(["$45", "$45"])

    await room.director.ResumeTournament(desk.ResumeTournamentRequest(tournament_id=id))
    await room.play_out(id, players)
    await expect(page.locator(".prizes li")).to_have_text(["1st$55", "2nd$45"])
    await page.goto(f"{devices.url}/#/tournament/{id}")
    paid = region(page, "Payouts").get_by_role("group", name="Prizes").locator("tbody tr")
    await expect(paid).to_have_text(["1st$55", "2nd$45"])
    await expect(region(page, "Log")).to_contain_text("all 2 accept, and it is struck")


async def test_the_log_says_why_a_move_was_dropped(devices, room):
    id, players = await room.running(*"abcde", table_size=3, late_registration_levels=1)
    short, table = sorted(
        [await room.dealt(f"{id}-{n}") for n in (1, 2)], key=lambda t: len(t.seats)
    )
    name = to_act(table)
    move = desk.MovePlayerRequest(tournament_id=id, player_id=name, table_id=short.id)
    await room.director.MovePlayer(move)
    await room.enter(id, "late")
    await fold_the_hand(room, id, players, table)
    page = await devices.open(await room.token(auth.ROLE_OBSERVER), f"tournament/{id}", PHONE)
    await expect(region(page, "Log")).to_contain_text(
        f"{name} is not moved to table {short.number} (that table had filled)"
    )
    await room.cancel(id)
