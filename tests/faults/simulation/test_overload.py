"""A server whose processes run only now and then, as on a machine with too much to do."""

import asyncio
from contextlib import contextmanager
from random import Random

import pytest

from handforhand.engine.refusals import NotNow
from handforhand.engine.tournament import hands
from handforhand.gateway.security.overload import SPECTATORS_WAIT_SECONDS
from handforhand.gateway.security.tokens import Grant
from handforhand.internal.v1.internal_pb2 import GetSnapshotRequest
from handforhand.internal.v1.relay_pb2 import Answer, Call
from handforhand.runtime.process.lateness import ServerBusy
from handforhand.runtime.rpc import methods, relay
from handforhand.runtime.rpc.failures import failure_of
from handforhand.v1 import play_service_pb2 as play
from handforhand.v1 import table_pb2 as pb
from handforhand.v1 import table_service_pb2 as tables
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.auth_service_pb2 import ROLE_DIRECTOR, ROLE_OBSERVER, ROLE_OPERATOR, ROLE_PLAYER
from handforhand.v1.director_service_pb2 import StartTournamentRequest
from handforhand.v1.failure_pb2 import Failure
from handforhand.v1.invitation_service_pb2 import OpenInvitationRequest
from handforhand.v1.ledger_service_pb2 import ListDirectivesRequest
from handforhand.v1.player_service_pb2 import RenamePlayerRequest
from tests.faults.simulation.clients import Client, Line
from tests.faults.simulation.events import seconds
from tests.faults.simulation.staged import Extra, Staged, played

CALL = pb.Action(kind=pb.ACTION_KIND_CALL)


def machines(world, service):
    return [each.machine for each in world.processes.values() if each.service == service]


async def stall(world, service, length):
    for machine in machines(world, service):
        machine.freeze()
    try:
        await asyncio.sleep(length)
    finally:
        for machine in machines(world, service):
            machine.thaw()


@contextmanager
def slowed(world, service, stalls_for):
    async def keep_stalling():
        while True:
            await stall(world, service, stalls_for)
            await asyncio.sleep(1e-4)

    task = asyncio.create_task(keep_stalling())
    try:
        yield
    finally:
        task.cancel()


async def refusal(client, request):
    """Of one try, if there is one."""
    line = Line(client, request)
    first = await line.read()
    line.hang_up()
    return first if isinstance(first, Failure) else None


async def let_in(client, request):
    """By every gateway's door."""
    method = methods.taking(type(request))
    gateways = [each for each in client.world.processes.values() if each.service == "gateway"]

    async def knock(gateway):
        try:
            await client._let_in(gateway, method)
        except ServerBusy:
            return False
        return True

    return all([await client.world.exchange(g, "request", method.name, knock) for g in gateways])


@pytest.mark.parametrize("service", ["gateway", "table", "tournament", "worker"])
def test_whichever_service_is_behind_only_spectators_and_new_entries_wait(service):
    async def story(world):
        event = await (await Staged(world).create()).start(3)
        watch, entry = tables.WatchTableRequest(table_id=f"{event.id}-1"), lobby.RegisterRequest()
        fan, newcomer = Client(world, ROLE_OBSERVER, "fan"), Client(world, ROLE_PLAYER, "new")
        director = Client(world, ROLE_DIRECTOR, "floor")
        early, staffs = Line(fan, watch), Line(director, watch)
        with slowed(world, service, 0.45):
            while not isinstance(ending := await early.read(), Failure):
                assert ending
            assert ending.reason == "SERVER_BUSY"
            least, most = (1000 * each for each in SPECTATORS_WAIT_SECONDS)
            assert least <= int(ending.metadata["retry_after_ms"]) <= most
            await asyncio.sleep(5)
            assert (await refusal(fan, watch)).reason == "SERVER_BUSY"
            assert not await let_in(newcomer, watch)
            assert not await let_in(newcomer, entry)
            assert not await let_in(newcomer, tables.SitDownRequest())
            assert not await let_in(fan, lobby.ListStandingsRequest())
            assert await let_in(fan, OpenInvitationRequest())
            assert await let_in(director, entry)
            assert not await refusal(director, watch)
            assert not await refusal(event.players["p0"], play.FollowRequest(event_id=event.id))
        await asyncio.sleep(10)
        assert await let_in(newcomer, entry)
        assert not await refusal(fan, watch)
        for _ in range(staffs._messages.qsize()):
            assert (await staffs.read()).cursor

    played(story)


