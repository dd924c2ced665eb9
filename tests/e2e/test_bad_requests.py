"""Malformed and out-of-range requests, to every RPC, in every state of play."""

import asyncio
import os
import random
import tomllib
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import grpc
import pytest

from handforhand.client import (
    InvalidRequest,
    NotAllowedNow,
    NotFound,
    OverLimit,
    Unavailable,
    errors,
)
from handforhand.client.retries import Backoff
from handforhand.gateway.security.permissions import RULES
from handforhand.runtime.redis.keys import JournalKeys
from handforhand.runtime.rpc import methods
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import ledger_service_pb2 as ledger
from handforhand.v1 import play_service_pb2 as play
from handforhand.v1 import table_service_pb2 as tables
from handforhand.v1 import tournament_service_pb2 as lobby
from tests.e2e.cardroom import PATIENCE, level, operator_token, prompt_of, rest, seconds, to_act
from tests.e2e.conftest import SETTINGS, SHAPE
from tests.e2e.mangling import Mangler, leaves
from tests.faults.fleet import fleet_in
from tests.faults.servers import Servers

SCALE = int(os.environ.get("HANDFORHAND_TEST_SCALE", "1"))
CLEAR = {"INVALID_ARGUMENT", "NOT_FOUND", "FAILED_PRECONDITION", "PERMISSION_DENIED"}
PLAYERS = ("ann", "bob", "cat")
FOR_GOOD = {"BarPlayer", "ErasePlayer", "RenamePlayer", "RevokeSubject"}  # so not of those
STEPS = [level(100), rest(3600), level(200)]
TERMS = {"buy_in": 100, "steps": STEPS, "late_registration_levels": 1, "rebuy": {}, "add_on": {}}
TIMING = {"action_time": seconds(600), "hand_pause": seconds(0)}
CASH = {"name": "Cash", "blinds": {"big_blind": 10}, "timing": TIMING}
USUAL = {
    "CreateTournamentRequest.settings": {"name": "Odd", **TERMS},
    "PreviewTournamentRequest.settings": {"name": "Odd", **TERMS},
    "entries": 50,
    "players": [{"player_id": "eve", "display_name": "Eve"}],
    "CreateTableRequest.settings": CASH,
    "RegisterRequest.player_id": "dan",
    "SitDownRequest.player_id": "dan",
    "ProposeDealRequest.kind": 1,
    "role": auth.ROLE_PLAYER,
    "subject": "ann",
    "token_id": "0" * 24,
    "steps": STEPS,
    "level": 1,
    "chips": 500,
    "text": "Shuffle up and deal",
    "cancellation": desk.CANCELLATION_SETTLE,
    "purchase_id": 1,
    "deal_id": 1,
    "action": {"kind": "ACTION_KIND_RAISE", "raise_to": 300},
}
NAMES = {
    "chinese": "李小龍",
    "arabic": "محمد علي",
    "devanagari": "श्री राम",
    "joined": "Zoë 👩\u200d🚀",
    "longest": "𠮷" * 100,
}


@dataclass
class Scene:
    """An event in which nothing happens by itself, but for the clock."""

    event: str
    table: str
    actor: str = "ann"
    turn: str = ""

    def __post_init__(self):
        self.hand = f"{self.table}-1"
        self.turn = self.turn or f"{self.hand}-1"

    def requests(self, method, chance):
        usual = {"tournament_id": self.event, "event_id": self.event, "table_id": self.table}
        usual |= {"hand_id": self.hand, "turn_id": self.turn, "player_id": self.actor, **USUAL}
        known = [self.event, self.event, self.table, self.hand, self.turn, *PLAYERS]
        if method.name in FOR_GOOD:
            usual |= {"player_id": "zed", "subject": "zed"}
            known = [self.event, "zed"]
        mangler = Mangler(chance, usual, known)
        if not method.streams_requests:
            return [mangler.request(method.request)]
        join, act = mangler.request(play.FollowRequest), mangler.request(play.ActRequest)
        good = play.PlayRequest(join={"event_id": self.event})
        odd = [play.PlayRequest(join=join), play.PlayRequest(act=act), play.PlayRequest()]
        return chance.choice([*([one] for one in odd), *([good, one] for one in odd)])


