"""Who has played where, and for how much.

An event that is live answers for itself, and the database's rows for the rest. The live store is
read first, so an event that moves meanwhile is in both.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Final, TypeVar

from handforhand.engine.ledger import THE_HOUSE
from handforhand.engine.units import Millis, Money, PlayerId
from handforhand.gateway.routing import Router
from handforhand.gateway.security.tokens import Grant
from handforhand.internal.v1.profiles_pb2 import FindEntrantsRequest, FindResultRequest
from handforhand.kinds.table import TABLES
from handforhand.kinds.tournament import TOURNAMENTS
from handforhand.runtime.journal import directories
from handforhand.runtime.journal.collections import LEDGER
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.failures import Relayed, is_missing
from handforhand.store.v1.books_pb2 import DatedLine
from handforhand.v1 import player_service_pb2 as pb
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER
from handforhand.views import ids, players, stages, wire

T = TypeVar("T")

_EVENTS_AT_ONCE: Final = 20
_LINES_AT_ONCE: Final = 500
_UNREADABLE: Final = ("JOURNAL_DAMAGED", "NEWER_FORMAT")


@dataclass(frozen=True)
class Careers:
    router: Router
    only: Sequence[str] = ()  # the events to which the caller's token is limited

    async def results(self, player: PlayerId) -> list[pb.PlayerResult]:
        """In the order of `sort_key`."""
        found = [*await self._in_tournaments(player), *await self._at_tables(player)]
        return sorted(found, key=sort_key, reverse=True)

    async def players(self, after: PlayerId, most: int) -> dict[PlayerId, str]:
        """At least the first by id, each with their name in their latest tournament if any."""
        node = self.router.node

        async def entrants(id: str) -> dict[PlayerId, str]:
            request = FindEntrantsRequest(tournament_id=id, after=after, most=most)
            found = await node.peers.call("tournament", id, request)
            return {each.player_id: each.display_name for each in found.players}

        async def guests(id: str) -> dict[PlayerId, str]:
            return {each.line.player: "" for each in await live_lines(node, id)}

        at_tables = await of_each(await self._live(TABLES.directory, ids.is_table), guests)
        tournaments = await self._live(TOURNAMENTS.directory, ids.is_tournament)
        entered = await of_each(reversed(tournaments), entrants)
        kept = {}
        if await node.database.is_in_use():
            kept = await node.database.ask(lambda sql: sql.players(after, most, *self.only[:1]))
        found = {
            player: name
            for some in (*at_tables.values(), kept, *entered.values())
            for player, name in some.items()
        }
        return {id: name for id, name in found.items() if id > after and id != THE_HOUSE}

    async def _in_tournaments(self, player: PlayerId) -> Iterable[pb.PlayerResult]:
        node = self.router.node

        async def ask(id: str) -> pb.PlayerResult:
            request = FindResultRequest(tournament_id=id, player_id=player)
            result: pb.PlayerResult = (await node.peers.call("tournament", id, request)).result
            return result

        entered = await self._live(directories.entered_by(player), ids.is_tournament)
        entries = defaultdict(list)
        if not self.only and await node.database.is_in_use():
            for row in await node.database.ask(lambda sql: sql.placings(player)):
                entries[row.event_id].append(_of_placing(row))
        # One that is listed again may have been amended since it moved.
        listed = await self._live(TOURNAMENTS.directory, ids.is_tournament) if entries else []
        entered += (id for id in listed if id in entries and id not in entered)
        live = {id: each for id, each in (await of_each(entered, ask)).items() if each.event_id}
        for theirs in entries.values():
            theirs.sort(key=lambda each: -each.place)  # those from flights come in any order
        return ({id: players.in_all(theirs) for id, theirs in entries.items()} | live).values()

    async def _at_tables(self, player: PlayerId) -> Iterable[pb.PlayerResult]:
        """By the ledgers, since a table forgets who has left."""
        node, tables = self.router.node, await self._live(TABLES.directory, ids.is_table)
        lines: defaultdict[str, dict[int, pb.PlayerResult]] = defaultdict(dict)
        live = await of_each(tables, lambda id: live_lines(node, id, player))
        if (tables or not self.only) and await node.database.is_in_use():
            for row in await node.database.ask(lambda sql: sql.lines_at_tables(player)):
                line = _of_line(row.event_id, row.amount, _millis(row.booked_at))
                line.event_name, line.currency = row.name, row.currency
                lines[row.event_id][row.number] = line
        for id, dated in ((id, dated) for id, some in live.items() for dated in some):
            lines[id][dated.line.number] = _of_line(id, dated.line.amount, dated.at)

        async def in_all(id: str) -> pb.PlayerResult:
            result = players.in_all([lines[id][number] for number in sorted(lines[id])])
            if id in live:
                table = (await self.router.snapshot(id)).snapshot.table
                result.event_name, result.currency = table.settings.name, table.settings.currency
                if any(seat.player_id == player for seat in table.seats):
                    result.state = pb.PLAYER_RESULT_STATE_OPEN
                    result.ClearField("end_time")
            return result

        wanted = [id for id in lines if not self.only or id in self.only]
        return (await of_each(wanted, in_all)).values()

    async def _live(self, directory: str, is_such: Callable[[str], bool]) -> list[str]:
        """Newest first. A limited token's event is asked as a live one is, wherever it is."""
        if self.only:
            return list(filter(is_such, self.only))
        lines = await self.router.node.live.lines(directory, "", directories.ALL)
        return [directories.split(line)[1] for line in lines]


