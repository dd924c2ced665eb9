"""What the end-to-end tests do again and again, through the SDK."""

import asyncio
from contextlib import aclosing, contextmanager, suppress
from datetime import timedelta

import pytest

from handforhand.client import Client, NotFound, ServerError, bots
from handforhand.gateway.security.tokens import Grant, Signer
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import ledger_service_pb2 as ledger
from handforhand.v1 import table_service_pb2 as tables
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.monitor_service_pb2 import GetAttentionRequest
from tests.faults.processes import pauses

PATIENCE = 60  # seconds, for what takes a moment on an idle machine


def seconds(count):
    return timedelta(seconds=count)


def level(big_blind, length=3600, ante=0):
    return {"blinds": {"big_blind": big_blind, "ante": ante}, "duration": seconds(length)}


def no_small_blind(big_blind):
    """So folding moves no chips, and no duel leaves a crumb of a stack to be blinded out."""
    return level(big_blind) | {"blinds": {"small_blind": 0, "big_blind": big_blind}}


def rest(length):
    return {"is_break": True, "duration": seconds(length)}


def operator_token(secret):
    return Signer(secret).sign(Grant.new(auth.ROLE_OPERATOR, "tests"))


def shove(spot):
    return spot.all_in()


@contextmanager
def refused(reason):
    with pytest.raises(ServerError) as caught:
        yield caught
    assert caught.value.reason == reason, caught.value


async def eventually(look):
    """The first true answer of an async function."""
    pause = pauses()
    async with asyncio.timeout(PATIENCE):
        while not (answer := await look()):  # noqa: ASYNC110
            await asyncio.sleep(next(pause))
    return answer


async def until(stream, wanted, seconds=PATIENCE):
    """The stream's next message that is wanted."""
    async with asyncio.timeout(seconds):
        async for message in stream:
            if wanted(message):
                return message
    raise AssertionError("the stream ended first")


def has(field):
    return lambda message: message.HasField(field)


def table_event(kind):
    return lambda message: any(event.HasField(kind) for event in message.table.events)


def milestone(which):
    return lambda message: any(event.milestone == which for event in message.tournament.events)


class Cardroom(Client):
    """The operator."""

    async def token(self, role, subject="", **more):
        request = auth.CreateTokenRequest(role=role, subject=subject, **more)
        return (await self.auth.CreateToken(request)).token

    async def acting_as(self, role, subject="", **more):
        return self.with_token(await self.token(role, subject, **more))

    async def player(self, name):
        return await self.acting_as(auth.ROLE_PLAYER, name)

    async def create(self, timing=None, **settings):
        usual = {"name": "Test", "starting_stack": 1000, "steps": [level(100)]}
        timing = {"hand_pause": seconds(0), "action_time": seconds(600)} | (timing or {})
        request = lobby.CreateTournamentRequest(settings=usual | settings | {"timing": timing})
        return (await self.tournaments.CreateTournament(request)).tournament.id

    async def enter(self, id, *names):
        players = {name: await self.player(name) for name in names}
        for player in players.values():
            await player.tournaments.Register(lobby.RegisterRequest(tournament_id=id))
        return players

    async def enter_roster(self, id, names):
        """`names` are by player id."""
        players = [{"player_id": player, "display_name": name} for player, name in names.items()]
        outcomes = []
        for start in range(0, len(players), 100):
            some = players[start : start + 100]
            request = lobby.RegisterPlayersRequest(tournament_id=id, players=some)
            outcomes += (await self.tournaments.RegisterPlayers(request)).registrations
        return outcomes

    async def concerns(self, event_id):
        seen = await self.monitor.GetAttention(GetAttentionRequest())
        return [concern for concern in seen.concerns if concern.event_id == event_id]

    async def start(self, id):
        await self.director.StartTournament(desk.StartTournamentRequest(tournament_id=id))

    async def running(self, *names, **settings):
        id = await self.create(**settings)
        players = await self.enter(id, *names)
        await self.start(id)
        return id, players

    async def play_out(self, id, players, bot=shove):
        async with asyncio.timeout(3 * PATIENCE):
            await asyncio.gather(*(bots.play(player, id, bot) for player in players.values()))

    async def cancel(self, id, how=desk.CANCELLATION_REFUND, **more):
        request = desk.CancelTournamentRequest(tournament_id=id, cancellation=how, **more)
        return (await self.director.CancelTournament(request)).effect

    async def tournament(self, id):
        request = lobby.GetTournamentRequest(tournament_id=id)
        return (await self.tournaments.GetTournament(request)).tournament

    async def progress(self, id):
        return (await self.tournament(id)).progress

    async def entry(self, id, player):
        request = lobby.GetEntryRequest(tournament_id=id, player_id=player)
        return (await self.tournaments.GetEntry(request)).entry

    async def table(self, id):
        return (await self.tables.GetTable(tables.GetTableRequest(table_id=id))).table

    async def dealt(self, table_id, after=0):
        """The table, once someone is to act in a hand with a higher number than `after`."""

        async def look():
            with suppress(NotFound):  # a stage opens its tables a moment after the last one ends
                table = await self.table(table_id)
                return table.hand.HasField("turn") and table.hand.number > after and table

        return await eventually(look)

    async def standings(self, id):
        request = lobby.ListStandingsRequest(tournament_id=id, page_size=7)
        pages = self.pages(self.tournaments.ListStandings, request)
        return [entry async for page in pages for entry in page.entries]

    async def lines(self, id):
        request = ledger.ListLedgerLinesRequest(event_id=id, page_size=7)
        pages = self.pages(self.ledger.ListLedgerLines, request)
        return [line async for page in pages for line in page.lines]

    async def directives(self, id):
        request = ledger.ListDirectivesRequest(event_id=id)
        pages = self.pages(self.ledger.ListDirectives, request)
        return [directive async for page in pages for directive in page.directives]

    async def hands(self, id, format=tables.HISTORY_FORMAT_EVENTS):
        request = tables.ListHandsRequest(event_id=id, format=format, page_size=25)
        pages = self.pages(self.tables.ListHands, request)
        return [hand async for page in pages for hand in page.hands]


def to_act(table):
    return next(seat.player_id for seat in table.seats if seat.seat == table.hand.turn.seat)


async def prompt_of(player, id):
    with player.seat(id) as seat:
        return (await until(seat, has("prompt"))).prompt


async def feed_from(client, cursor=""):
    """The feed's items so far, and the cursor after them."""
    items = []
    async with asyncio.timeout(PATIENCE), aclosing(client.watch_feed(cursor)) as feed:
        async for message in feed:
            items += message.items
            if message.caught_up:
                return items, message.cursor
    raise AssertionError("the feed ended")
