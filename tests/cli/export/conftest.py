"""Events that are played once on the real services, and exported by many tests."""

import asyncio
import random
from collections import defaultdict
from dataclasses import dataclass

import pytest

from handforhand.client import bots
from handforhand.client.bots.runner import respond
from handforhand.v1 import table_service_pb2 as tables
from tests.e2e.cardroom import PATIENCE, Cardroom, eventually, level, operator_token
from tests.e2e.test_standalone import open_table, sit

NAMES = {
    "ann": "Ann",
    "other ann": "ann!",
    "=1+1": '=HYPERLINK("x","y")',
    "007": "x;=2+2",
    "eve": "Eve collected 500 from pot",
    "sam": "Seat 9: Bob (9999 in chips)",
    "zoe": "Zoë [As Ad] 山田",
}
WARM_UP = 3  # hands that each player checks down, before they go all-in


@dataclass
class Finished:
    id: str
    hands: list
    lines: list
    standings: list
    seen: dict  # by player and hand number, the cards on their stream if they were dealt in


async def play_and_remember(player, id):
    seen, dealt = defaultdict(set), []
    with player.seat(id) as seat:
        yield await anext(seat)
        async for message in seat:
            number = seat.view.table.hand.number
            if message.HasField("hole_cards"):
                dealt.append(number)
            seen[number].update(message.hole_cards.cards)
            for event in message.table.events:
                seen[number].update(event.board_dealt.cards, event.shown.cards)
            await respond(player, id, seat, message, moody(len(dealt) > WARM_UP))
    yield {number: seen[number] for number in dealt}


def moody(wild):
    """Every second decision is a fold where there is a price, so that most cards stay hidden."""

    def bot(spot):
        if random.random() < 0.5:
            return spot.check_or_fold()
        return spot.all_in() if wild else spot.check_or_call()

    return bot


def in_a_cardroom(stack, story):
    async def run():
        async with Cardroom(stack.address, operator_token(stack.secret)) as room:
            return await asyncio.wait_for(story(room), 3 * PATIENCE)

    return asyncio.run(run())


@pytest.fixture(scope="session")
def friday(stack):
    """A progressive knockout at two tables."""

    async def story(room):
        id = await room.create(
            name="=Friday\"'",
            starting_stack=120_000,
            steps=[level(240, ante=240)],
            table_size=4,
            buy_in=1000,
            fee=150,
            bounty={"kind": "BOUNTY_KIND_PROGRESSIVE", "amount": 501},
            payouts={"amounts": [5000, 2000]},
        )
        await room.enter_roster(id, NAMES)
        players = [play_and_remember(await room.player(name), id) for name in NAMES]
        await asyncio.gather(*map(anext, players))
        await room.start(id)
        seen = dict(zip(NAMES, await asyncio.gather(*map(anext, players)), strict=True))
        return Finished(
            id, await room.hands(id), await room.lines(id), await room.standings(id), seen
        )

    return in_a_cardroom(stack, story)


@pytest.fixture(scope="session")
def cash_game(stack):
    async def story(room):
        id = await open_table(room)
        players = [await sit(room, id, name) for name in ("ann", "bob", "-cat")]

        async def enough():
            return len(await room.hands(id)) >= 5

        async def close():
            await eventually(enough)
            await room.tables.CloseTable(tables.CloseTableRequest(table_id=id))

        await asyncio.gather(close(), *(bots.play(each, id, moody(False)) for each in players))
        return Finished(id, await room.hands(id), await room.lines(id), [], {})

    return in_a_cardroom(stack, story)