async def limits_of(router: Router, grant: Grant) -> list[str]:
    """The event of a limited token, or the stages that it is good for, the last first."""
    limit, is_player = grant.event_id, grant.role == ROLE_PLAYER
    found = await of_each(filter(ids.is_tournament, [limit]), router.snapshot)
    count = len(found[limit].snapshot.tournament.settings.stages) if found else 0
    every = reversed(stages.all_ids(limit, count))
    return [id for id in every if id and stages.covers(limit, id, is_player)]


async def live_lines(node: Node, event: str, player: PlayerId = "") -> list[DatedLine]:
    numbers, found = await node.live.numbers(event, LEDGER), list[DatedLine]()
    for start in range(0, len(numbers), _LINES_AT_ONCE):
        stored = await node.live.numbered(event, LEDGER, numbers[start : start + _LINES_AT_ONCE])
        found += (DatedLine.FromString(s) for s in stored if s and player.encode() in s)
    return [each for each in found if player in ("", each.line.player)]


def sort_key(result: pb.PlayerResult) -> str:
    """Higher for a later one, and highest for one that is open."""
    return f"{wire.millis_or(result, 'end_time', 10**15 - 1):015}.{result.event_id}"


async def of_each(events: Iterable[str], ask: Callable[[str], Awaitable[T]]) -> dict[str, T]:
    """One that has just been deleted, or cannot be read, must not hide the rest."""

    async def of(event: str) -> dict[str, T]:
        try:
            return {event: await ask(event)}
        except Relayed as refusal:
            if is_missing(refusal) or refusal.failure.reason in _UNREADABLE:
                return {}
            raise

    every, found = list(events), dict[str, T]()
    for start in range(0, len(every), _EVENTS_AT_ONCE):
        for each in await asyncio.gather(*map(of, every[start : start + _EVENTS_AT_ONCE])):
            found |= each
    return found


def _of_placing(row: Any) -> pb.PlayerResult:
    return pb.PlayerResult(
        event_id=row.event_id,
        event_name=row.name,
        state=pb.PlayerResultState.Value(f"PLAYER_RESULT_STATE_{row.state.upper()}"),
        end_time=wire.timestamp(_millis(row.ended_at)),
        display_name=row.display_name,
        place=row.place,
        tied_with=max(0, row.in_that_place - 1),
        field_size=row.field_size,
        entries=1,
        knockouts=row.knockouts,
        currency=row.currency,
        paid=row.paid + max(0, -row.adjustment),
        won=row.prize + row.bounties_won + max(0, row.adjustment),
    )


def _of_line(table: str, amount: Money, at: Millis) -> pb.PlayerResult:
    return pb.PlayerResult(
        event_id=table,
        state=pb.PLAYER_RESULT_STATE_FINISHED,
        end_time=wire.timestamp(at),
        paid=max(0, -amount),
        won=max(0, amount),
    )


def _millis(time: datetime) -> Millis:
    """SQLite's have no zone."""
    return round(time.replace(tzinfo=time.tzinfo or UTC).timestamp() * 1000)
