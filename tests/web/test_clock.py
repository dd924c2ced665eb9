"""The clock on the wall."""

import re

from playwright.async_api import expect

from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import director_service_pb2 as desk
from tests.e2e.cardroom import level, rest, seconds
from tests.web.people import duel, entered


async def test_the_clock_follows_an_event_from_registration_to_the_result(room, devices):
    steps = [level(100, 1200), level(200, 1200, ante=200), rest(300), level(400)]
    id, people = await entered(room, "Ann", "Bob", steps=steps, buy_in=2500)
    page = await devices.open(await room.token(auth.ROLE_OBSERVER), f"clock/{id}")
    dial, timer = page.locator(".dial"), page.get_by_role("timer")
    await expect(dial).to_contain_text("First level 50 / 100")
    await expect(page.get_by_role("list", name="Prizes")).to_have_text("1st$50")

    await room.start(id)
    await expect(timer).to_have_text(re.compile(r"^1\d:\d\d$"))
    await expect(timer).not_to_have_text(await timer.inner_text())
    await expect(dial).to_contain_text("Next 100 / 200, ante 200")
    await expect(page.locator(".stat", has_text="Next break")).to_contain_text(re.compile(r"3\d:"))

    await room.director.PauseTournament(desk.PauseTournamentRequest(tournament_id=id, reason="Tea"))
    change = desk.SetClockRequest(tournament_id=id, level=2, time_left=seconds(754))
    await room.director.SetClock(change)
    await expect(dial.get_by_role("heading")).to_have_text("Level 2 · Paused")
    await expect(timer).to_have_text("12:34")
    for words in "Ante 200", "Next Break, 5 min", "Tea":
        await expect(dial).to_contain_text(words)
    await room.director.Announce(desk.AnnounceRequest(tournament_id=id, text="Dinner is served"))
    await expect(page.locator(".wall footer")).to_have_text("Dinner is served")

    await page.get_by_role("button", name="Full screen").click()
    await expect(page.locator(":fullscreen")).to_have_count(1)
    await room.director.ResumeTournament(desk.ResumeTournamentRequest(tournament_id=id))
    loser = await duel(room, id, people)
    await expect(page.locator(".podium li")).to_have_text(
        [re.compile("^1st.*50$"), f"2nd{loser.name}"]
    )