async def registering(room):
    id = await room.create({"approval_time": seconds(600)}, **TERMS)
    await room.enter(id, *PLAYERS)
    for number in 2, 3:
        request = ledger.ApprovePurchaseRequest(event_id=id, purchase_id=number)
        await room.ledger.ApprovePurchase(request)
    return Scene(id, f"{id}-1", "bob")


async def running(room):
    id, _ = await room.running(*PLAYERS, **TERMS)
    return await mid_hand(room, id, f"{id}-1")


async def finished(room):
    id, players = await room.running(*PLAYERS[:2], buy_in=100)
    await room.play_out(id, players)
    return Scene(id, f"{id}-1")


async def standalone(room):
    id = (await room.tables.CreateTable(tables.CreateTableRequest(settings=CASH))).table.id
    for name in PLAYERS:
        await room.tables.SitDown(tables.SitDownRequest(table_id=id, player_id=name, chips=400))
    return await mid_hand(room, id, id)


async def mid_hand(room, event, table):
    actor = to_act(await room.dealt(table))
    return Scene(event, table, actor, (await prompt_of(await room.player(actor), event)).turn_id)


class Trial:
    def __init__(self, room, channel, store, operator, stage):
        self.room, self.channel, self.store, self.stage = room, channel, store, stage
        self.tokens, self.events, self.outcomes = {"": operator}, [], Counter()
        self.scene = self.as_staged = None

    async def reset_if_changed(self):
        if self.scene is None or self.as_staged != await self.heads():
            self.scene = await self.stage(self.room)
            self.as_staged = await self.heads()
            self.events.append(self.scene.event)

    async def refusal_changes(self, method, seed):
        """Whether the request was refused, and yet a journal moved."""
        chance, roles = random.Random(seed), RULES[method.name].roles
        requests = self.scene.requests(method, chance)
        as_player = auth.ROLE_PLAYER in roles and (len(roles) == 1 or chance.random() < 0.3)
        token = await self.token_of(self.scene.actor if as_player else "")
        before = await self.heads()
        backoff = Backoff(PATIENCE)
        while isinstance(refusal := await self.send(method, requests, token), Unavailable):
            await backoff.after(refusal)  # Redis may be failing over
        self.outcomes[refusal.reason if refusal else "OK"] += 1
        if refusal:
            story = f"seed {seed!r}: {refusal.code} {refusal} for {str(requests)[:500]}"
            assert refusal.code.name in CLEAR or refusal.reason == "REQUEST_TOO_LARGE", story
            assert refusal.reason != refusal.code.name and str(refusal), story
        return bool(refusal) and before != await self.heads()

    async def token_of(self, player):
        if player not in self.tokens:
            self.tokens[player] = await self.room.token(auth.ROLE_PLAYER, player)
        return self.tokens[player]

    async def heads(self):
        journals = self.scene.event, self.scene.table
        heads = (JournalKeys(id).head for id in journals)
        return await asyncio.gather(*(self.store.call("HGET", key, "position") for key in heads))

    async def send(self, method, requests, token):
        """The refusal, if any. A stream is read as far as its answer to the last request."""
        start = self.channel.stream_stream(
            method.path, method.request.SerializeToString, method.response.FromString
        )
        call = start(
            iter(requests), metadata=[("authorization", f"Bearer {token}")], timeout=PATIENCE
        )
        try:
            while (reply := await call.read()) is not grpc.aio.EOF:
                if method.name in ("CreateTournament", "CreateTable"):
                    self.events.append(reply.ListFields()[0][1].id)
                if len(requests) > 1 and reply.action_result.HasField("failure"):
                    return errors.from_failure(reply.action_result.failure)
                if method.streams_responses and (
                    len(requests) == 1 or reply.HasField("action_result")
                ):
                    break
        except grpc.aio.AioRpcError as error:
            return errors.from_status(error)
        finally:
            call.cancel()
        return None

    async def clear_up(self):
        for id in self.events:
            with suppress(NotAllowedNow, NotFound):
                if id.startswith("t"):
                    await self.room.cancel(id)
                else:
                    await self.room.tables.CloseTable(tables.CloseTableRequest(table_id=id))


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    """Its own, since some requests that are taken bar or erase a player for good."""
    shape, replicas = SHAPE or Servers, 2 if SHAPE else 1
    with fleet_in(tmp_path_factory.mktemp("fleet"), shape, replicas, **SETTINGS) as fleet:
        yield fleet