@pytest.mark.parametrize("service", ["gateway", "table"])
def test_neither_a_long_stall_nor_a_busy_spell_turns_anybody_away(service):
    async def story(world):
        await (await Staged(world).create()).start(3)
        newcomer = Client(world, ROLE_PLAYER, "new")
        await stall(world, service, 20)
        with slowed(world, service, 0.15):
            for _ in range(15):
                assert await let_in(newcomer, lobby.RegisterRequest())
                await asyncio.sleep(1)

    played(story)


def test_spectators_are_let_back_a_few_at_a_time():
    async def story(world):
        event = await (await Staged(world).create()).start(3)
        watch = tables.WatchTableRequest(table_id=f"{event.id}-1")
        with slowed(world, "table", 0.45):
            await asyncio.sleep(15)
            assert not await let_in(Client(world, ROLE_OBSERVER, "first"), watch)

        async def admitted():
            fans = (Client(world, ROLE_OBSERVER, f"fan {number}") for number in range(200))
            return (await asyncio.gather(*(refusal(fan, watch) for fan in fans))).count(None)

        await asyncio.sleep(8)
        assert 0 < await admitted() < 150
        await asyncio.sleep(SPECTATORS_WAIT_SECONDS[1] + 2)
        assert await admitted() == 200

    played(story)


def test_the_longer_it_is_behind_the_longer_it_asks_them_to_wait():
    async def story(world):
        event = await (await Staged(world).create()).start(3)
        watch = tables.WatchTableRequest(table_id=f"{event.id}-1")
        fan, (least, most) = Client(world, ROLE_OBSERVER, "fan"), SPECTATORS_WAIT_SECONDS

        async def waits_after(seconds_behind):
            with slowed(world, "table", 0.45):
                await asyncio.sleep(seconds_behind)
                refusals = [await refusal(fan, watch) for _ in range(10)]
            return [int(each.metadata["retry_after_ms"]) / 1000 for each in refusals]

        assert all(2 * least <= wait <= 2 * most for wait in await waits_after(40))
        await asyncio.sleep(60)
        assert least <= min(await waits_after(10)) < 2 * least

    played(story)


def test_on_a_slow_gateway_a_crowds_lookups_wait_their_turn_and_actions_and_staff_do_not():
    async def story(world):
        await (await Staged(world).create()).start(3)
        player, order = Grant.new(ROLE_PLAYER, "ann"), []

        async def knock(gateway):
            async def admit(method, grant):
                await gateway.door.overload.admit(method, grant)
                order.append(method)

            gateway.streams._channels.pace.note(due=0, now=asyncio.get_running_loop().time() + 1)
            await asyncio.gather(
                *(admit("ListTables", player) for _ in range(10)),
                admit("Act", player),
                admit("GetTournament", Grant.new(ROLE_DIRECTOR, "floor")),
            )

        await world.exchange(world.any_of("gateway"), "call", "", knock)
        assert order == ["Act", "GetTournament", *10 * ["ListTables"]]

    played(story)


@pytest.mark.parametrize(
    ("is_behind", "silence", "is_outage"), [(False, 3, True), (True, 3, False), (True, 7, True)]
)
def test_a_gateway_that_is_behind_may_be_silent_for_longer(is_behind, silence, is_outage):
    async def story(world):
        await (await Staged(world).create()).start(3)

        async def halted_until(node):
            return node.replicas.halted_until()

        worker = world.any_of("worker")
        with slowed(world, "gateway", 0.2 if is_behind else 0.01):
            await asyncio.sleep(20)
        before = await world.exchange(worker, "call", "", halted_until)
        await stall(world, "gateway", silence)
        assert (await world.exchange(worker, "call", "", halted_until) > before) == is_outage

    played(story)


@pytest.mark.parametrize("stalls_for", [1.5, 3])
def test_a_gateway_that_is_behind_does_not_pass_for_players_who_have_dropped(stalls_for):
    async def story(world):
        event = await (await Staged(world).create(timing={"action_time": seconds(120)})).start(12)
        await asyncio.sleep(15)
        with slowed(world, "gateway", 0.2):
            await asyncio.sleep(20)
        with slowed(world, "gateway", stalls_for):
            await asyncio.sleep(60)
        asked = ListDirectivesRequest(event_id=event.id)
        done = [each.command for each in (await event.director.call(asked)).directives]
        assert done == ["start"]

    played(story)


