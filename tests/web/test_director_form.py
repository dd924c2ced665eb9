"""The form for a new tournament creates what was typed into it."""

import asyncio

from playwright.async_api import expect

from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1.game_pb2 import ANTE_KIND_BIG_BLIND, ANTE_KIND_EACH
from handforhand.v1.tournament_service_pb2 import ListTournamentsRequest
from tests.web.desk import button, drop, fill, region, submit_tournament
from tests.web.devices import fixture

AMOUNTS = "Amounts, from first place down"
SHEET = """Starting stack: 30,000
Level,Small blind,Big blind,Ante (each player),Minutes
1,100,200,25,20
2,200,400,50,20
"""

UNCLEAR = "not clear what parts prizes and what marks thousands"
TYPED = [
    ("kinds.MONEY", "eur", "20", "2000"),
    ("kinds.MONEY", "Ils", "1,250.5", "125050"),
    ("kinds.MONEY", "KWD", "1.25", "1250"),
    ("kinds.MONEY", "JPY", "2,000", "2000"),
    ("kinds.MONEY", "pts", "20", "20"),
    ("prizes.AMOUNTS", "PTS", "500,300,200", ["500", "300", "200"]),
    ("prizes.AMOUNTS", "PTS", "1000,500", ["1000", "500"]),
    ("prizes.AMOUNTS", "PTS", "500, 300 200;100/50,", ["500", "300", "200", "100", "50"]),
    ("prizes.AMOUNTS", "PTS", "1,500, 1,000, 500", ["1500", "1000", "500"]),
    ("prizes.AMOUNTS", "PTS", "125,100 75,000", ["125100", "75000"]),
    ("prizes.AMOUNTS", "PTS", "1,500", ["1500"]),
    ("prizes.AMOUNTS", "PTS", "1,000,000", ["1000000"]),
    ("prizes.AMOUNTS", "usd", "50.50,20.25", ["5050", "2025"]),
    ("prizes.SHARES", "", "50,30,20", [5000, 3000, 2000]),
    ("prizes.SHARES", "", "62.5 % 37.5%", [6250, 3750]),
]
MISTYPED = [
    ("kinds.MONEY", "EUR", "12,50", "decimals take a point"),
    ("kinds.MONEY", "EUR", "0,500", "decimals take a point"),
    ("kinds.MONEY", "EUR", "1.500", "thousands take a comma or nothing"),
    ("kinds.MONEY", "EUR", "0.125", "EUR has 2 decimals"),
    ("kinds.MONEY", "JPY", "12.50", "JPY has no decimals"),
    ("kinds.MONEY", "EUR", "-5", "cannot be below zero"),
    ("kinds.MONEY", "EUR", "9" * 20, "far too large"),
    ("kinds.CHIPS", "", "20.000", "thousands take a comma or nothing"),
    ("kinds.CHIPS", "", "20k", "write only figures"),
    ("prizes.AMOUNTS", "USD", "1,000,500", UNCLEAR),
    ("prizes.AMOUNTS", "USD", "1,500,900,600", UNCLEAR),
    ("prizes.AMOUNTS", "USD", "2,000,1,000", UNCLEAR),
    ("prizes.AMOUNTS", "USD", "500,300, 200", UNCLEAR),
    ("prizes.AMOUNTS", "USD", "1 000", UNCLEAR),
    ("prizes.SHARES", "", "50, 30", "come to 80%"),
    ("prizes.SHARES", "", "62,5 37,5", "not a percentage"),
]
READ = """async ([kind, currency, text]) => {
  const [module, name] = kind.split(".");
  try {
    return (await import(`/director/${module}.js`))[name].read(text, currency);
  } catch (error) {
    return { refused: error.message };
  }
}"""


@fixture
async def page(devices, room):
    return await devices.open(await room.token(auth.ROLE_DIRECTOR, "dana"), "director/new")


async def created(room, page):
    return (await room.tournament(await submit_tournament(page))).settings


