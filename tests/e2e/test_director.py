"""The director's desk, against real tables."""

from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import play_service_pb2 as play
from handforhand.v1 import table_pb2
from handforhand.v1 import tournament_pb2 as pb
from tests.e2e.cardroom import (
    has,
    level,
    milestone,
    prompt_of,
    refused,
    seconds,
    table_event,
    to_act,
    until,
)

FOLD = table_pb2.Action(kind=table_pb2.ACTION_KIND_FOLD)


async def fold_the_hand(room, id, players, table):
    while (now := await room.table(table.id)).hand.id == table.hand.id and not now.hand.ended:
        player = players[to_act(now)]
        turn_id = (await prompt_of(player, id)).turn_id
        await player.play.Act(play.ActRequest(turn_id=turn_id, action=FOLD))


async def test_a_pause_stops_the_clock_and_the_hand_and_is_recorded(room):
    id, players = await room.running("ann", "bob")
    director = await room.acting_as(auth.ROLE_DIRECTOR, "floor")
    with players[to_act(await room.dealt(f"{id}-1"))].seat(id) as seat:
        prompt = (await until(seat, has("prompt"))).prompt
        pause = desk.PauseTournamentRequest(tournament_id=id, reason="fire drill")
        paused = (await director.director.PauseTournament(pause)).effect.tournament.progress
        assert (paused.state, paused.reason) == (pb.TOURNAMENT_STATE_PAUSED, "fire drill")
        await until(seat, table_event("state_changed"))
        with refused("PAUSED"):
            await seat.act(prompt, FOLD)
        assert (await room.progress(id)).clock == paused.clock
        await director.director.ResumeTournament(desk.ResumeTournamentRequest(tournament_id=id))
        again = (await until(seat, has("prompt"))).prompt
        assert again.turn_id == prompt.turn_id
        assert again.deadline.ToMilliseconds() > prompt.deadline.ToMilliseconds()
        await seat.act(again, FOLD)
    assert [(d.by, d.command, d.reason) for d in await room.directives(id)] == [
        ("operator:tests", "start", ""),
        ("director:floor", "pause", "fire drill"),
        ("director:floor", "resume", ""),
    ]
    await room.cancel(id)


async def test_a_void_hand_is_dealt_again_with_the_same_stacks_and_button(room):
    id, players = await room.running("ann", "bob", "cat")
    first = await room.dealt(f"{id}-1")
    with players[to_act(first)].seat(id) as seat:
        prompt = (await until(seat, has("prompt"))).prompt
        await seat.act(prompt, table_pb2.Action(kind=table_pb2.ACTION_KIND_RAISE, raise_to=900))
        await room.director.VoidHand(desk.VoidHandRequest(hand_id=first.hand.id))
        await until(seat, table_event("hand_voided"))
    second = await room.dealt(first.id, after=first.hand.number)
    assert (second.seats, second.hand.button_seat) == (first.seats, first.hand.button_seat)
    with refused("NO_HAND_UNDER_WAY"):
        await room.director.VoidHand(desk.VoidHandRequest(hand_id=first.hand.id))
    assert await room.hands(id) == []
    await room.cancel(id)


async def test_changes_to_a_player_in_a_hand_are_pending_until_it_ends(room):
    id, players = await room.running(*"abcdefgh", table_size=6, buy_in=100)
    table = await room.dealt(f"{id}-1")
    moved, corrected, expelled = (seat.player_id for seat in table.seats[:3])
    await room.director.MovePlayer(
        desk.MovePlayerRequest(tournament_id=id, player_id=moved, table_id=f"{id}-2")
    )
    await room.director.CorrectStack(
        desk.CorrectStackRequest(tournament_id=id, player_id=corrected, chips=5000)
    )
    reply = await room.director.DisqualifyPlayer(
        desk.DisqualifyPlayerRequest(tournament_id=id, player_id=expelled)
    )
    assert [(e.disqualified, e.state) for e in reply.effect.entries] == [
        (True, pb.ENTRY_STATE_PLAYING)
    ]
    assert (await room.entry(id, moved)).pending_table_id == f"{id}-2"
    assert (await room.entry(id, corrected)).pending_chips == 5000

    watch = room.watch_tournament(id)
    await anext(watch)
    await fold_the_hand(room, id, players, table)
    await until(watch, lambda message: message.progress.players_left == 7)
    assert (await room.entry(id, moved)).table_id == f"{id}-2"
    assert (await room.entry(id, corrected)).stack in (5950, 6000, 6050)
    out = await room.entry(id, expelled)
    assert (out.place, out.prize, out.stack) == (8, 0, 0)
    await room.cancel(id)


async def test_the_next_hand_has_the_level_that_the_director_set(room):
    id, players = await room.running("ann", "bob")
    first = await room.dealt(f"{id}-1")
    steps = [level(150), level(250, ante=25)]
    await room.director.ReplaceSteps(desk.ReplaceStepsRequest(tournament_id=id, steps=steps))
    request = desk.SetClockRequest(tournament_id=id, level=3, time_left=seconds(900))
    clock = (await room.director.SetClock(request)).effect.tournament.progress.clock
    assert (clock.level, clock.time_left.seconds, clock.next.blinds.big_blind) == (3, 900, 380)
    await fold_the_hand(room, id, players, first)
    assert (await room.dealt(first.id, after=first.hand.number)).hand.blinds == clock.blinds
    await room.cancel(id)


async def test_a_preview_of_a_settlement_changes_nothing_and_is_what_then_happens(room):
    id, players = await room.running("ann", "bob", "cat", "dan", buy_in=1000, fee=100)
    table = await room.dealt(f"{id}-1")
    preview = await room.cancel(id, desk.CANCELLATION_SETTLE, validate_only=True)
    assert (await room.progress(id)).state == pb.TOURNAMENT_STATE_RUNNING
    assert (len(await room.lines(id)), len(await room.directives(id))) == (8, 1)
    assert await room.table(table.id) == table

    with players["ann"].seat(id) as seat:
        await anext(seat)
        effect = await room.cancel(id, desk.CANCELLATION_SETTLE, reason="flood")
        assert (await until(seat, milestone(pb.MILESTONE_CANCELLED))).progress.reason == "flood"
    assert effect.entries == preview.entries
    assert [entry.prize for entry in effect.entries] == [1000] * 4
    assert [line.amount for line in effect.ledger_lines] == [100] * 4 + [1000] * 4
    assert sum(line.amount for line in await room.lines(id)) == 0
    await until(room.watch_table(table.id), closed)


def closed(message):
    states = [message.snapshot.table.state, *(e.state_changed for e in message.table.events)]
    return table_pb2.TABLE_STATE_CLOSED in states
