"""Acting, running out of time, and the blind clock."""

from handforhand.client.bots import Spot
from handforhand.engine.rules import Blinds
from handforhand.engine.structure import Level, step_at
from handforhand.v1 import play_service_pb2 as play
from handforhand.v1 import table_pb2 as pb
from handforhand.v1 import tournament_pb2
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

FOLD = pb.Action(kind=pb.ACTION_KIND_FOLD)


async def test_a_prompt_says_what_is_legal_and_only_that_is_taken(room):
    id, players = await room.running("ann", "bob", "cat")
    table = await room.dealt(f"{id}-1")
    first = players.pop(to_act(table))
    prompt = await prompt_of(first, id)
    assert (prompt.to_call, prompt.raise_to.min, prompt.raise_to.max) == (100, 200, 1000)
    assert prompt.legal_actions == [pb.ACTION_KIND_FOLD, pb.ACTION_KIND_CALL, pb.ACTION_KIND_RAISE]

    def act(player, **action):
        return player.play.Act(play.ActRequest(turn_id=prompt.turn_id, action=action))

    with refused("OUT_OF_TURN"):
        await act(players.popitem()[1], kind=pb.ACTION_KIND_FOLD)
    with refused("CANNOT_CHECK"):
        await act(first, kind=pb.ACTION_KIND_CHECK)
    with refused("RAISE_TOO_SMALL") as caught:
        await act(first, kind=pb.ACTION_KIND_RAISE, raise_to=199)
    assert caught.value.metadata == {"least": "200"}
    with refused("INVALID_FIELD"):
        await act(first)
    assert await room.table(table.id) == table

    for _ in "once", "and again":
        await act(first, kind=pb.ACTION_KIND_RAISE, raise_to=300)
        assert (await room.table(table.id)).hand.pot == 450
    with refused("STALE_TURN"):
        await act(first, kind=pb.ACTION_KIND_FOLD)
    await room.cancel(id)


async def test_a_refusal_on_the_two_way_stream_leaves_it_open(room):
    id, players = await room.running("ann", "bob")
    with players[to_act(await room.dealt(f"{id}-1"))].seat(id) as seat:
        prompt = (await until(seat, has("prompt"))).prompt
        with refused("RAISE_TOO_LARGE"):
            await seat.act(prompt, pb.Action(kind=pb.ACTION_KIND_RAISE, raise_to=1001))
        await seat.act(prompt, FOLD)
        await until(seat, table_event("hand_ended"))
        assert seat.view.seat(seat.view.own_seat).stack == 950
    await room.cancel(id)


async def test_running_out_of_time_folds_and_sits_out_until_the_player_comes_back(room):
    timing = {"action_time": seconds(1), "time_bank": seconds(1), "hand_pause": seconds(0.05)}
    id = await room.create(timing=timing, starting_stack=1_000_000)
    players = await room.enter(id, "idle", "keen")
    with players["idle"].seat(id) as idle, players["keen"].seat(id) as keen:
        await anext(idle), await anext(keen)
        await room.start(id)

        async def keen_plays_until(wanted):
            async for message in keen:
                if message.HasField("prompt"):
                    await keen.act(
                        message.prompt, Spot(keen.view.table, message.prompt).raise_to(0)
                    )
                if wanted(message):
                    return message
            raise AssertionError("the stream ended first")

        timed_out = await keen_plays_until(table_event("presence_changed"))
        prompt = (await until(idle, has("prompt"))).prompt
        bank, presence, acted = timed_out.table.events[:3]
        assert (
            prompt.deadline.ToMilliseconds() - prompt.time_bank_start_time.ToMilliseconds() == 1000
        )
        assert timed_out.table.time.ToMilliseconds() >= prompt.deadline.ToMilliseconds()
        assert bank.time_bank_used.time_bank.ToMilliseconds() == 0
        assert presence.presence_changed.timed_out and acted.acted.decision == pb.DECISION_FOLD

        await keen_plays_until(table_event("hand_started"))
        assert (await room.entry(id, "idle")).away
        await players["idle"].play.SitIn(play.SitInRequest(event_id=id))
        mine = (await room.entry(id, "idle")).seat
        await keen_plays_until(lambda m: any(e.turn_started.seat == mine for e in m.table.events))
    await room.cancel(id)


async def test_sitting_out_on_ones_turn_folds_at_once(room):
    id, players = await room.running("ann", "bob", "cat")
    table = await room.dealt(f"{id}-1")
    watch = room.watch_table(table.id)
    await anext(watch)
    await players[to_act(table)].play.SitOut(play.SitOutRequest(event_id=id))
    events = (await until(watch, table_event("acted"))).table.events
    assert events[0].presence_changed == pb.PresenceChanged(seat=table.hand.turn.seat, away=True)
    assert (events[1].acted.seat, events[1].acted.decision) == (
        table.hand.turn.seat,
        pb.DECISION_FOLD,
    )
    await room.cancel(id)


async def test_the_blinds_rise_by_themselves_and_end_an_event_that_everyone_has_left(room):
    id = await room.create(steps=[level(10, 0.2), level(20, 0.2)], table_size=2)
    players = await room.enter(id, "ann", "bob", "cat")
    for player in players.values():
        await player.play.SitOut(play.SitOutRequest(event_id=id))
    watch = room.watch_tournament(id)
    await anext(watch)
    await room.start(id)
    await until(watch, milestone(tournament_pb2.MILESTONE_FINISHED))
    dealt = [hand.events[0].hand_started.hand for hand in await room.hands(id)]
    by_level = {hand.level: hand.blinds.big_blind for hand in dealt}
    steps = [Level(Blinds(5, 10), 200), Level(Blinds(10, 20), 200)]
    assert max(by_level) > 2
    assert by_level == {n: step_at(steps, n - 1).blinds.big for n in by_level}
