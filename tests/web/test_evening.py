"""A whole tournament from the browser: a director, and two people beside bots."""

import asyncio
import csv
import io
import uuid

from playwright.async_api import expect

from handforhand.client.bots import Spot
from tests.e2e.cardroom import eventually, operator_token
from tests.web import desk
from tests.web.devices import DESKTOP, PHONE
from tests.web.people import Person, labels, playing

TERMS = {
    "Name": "Friday",
    "Buy-in": "10",
    "Seats at a table": "3",
    "Time to act": "600",
    "Pause between hands": "0",
    "Make every level last": "60",
}


async def take_any_turn(page, *, all_in=False):
    if await page.locator("button.call:enabled").count():
        may_raise = all_in and await page.locator("button.raise").count()
        for key in ("5", "Enter") if may_raise else ("c",):
            await page.keyboard.press(key)
        await page.evaluate("new Promise(setTimeout)")  # by when the page has been drawn again


async def play_until(people, selector, *, all_in=False):
    """Each takes their turns until all of their pages have this. The cards decide how long."""

    async def has_come(page):
        if not await page.locator(f"button.call:enabled, {selector}").count():
            return False  # as it mostly is, so one question settles it
        await take_any_turn(page, all_in=all_in)
        return await page.locator(selector).count()

    while not all(await asyncio.gather(*(has_come(person.page) for person in people))):  # noqa: ASYNC110
        await asyncio.sleep(0.2)


async def test_a_director_runs_an_evening_for_two_people_and_two_bots(room, devices, stack):
    director = await devices.open(operator_token(stack.secret), "floor")
    id = await desk.create_tournament(director, TERMS)
    ids = {name: uuid.uuid4().hex for name in ("Ann", "Bob", "Robo", "Tron")}
    await desk.add_players(director, "id,name\n" + "".join(f"{i},{n}\n" for n, i in ids.items()))
    rows = csv.DictReader(io.StringIO(await desk.join_links(director)))
    tokens = {row["display_name"]: row["link"].rpartition("/")[2] for row in rows}
    ann, bob, *bots = [Person(i, n, tokens[n], await room.player(i)) for n, i in ids.items()]
    people = ann, bob
    for person, device in zip(people, (DESKTOP, PHONE), strict=True):
        person.page = await devices.open(person.token, device=device)
        await expect(person.page.get_by_text(f"You are in, {person.name}")).to_be_visible()

    async with playing(id, [bot.client for bot in bots], Spot.check_or_call):
        await desk.give(director, "Start")
        await play_until(people, ".story .win")

        async def ann_is_asked():
            await take_any_turn(bob.page)
            return await ann.page.locator("button.call:enabled").count()

        await eventually(ann_is_asked)
        cards = await labels(ann.cards)
        await ann.page.reload()
        await ann.is_asked()
        assert len(cards) == 2 and await labels(ann.cards) == cards
        await ann.page.locator("button.call").click()

        await desk.button(director, "Manage Tron").click()
        await desk.give(director, "Disqualify")
        await play_until(people, ".story .notice:has-text('You have made the final table')")
        for person in people:
            await expect(person.page.locator(".titles")).to_contain_text("Table 3")
        await play_until(people, ".placard a:text('See the standings')", all_in=True)

    standings = await room.standings(id)
    assert sum(entry.prize for entry in standings) == 4000
    for person in people:
        await person.page.get_by_role("link", name="See the standings").click()
        table = desk.region(person.page, "Standings")
        await expect(table.locator("tbody bdi")).to_have_text([e.display_name for e in standings])
        await expect(table.locator(".current")).to_contain_text(person.name)