def test_a_turn_starts_over_if_the_server_was_later_than_can_be_allowed_for():
    async def story(world):
        timing = {"action_time": seconds(5), "time_bank": seconds(0)}
        event = await (await Staged(world).create(timing=timing)).start(3)
        turn = (await event.table(1)).hand.turn

        async def prompt_late(gateway):
            gateway.door.overload._node.replicas.lateness.note_delay(12)

        await asyncio.sleep(1)
        await world.exchange(world.any_of("gateway"), "call", "", prompt_late)
        await asyncio.sleep(15)
        table = await event.table(1)
        assert not any(seat.away for seat in table.seats)
        assert table.hand.turn.seat == turn.seat
        assert table.hand.turn.deadline.seconds > turn.deadline.seconds

    played(story)


@pytest.mark.parametrize("bank", [0, 10])
@pytest.mark.parametrize("service", ["gateway", "table"])
def test_an_action_that_was_sent_in_time_costs_nothing_however_it_is_held_up(service, bank):
    async def story(world):
        timing = {"action_time": seconds(8), "time_bank": seconds(bank)}
        event = await (await Staged(world).create(timing=timing)).start(3)
        before = await event.table(1)
        turn = before.hand.turn
        player = next(event.players[s.player_id] for s in before.seats if s.seat == turn.seat)
        left = turn.time_bank_start_time.ToMilliseconds() / 1000 - world.store.time()
        await asyncio.sleep(left - 0.05)
        stalling = asyncio.create_task(stall(world, service, 0.9))
        await player.call(play.ActRequest(turn_id=player._turn, action=CALL))
        await stalling
        after = next(seat for seat in (await event.table(1)).seats if seat.seat == turn.seat)
        assert (after.bet, after.away, after.time_bank.seconds) == (50, False, bank)

    played(story)


async def out_of_chips(world, monkeypatch):
    """An event, its player who may rebuy, and when that offer ends."""
    monkeypatch.setattr(Extra, "_decide_on_a_rebuy", lambda _: asyncio.sleep(0))
    timing = {"action_time": seconds(120)}
    event = await (await Staged(world).create(timing=timing, rebuy={"level": 1})).start(3)
    all_in = pb.Action(kind=pb.ACTION_KIND_RAISE, raise_to=1000)
    for action in all_in, CALL, pb.Action(kind=pb.ACTION_KIND_FOLD):
        table = await event.table(1)
        (name,) = (seat.player_id for seat in table.seats if seat.seat == table.hand.turn.seat)
        player = event.players[name]
        await player.call(play.ActRequest(turn_id=player._turn, action=action))
        await asyncio.sleep(1)
    standings = await event.director.call(lobby.ListStandingsRequest(tournament_id=event.id))
    loser = standings.entries[-1]
    return event, event.players[loser.player_id], loser.rebuy_deadline.ToMilliseconds() / 1000


@pytest.mark.parametrize(
    ("service", "stalls_for", "was_behind"),
    [
        ("gateway", 0.9, False),
        ("gateway", 4, True),
        ("tournament", 0.9, False),
        ("tournament", 4, True),
    ],
)
def test_a_rebuy_that_was_sent_in_time_counts_however_it_is_held_up(
    monkeypatch, service, stalls_for, was_behind
):
    async def story(world):
        event, player, deadline = await out_of_chips(world, monkeypatch)
        with slowed(world, service, 0.3 if was_behind else 0.001):
            await asyncio.sleep(deadline - world.store.time() - 1)
        await asyncio.sleep(deadline - world.store.time() - 0.05)
        stalling = asyncio.create_task(stall(world, service, stalls_for))
        bought = await player.call(lobby.BuyRebuyRequest(tournament_id=event.id))
        await stalling
        assert (bought.entry.stack, bought.entry.place) == (1000, 0)

    played(story)


def test_an_offer_to_rebuy_lapses_though_the_server_stays_behind(monkeypatch):
    async def story(world):
        event, player, deadline = await out_of_chips(world, monkeypatch)
        with slowed(world, "gateway", 0.3):
            await asyncio.sleep(deadline - world.store.time() + 9)
            assert (await player.call(lobby.GetEntryRequest(tournament_id=event.id))).entry.place

    played(story)


@pytest.mark.parametrize(("after", "is_out"), [(15, False), (32, True)])
def test_an_offer_to_rebuy_waits_a_while_for_a_player_whose_gateway_was_lost(
    monkeypatch, after, is_out
):
    async def story(world):
        event, player, deadline = await out_of_chips(world, monkeypatch)
        await asyncio.sleep(deadline - world.store.time() - 5)
        world.processes["gateway-1"].machine.kill()
        await asyncio.sleep(5 + after)
        entry = (await player.call(lobby.GetEntryRequest(tournament_id=event.id))).entry
        assert bool(entry.place) == is_out

    played(story)


