"""People with join links, and the play around them."""

import asyncio
import uuid
from contextlib import asynccontextmanager
from dataclasses import dataclass

from playwright.async_api import Page, expect

from handforhand.client import Client, bots
from handforhand.client.bots import Spot
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1.director_service_pb2 import SetClockRequest
from handforhand.v1.play_service_pb2 import ActRequest
from tests.e2e.cardroom import eventually, level, prompt_of, rest, seconds, to_act
from tests.web.devices import DESKTOP


@dataclass
class Person:
    """`client` acts for them with a plain token, which leaves the seat to their browser."""

    id: str
    name: str
    token: str
    client: Client
    page: Page | None = None

    @classmethod
    async def invited(cls, room, name):
        id = uuid.uuid4().hex
        request = auth.IssueJoinLinksRequest(players=[{"player_id": id, "display_name": name}])
        link = (await room.auth.IssueJoinLinks(request)).links[0]
        return cls(id, name, link.token, await room.player(id))

    async def arrive(self, devices, event_id, device=DESKTOP, **options):
        self.page = await devices.open(self.token, f"play/{event_id}", device, **options)
        await expect(self.page.locator(".room")).to_be_visible()
        return self.page

    @property
    def turn(self):
        return self.page.get_by_role("form", name="Your turn")

    @property
    def cards(self):
        return self.page.locator(".seat.own").get_by_role("img")

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    async def is_asked(self):
        await expect(self.turn.get_by_role("button", name="Fold")).to_be_enabled()

    async def confirm(self, label):
        await self.page.get_by_role("dialog").get_by_role("button", name=label).click()


async def entered(room, *names, **settings):
    """A tournament that has not started, and its people."""
    id = await room.create(**settings)
    people = [await Person.invited(room, name) for name in names]
    await room.enter_roster(id, {person.id: person.name for person in people})
    return id, people


async def started(room, *names, **settings):
    """A tournament at one table, and its people in the order in which they first act."""
    id, people = await entered(room, *names, **settings)
    await room.start(id)
    return id, in_turn(await room.dealt(f"{id}-1"), people)


async def last_hand(room, *names, **settings):
    """As `started`, with a break that follows the first hand."""
    id, people = await started(room, *names, steps=[level(100), rest(600), level(200)], **settings)
    await room.director.SetClock(SetClockRequest(tournament_id=id, time_left=seconds(0)))
    return id, people


def in_turn(table, people):
    by_id = {person.id: person for person in people}
    seats = sorted(table.seats, key=lambda s: (s.seat - table.hand.turn.seat) % table.table_size)
    return [by_id[seat.player_id] for seat in seats]


async def act(room, table_id, people, bot):
    """Takes one turn through the API, for whichever of them has it."""
    table = await room.dealt(table_id)
    player = next(person.client for person in people if person.id == to_act(table))
    prompt = await prompt_of(player, table.tournament_id or table.id)
    await player.play.Act(ActRequest(turn_id=prompt.turn_id, action=bot(Spot(table, prompt))))


async def duel(room, id, people):
    """The first two to act go all in, hand after hand, until one of them has no chips."""

    def bot(spot):
        all_in = [seat for seat in spot.table.seats if seat.dealt_in and not seat.stack]
        return spot.all_in() if len(all_in) < 2 else spot.check_or_fold()

    async def loser():
        table = await room.table(f"{id}-1")
        beaten = [entry.player_id for entry in await room.standings(id) if not entry.stack]
        if not beaten and table.hand.HasField("turn"):
            await act(room, table.id, people, bot)
        return next((person for person in people if person.id in beaten), None)

    return await eventually(loser)


@asynccontextmanager
async def playing(event_id, clients, bot):
    tasks = [asyncio.create_task(bots.play(client, event_id, bot)) for client in clients]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        outcomes = await asyncio.gather(*tasks, return_exceptions=True)
    assert not [outcome for outcome in outcomes if isinstance(outcome, Exception)]


async def labels(cards):
    return await cards.evaluate_all("cards => cards.map((card) => card.ariaLabel)")
