"""What a seat knows of its entry once the tournament has ended."""

import asyncio

import pytest

from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1.tournament_pb2 import ENTRY_STATE_REFUNDED
from tests.e2e.cardroom import PATIENCE, Cardroom, has, operator_token, until


@pytest.fixture
async def room(stack):
    async with Cardroom(stack.address, operator_token(stack.secret)) as operator:
        yield operator


async def to_the_end(seat):
    async with asyncio.timeout(PATIENCE):
        async for _ in seat:
            pass


async def test_a_cancellation_refunds_the_seats_entry(room):
    id, players = await room.running("ann", "bob", buy_in=1000)
    with players["ann"].seat(id) as seat:
        await until(seat, has("snapshot"))
        await room.cancel(id)
        await to_the_end(seat)
    assert (seat.entry.state, seat.entry.table_id) == (ENTRY_STATE_REFUNDED, "")


async def test_a_late_entry_puts_the_seats_place_down(room):
    id = await room.create(late_registration_levels=1)
    players = await room.enter(id, "ann", "bob", "cy")
    await room.start(id)
    await room.dealt(f"{id}-1")
    with players["ann"].seat(id) as seat:
        await until(seat, has("snapshot"))
        await room.director.DisqualifyPlayer(
            desk.DisqualifyPlayerRequest(tournament_id=id, player_id="ann")
        )
        hand = (await room.table(f"{id}-1")).hand.id
        await room.director.VoidHand(desk.VoidHandRequest(hand_id=hand))
        await until(seat, lambda _: seat.entry.place == 3)
        await room.enter(id, "dee")
        await room.cancel(id, desk.CANCELLATION_SETTLE)
        await to_the_end(seat)
    assert seat.entry.place == 4
