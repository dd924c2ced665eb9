"""What must hold in every flight, though a process dies or a rival's call comes in between."""

import asyncio

import pytest

from handforhand.gateway.routing import Router
from handforhand.tournament.stages import Stages
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.ledger_service_pb2 import ListDirectivesRequest
from handforhand.v1.review_service_pb2 import StartReviewRequest
from handforhand.views.stages import all_ids
from tests.faults.simulation.clients import Refused
from tests.faults.simulation.staged import Staged, played

FLIGHTS = [*({"name": name, "end_level": 1} for name in "AB"), {"name": "Day 2"}]


def entry(flight, player):
    return lobby.RegisterRequest(tournament_id=flight, player_id=player)


def test_a_disqualification_reaches_the_other_flight_though_its_process_dies(monkeypatch):
    async def die(stages, id):
        asyncio.get_running_loop().kill()
        await asyncio.Event().wait()

    async def story(world):
        event = await Staged(world).create(stages=FLIGHTS)
        (a, b, _), call = all_ids(event.id, 3), event.director.call
        for flight, player in (a, "ann"), (a, "bob"), (a, "cy"), (b, "ann"):
            await call(entry(flight, player))
        await call(desk.StartTournamentRequest(tournament_id=a))
        monkeypatch.setattr(Stages, "_spread_bans", die)
        request = desk.DisqualifyPlayerRequest(tournament_id=a, player_id="ann")
        event.spawn(call(request))
        await asyncio.sleep(3)
        monkeypatch.undo()
        for name in "tournament-1", "tournament-2":
            world.start(name)
        await asyncio.sleep(10)
        assert not (await call(lobby.ListStandingsRequest(tournament_id=b))).entries
        with pytest.raises(Refused, match="disqualified"):
            await call(entry(b, "ann"))

    played(story)


@pytest.mark.parametrize("calls_before", range(9))
def test_nobody_both_reviews_and_enters_however_the_two_are_timed(monkeypatch, calls_before):
    async def story(world):
        event = await Staged(world).create(stages=FLIGHTS)
        (a, b, _), reviewer = all_ids(event.id, 3), event.reviewer
        calls, ask, entered = [], Router.ask_keeper, []

        async def with_an_entry_between(router, id, request, grant):
            if grant.subject == reviewer.name:
                if len(calls) == calls_before:
                    entered.append(await event.director.attempt(entry(b, reviewer.name)))
                calls.append(request)
            return await ask(router, id, request, grant)

        monkeypatch.setattr(Router, "ask_keeper", with_an_entry_between)
        started = await reviewer.attempt(StartReviewRequest(event_id=a, reason="A complaint"))
        listed = await event.director.call(ListDirectivesRequest(event_id=a))
        assert bool(started) == bool(listed.directives) != bool(entered[0])

    played(story)
