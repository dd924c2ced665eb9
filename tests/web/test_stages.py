"""An event in stages is one thing on every page, from its form to its last stage."""

import csv

from playwright.async_api import expect

from handforhand.client.bots import Spot
from handforhand.v1.invitation_service_pb2 import IssueInvitationRequest
from handforhand.v1.tournament_service_pb2 import ListStagesRequest
from tests.e2e.cardroom import eventually, operator_token, shove
from tests.web.desk import button, create_tournament, give, link, region
from tests.web.devices import PHONE
from tests.web.people import Person, act, playing

FORM = {
    "Name": "Grand Prix",
    "Buy-in": "10",
    "Pause between hands": "0",
    "Played as": "Flights and a Day 2",
    "Stages before the last": "2",
    "Stage 1 ends with % left": "50",
    "Stage 2 name": "Late flight",
}


async def stages_of(room, id):
    return (await room.tournaments.ListStages(ListStagesRequest(tournament_id=id))).stages


async def duel(room, id, people):
    """The winner, and then the loser."""

    async def has_ended():
        return (await room.tournament(id)).HasField("end_time")

    async with playing(id, [person.client for person in people], shove):
        await eventually(has_ended)
    first = (await room.standings(id))[0].player_id
    return sorted(people, key=lambda person: person.id != first)


async def test_two_flights_are_created_played_and_followed_to_day_2(room, devices, stack):
    desk = await devices.open(operator_token(stack.secret))
    event = await create_tournament(desk, FORM)
    plan = (await room.tournament(event)).settings.stages
    assert [(each.name, each.end_basis_points) for each in plan] == [
        ("Day 1A", 5000),
        ("Late flight", 5000),
        ("Day 2", 0),
    ]
    a, b, _ = (stage.tournament_id for stage in await stages_of(room, event))
    people = [await Person.invited(room, name) for name in ("Ann", "Bob", "Cy")]
    await room.enter_roster(a, {person.id: person.name for person in people[:2]})
    await link(region(desk, "Stages"), "Day 1A").click()
    await expect(desk.get_by_role("heading", name="Grand Prix: Day 1A")).to_be_visible()
    await give(desk, "Start")
    through, out = await duel(room, a, people[:2])

    seat = await through.arrive(devices, a, PHONE)
    await expect(seat.locator(".placard")).to_contain_text("You are through to Day 2Stack40,000")
    french = await devices.open(out.token, "events", PHONE, locale="fr-FR")
    card = french.locator("a.event", has_text="Grand Prix")
    await expect(card).to_have_attribute("href", f"#/play/{b}")
    await french.get_by_role("link", name="Day 1A · 1 qualifié").click()
    await expect(french.locator(".placard")).to_contain_text("Cette étape est terminée pour vous")
    issued = await room.invitations.IssueInvitation(IssueInvitationRequest(event_id=b))
    await french.goto(f"{devices.url}/#/invite/{issued.invitation.code}")
    await expect(french.get_by_role("list", name="Étapes")).to_contain_text("à 50\xa0% des")
    await french.close()

    await room.enter_roster(b, {person.id: person.name for person in (out, people[2])})
    await desk.goto(f"{devices.url}/#/floor")
    row = region(desk, "Tournaments").get_by_role("row").filter(has_text="Grand Prix")
    await expect(row).to_have_count(1)
    await expect(row).to_contain_text("$40")
    await link(row, "Day 1A · 1 through").click()
    await expect(region(desk, "Standings")).to_contain_text(f"{through.name}Through40,000")
    await desk.goto(f"{devices.url}/#/clock/{a}")
    await expect(desk.locator(".dial")).to_contain_text("Through to Day 2")
    await expect(desk.locator(".prizes")).to_contain_text("$40")

    await room.start(b)
    await duel(room, b, [out, people[2]])
    await expect(seat).to_have_url(f"{devices.url}/#/play/{event}")
    await expect(through.cards).to_have_count(2)
    await expect(link(desk, "Day 2 · 2 left")).to_be_visible()
    await room.cancel(event)

    await desk.goto(f"{devices.url}/#/director/{event}")
    async with desk.expect_download() as saved:
        await button(desk, "Download the ledger").click()
    sheet = (await (await saved.value).path()).read_text("utf-8-sig")
    lines = [line for id in (a, b, event) for line in await room.lines(id)]
    rows = list(csv.DictReader(sheet.splitlines()))
    assert [(row["id"], row["reversal"], 100 * int(row["amount"])) for row in rows] == [
        (line.id, str(int(line.reversal)), line.amount) for line in lines
    ]
    assert [rows[0][each] for each in ("entry_id", "kind", "display_name")] == [
        "1",
        "buy-in",
        "Ann",
    ]


async def test_a_shootout_is_followed_from_a_won_table_to_its_final_and_searched(room, devices):
    plan = [{"name": "Round 1", "shootout": True}, {"name": "Final"}]
    event = await room.create(stages=plan, table_size=2)
    first, _ = (stage.tournament_id for stage in await stages_of(room, event))
    people = [await Person.invited(room, name) for name in ("Ann", "Bob", "Cy", "Dee")]
    await room.enter_roster(first, {person.id: person.name for person in people})
    await room.start(first)

    async def winner_of(table):
        seated = [seat.player_id for seat in (await room.dealt(f"{first}-{table}")).seats]
        pair = [person for person in people if person.id in seated]

        async def winner():
            ranked = [each for each in await room.standings(first) if each.player_id in seated]
            return not ranked[1].stack and next(p for p in pair if p.id == ranked[0].player_id)

        async with playing(first, [person.client for person in pair], shove):
            return await eventually(winner)

    through = await winner_of(1)
    page = await through.arrive(devices, first, PHONE)
    await expect(page.locator(".placard")).to_contain_text("You have won your table")
    await winner_of(2)
    await expect(page).to_have_url(f"{devices.url}/#/play/{event}")
    await expect(through.cards).to_have_count(2)

    await page.goto(f"{devices.url}/#/hands/{event}")
    rows, hands = page.locator("ol li"), await room.hands(first)
    await expect(rows).to_have_count(len(hands))
    await expect(rows.first).to_contain_text("Round 1 · Table 2")
    await page.locator("summary").click()
    await page.get_by_label("Player", exact=True).fill(through.name)
    await button(page, "Find hands").click()
    await expect(rows).to_have_count(sum(f"{first}-1-" in hand.hand_id for hand in hands))
    await page.get_by_label("Stage").select_option(label="Final")
    await button(page, "Find hands").click()
    await expect(page.get_by_text("No hand matches")).to_be_visible()
    await act(room, f"{event}-1", people, Spot.check_or_fold)
    await room.dealt(f"{event}-1", after=1)
    await page.goto(f"{devices.url}/#/hands/{event}")
    await expect(rows).to_have_count(len(hands) + 1)
    await room.cancel(event)