@pytest.fixture(autouse=True)
def no_traceback(stack):
    logged = {log: log.stat().st_size for log in stack.log_dir.glob("*.log")}
    yield
    for log, size in logged.items():
        assert "Traceback" not in log.read_bytes()[size:].decode()


@pytest.mark.parametrize("stage", [registering, running, finished, standalone])
@pytest.mark.parametrize("round", range(SCALE))
async def test_a_bad_request_gets_a_clear_error_and_changes_nothing(
    stack, room, store, stage, round
):
    async with grpc.aio.insecure_channel(stack.address) as channel:
        trial = Trial(room, channel, store, operator_token(stack.secret), stage)
        for method in methods.PUBLIC:
            await trial.reset_if_changed()
            for number in range(4 + leaves(method.request.DESCRIPTOR)):
                seed = f"{stage.__name__} {round} {method.name} {number}"
                # What moved may be the clock, or the sequel of an earlier request that was taken.
                # Neither happens again and again in new events.
                for _ in range(4):
                    if not await trial.refusal_changes(method, seed):
                        break
                    await trial.reset_if_changed()
                else:
                    pytest.fail(f"the refused request of seed {seed!r} changes the state")
        await trial.clear_up()
    assert trial.outcomes["OK"] and trial.outcomes["INVALID_FIELD"]


async def test_odd_settings_that_are_taken_can_be_started_and_settled(room):
    taken = 0
    for seed in range(60 * SCALE):
        request = Mangler(random.Random(seed), USUAL, PLAYERS).request(
            lobby.CreateTournamentRequest
        )
        request.ClearField("request_id")
        with suppress(InvalidRequest, NotFound, OverLimit):
            id = (await room.tournaments.CreateTournament(request)).tournament.id
            taken += 1
            with suppress(NotAllowedNow):
                for name in PLAYERS:
                    entering = lobby.RegisterRequest(tournament_id=id, player_id=name)
                    await room.tournaments.Register(entering)
                await room.start(id)
            await room.tournaments.GetPrizes(lobby.GetPrizesRequest(tournament_id=id))
            with suppress(NotAllowedNow):
                await room.cancel(id, desk.CANCELLATION_SETTLE)
            with suppress(NotAllowedNow):
                await room.cancel(id)
            assert sum(line.amount for line in await room.lines(id)) == 0, seed
    assert 0 < taken < 60 * SCALE


@pytest.mark.parametrize("name", NAMES.values(), ids=NAMES)
async def test_names_in_any_script_work(room, name):
    id, players = await room.running(name, "bob", name=name)
    await room.play_out(id, players)
    assert (await room.tournament(id)).settings.name == name
    assert (await room.entry(id, name)).display_name == name
    mine = await room.tournaments.ListTournaments(lobby.ListTournamentsRequest(entered_by=name))
    assert id in [tournament.id for tournament in mine.tournaments]
    (hand, *_) = await room.hands(id, tables.HISTORY_FORMAT_PHH)
    assert name in tomllib.loads(hand.phh)["players"]