def minutes(settings):
    return [step.duration.seconds // 60 for step in settings.steps if not step.is_break]


async def test_amounts_are_read_as_meant_or_refused_with_the_cause(page):
    for *typed, meant in TYPED:
        assert await page.evaluate(READ, typed) == meant, typed
    for *typed, cause in MISTYPED:
        assert cause in (await page.evaluate(READ, typed))["refused"], typed


async def test_money_is_in_its_currency_and_a_refusal_in_the_forms_words(devices, room, page):
    devices.expect_failure("PreviewTournament")
    await page.get_by_text("Limits, timing and rules").click()
    await page.get_by_text("Edit level by level").click()
    money = {"Currency": "eur", "Buy-in": "20", "Prizes by": "Amounts", AMOUNTS: "500,300,200"}
    await fill(page, {"Name": "Euros", **money})
    for label, slip, words in [
        ("Fee", "20,000,000", "Fee must be from €0 to €10,000,000, not €20,000,000."),
        ("Time to act", "2 h", "Time to act must be from 0.05 s to 1 h, not 2 h."),
        ("Re-entries each", "1", "Re-entries each needs “Late entry through level” to"),
        ("Level 2, small blind", "900", "Level 2, small blind must be from 0 to 150, not 900."),
        ("Starting stack", "0", "Starting stack: this must be more than 0."),
    ]:
        await fill(page, {label: slip})
        await expect(region(page, "Preview")).to_contain_text(words)
        await fill(page, {label: ""})
    await fill(page, {"Seats won in a satellite may be refunded in money": True})
    settings = await created(room, page)
    assert (settings.currency, settings.buy_in, settings.seats_refundable) == ("EUR", 2000, True)
    assert settings.payouts.amounts == [50_000, 30_000, 20_000]


async def test_what_was_typed_outlasts_a_preset_a_common_length_enter_and_a_reload(room, page):
    await fill(page, {"Name": "Typed", "Starting stack": "33,000"})
    await page.get_by_role("button", name="turbo").click()
    await expect(region(page, "Structure")).to_contain_text("this event starts with 33,000")
    await page.get_by_text("Edit level by level").click()
    await fill(page, {"Level 1, length": "30", "Make every level last": "7"})
    await expect(page.get_by_label("Level 2, length")).to_have_value("7")
    await fill(page, {"Level 3, length": "9"})
    await expect(region(page, "Structure")).to_contain_text("But for levels 1 and 3")

    sent = []
    page.on("request", lambda request: sent.append(request.url))
    await page.get_by_label("Name", exact=True).press("Enter")
    await page.get_by_label("Level 3, length").press("Enter")
    await expect(page.get_by_label("Level 4, length")).to_be_focused()
    await page.reload()
    await expect(page.get_by_label("Name", exact=True)).to_have_value("Typed")
    assert not [url for url in sent if url.endswith("CreateTournament")]
    await page.get_by_role("button", name="turbo", pressed=True).wait_for()
    settings = await created(room, page)
    assert (settings.starting_stack, minutes(settings)[:4]) == (33_000, [30, 7, 9, 7])

    await page.go_back()
    await expect(page.get_by_label("Name", exact=True)).to_have_value("")
    await fill(page, {"Name": "Second thoughts"})
    await page.reload()
    await button(page, "Start afresh").click()
    await expect(page.get_by_label("Name", exact=True)).to_have_value("")


async def test_a_sheets_stack_and_ante_are_used_unless_the_director_chose(room, page):
    structure, stack = region(page, "Structure"), page.get_by_label("Starting stack")
    await fill(page, {"Name": "Antes"})
    await drop(page, "club.csv", SHEET)
    await expect(structure).to_contain_text("stack is 30,000 and each player pays the ante")
    await page.get_by_role("button", name="deep").click()
    await expect(stack).to_have_value("50,000")
    await expect(page.get_by_label("Ante paid by")).to_have_value("ANTE_KIND_BIG_BLIND")
    await drop(page, "club.csv", SHEET)
    await expect(stack).to_have_value("30,000")
    settings = await created(room, page)
    assert (settings.starting_stack, settings.rules.ante_kind) == (30_000, ANTE_KIND_EACH)

    await page.go_back()
    await page.get_by_text("Limits, timing and rules").click()
    await fill(page, {"Name": "Mine", "Starting stack": "15,000", "Ante paid by": "The big blind"})
    await drop(page, "club.csv", SHEET)
    await expect(structure).to_contain_text("30,000 chips, but this event starts with 15,000")
    await expect(structure).to_contain_text("each player, but in this event the big blind pays")
    await button(page, "Use the sheet\u2019s stack").click()
    settings = await created(room, page)
    assert (settings.starting_stack, settings.rules.ante_kind) == (30_000, ANTE_KIND_BIG_BLIND)


async def test_a_creation_whose_reply_is_lost_in_a_reload_makes_one_event(room, page):
    made = asyncio.Event()

    async def lose_the_reply(route):
        await route.fetch()
        made.set()

    await fill(page, {"Name": "Only once"})
    await page.route("**/CreateTournament", lose_the_reply, times=1)
    await button(page, "Create tournament").click()
    await made.wait()
    await page.reload()
    id = await submit_tournament(page)
    listed = await room.tournaments.ListTournaments(ListTournamentsRequest())
    assert [each.id for each in listed.tournaments if each.settings.name == "Only once"] == [id]
