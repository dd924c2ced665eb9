"""The Tournament page."""

from playwright.async_api import expect

from handforhand.v1 import auth_service_pb2 as auth
from tests.e2e.cardroom import level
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
