"""An outage costs the players nothing."""

import asyncio
from contextlib import ExitStack, asynccontextmanager

import pytest

from handforhand.client import Client, Unavailable
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import table_pb2
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1.play_service_pb2 import ActRequest
from tests.e2e.cardroom import eventually, has, milestone, prompt_of, seconds, to_act, until

CALL = table_pb2.Action(kind=table_pb2.ACTION_KIND_CALL)
ACTION_SECONDS = 3


@asynccontextmanager
async def killed(fleet, name):
    fleet.processes.kill(name)
    yield
    fleet.restart(name)


@asynccontextmanager
async def frozen(fleet, name):
    with fleet.processes.frozen(name):
        yield


def with_setting(setting, broken, mended):
    @asynccontextmanager
    async def fault(fleet, name):
        fleet.servers.ask(name, "CONFIG", "SET", setting, broken)
        yield
        fleet.servers.ask(name, "CONFIG", "SET", setting, mended)

    return fault


full = with_setting("maxmemory", 1, 0)
read_only = with_setting("min-replicas-to-write", 1, 0)


@pytest.mark.parametrize(
    ("fault", "victim"),
    [(frozen, "gateway-1"), (killed, "table-1"), (killed, "redis"), (full, "redis")],
    ids=["gateway frozen", "table service killed", "redis killed", "redis full"],
)
async def test_an_outage_over_a_deadline_folds_nobody_and_is_not_on_the_clock(
    fleet, room, fault, victim
):
    timing = {"action_time": seconds(ACTION_SECONDS), "time_bank": seconds(0.2)}
    id, players = await room.running("ann", "bob", timing=timing)
    table = await room.dealt(f"{id}-1")
    player = players[to_act(table)]
    prompt, before = await prompt_of(player, id), (await room.progress(id)).clock
    async with fault(fleet, victim):
        await asyncio.sleep(ACTION_SECONDS + 1)  # the length of the outage is the test
    await player.play.Act(ActRequest(turn_id=prompt.turn_id, action=CALL))
    after = await room.table(table.id)
    mine = next(seat for seat in after.seats if seat.player_id == to_act(table))
    assert (mine.bet, mine.away, mine.time_bank.ToMilliseconds()) == (100, False, 200)

    async def clock_is_put_back():
        ends = (await room.progress(id)).clock.end_time
        return ends.ToMilliseconds() - before.end_time.ToMilliseconds() >= ACTION_SECONDS * 1000

    await eventually(clock_is_put_back)
    await room.cancel(id)


@pytest.mark.parametrize(
    ("fault", "reason"), [(full, "STORE_FULL"), (read_only, "STORE_READ_ONLY")]
)
async def test_a_store_that_takes_no_writes_says_so_and_play_goes_on_once_it_does(
    fleet, room, fault, reason
):
    id, players = await room.running("ann", "bob")
    table = await room.dealt(f"{id}-1")
    act = ActRequest(turn_id=(await prompt_of(players[to_act(table)], id)).turn_id, action=CALL)
    token = await room.token(auth.ROLE_PLAYER, to_act(table))
    async with Client(fleet.address, token, patience=0) as impatient, fault(fleet, "redis"):
        with pytest.raises(Unavailable) as refusal:
            await impatient.play.Act(act)
        assert refusal.value.reason == reason
        assert (await room.table(table.id)).seats == table.seats
    await room.play_out(id, players)
    assert (await room.standings(id))[0].stack == 2000


async def test_a_tournament_pauses_when_its_players_drop_together_and_resumes_when_they_return(
    room,
):
    id, players = await room.running(*(f"p{n}" for n in range(12)))
    watch = room.watch_tournament(id)

    async def connect(seats):
        for player in players.values():
            await until(seats.enter_context(player.seat(id)), has("snapshot"))

    with ExitStack() as seats:
        await connect(seats)
        for _ in range(3):  # heads are counted every 5 s, and so are heartbeats sent
            await anext(watch)
    paused = (await until(watch, milestone(pb.MILESTONE_PAUSED))).progress
    assert paused.reason == "12 of the 12 connected players lost their connection"
    with ExitStack() as seats:
        await connect(seats)
        countdown = (await until(watch, milestone(pb.MILESTONE_COUNTDOWN_BEGAN))).progress
        assert countdown.resume_time.seconds < paused.resume_time.seconds
        await until(watch, milestone(pb.MILESTONE_RESUMED))
    assert [(d.by, d.command) for d in await room.directives(id)][1:] == [
        ("server", "pause"),
        ("server", "resume"),
    ]
    await room.cancel(id)