def test_a_late_prompt_puts_off_the_time_out_by_about_as_long():
    async def story(world):
        timing = {"action_time": seconds(8), "time_bank": seconds(0)}
        event = await (await Staged(world).create(timing=timing)).start(3)
        turn = (await event.table(1)).hand.turn
        await stall(world, "gateway", 0.7)
        await asyncio.sleep(turn.deadline.ToMilliseconds() / 1000 - world.store.time() + 0.7)
        assert (await event.table(1)).hand.turn == turn
        await asyncio.sleep(1.3)
        assert next(s for s in (await event.table(1)).seats if s.seat == turn.seat).away

    played(story)


def test_an_alarm_that_waited_for_one_turn_does_not_end_the_next():
    async def story(world):
        timing = {"action_time": seconds(5), "time_bank": seconds(0)}
        event = await (await Staged(world).create(timing=timing)).start(3)

        async def keep_late(gateway):
            while True:
                gateway.door.overload._node.replicas.lateness.note_delay(3)
                await asyncio.sleep(0.2)

        (late := world.any_of("gateway")).machine.spawn(keep_late(late.serving))
        await asyncio.sleep(0.5)  # the first hand is due just as `start` returns
        for overdue_by in 0.9, 2:
            table = await event.table(1)
            turn = table.hand.turn
            player = next(event.players[s.player_id] for s in table.seats if s.seat == turn.seat)
            deadline = turn.deadline.ToMilliseconds() / 1000
            await asyncio.sleep(deadline - world.store.time() + overdue_by)
            await player.call(play.ActRequest(turn_id=player._turn, action=CALL))
        assert not any(seat.away for seat in (await event.table(1)).seats)

    played(story)


def test_a_service_takes_on_only_so_many_calls_at_once(monkeypatch):
    async def story(world):
        event = await (await Staged(world).create()).start(3)
        monkeypatch.setattr(relay, "MOST_UNDER_WAY", 5)
        request = GetSnapshotRequest(journal=event.id)
        call = Call(method="GetSnapshot", request=request.SerializeToString())

        async def flood(answerer):
            answers = []
            await asyncio.gather(*(answerer.answer(call, answers.append) for _ in range(8)))
            return [answer.failure.reason for answer in answers]

        for _ in range(2):
            reasons = await world.exchange(world.any_of("tournament"), "call", "", flood)
            assert reasons == 3 * ["SERVER_BUSY"] + 5 * [""]

    played(story)


def test_what_a_busy_service_has_turned_away_from_another_is_asked_again(monkeypatch):
    answer = relay.Answerer.answer

    async def too_busy_for_profiles(answerer, call, send):
        if call.method != "HeedProfile":
            return await answer(answerer, call, send)
        return send(Answer(serial=call.serial, failure=failure_of(ServerBusy(Random(1)))))

    async def story(world):
        event = await Staged(world).create()
        await event.director.call(lobby.RegisterRequest(tournament_id=event.id, player_id="ann"))
        monkeypatch.setattr(relay.Answerer, "answer", too_busy_for_profiles)
        operator = Client(world, ROLE_OPERATOR, "operator")
        await operator.call(RenamePlayerRequest(player_id="ann", display_name="Anne"))
        await asyncio.sleep(5)
        monkeypatch.undo()
        await asyncio.sleep(30)
        asked = lobby.GetEntryRequest(tournament_id=event.id, player_id="ann")
        assert (await operator.call(asked)).entry.display_name == "Anne"

    played(story)


def test_alarms_that_keep_failing_do_not_pass_for_a_server_that_is_behind(monkeypatch):
    def refuse(*_):
        raise NotNow("as if the event were damaged")

    async def story(world):
        monkeypatch.setattr(hands, "deal", refuse)
        for number in range(40):
            event = await Staged(world, f"t{number}").create()
            on, call = {"tournament_id": event.id}, event.director.call
            for player in "ann", "bob":
                await call(lobby.RegisterRequest(**on, player_id=player))
            await call(StartTournamentRequest(**on))
        await asyncio.sleep(15)
        assert await let_in(Client(world, ROLE_PLAYER, "cy"), lobby.RegisterRequest())

    played(story)
