"""A server with years of ended events, beside one with ten: its memory, its start and its reads.

One real tournament is played. Copies of it under other ids are put into Redis, with their logs as
they are a day after the end, and the server's own worker moves them to history.
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from redis import Redis

from handforhand.cli.freezeout import freezeout
from handforhand.cli.remote.calling.credentials import mint_operator
from handforhand.client import Client, bots
from handforhand.client.bots import Spot
from handforhand.history.address import FILE_NAME
from handforhand.launcher.stack import LocalStack
from handforhand.runtime.journal import directories, feed
from handforhand.runtime.journal.history import SHARDS, Listing, shard_of
from handforhand.runtime.redis import keys
from handforhand.simulation.names import bot_names
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import ledger_service_pb2 as ledger
from handforhand.v1 import table_service_pb2 as tables
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.director_service_pb2 import StartTournamentRequest
from handforhand.v1.table_pb2 import Action

PLAYERS, LEAST_HANDS, FEW = bot_names(27), 100, 10
AT_ONCE, STARTS, READS = 2000, 5, 200
MARKERS_EXPIRE_SECONDS = 125


@dataclass(frozen=True)
class Original:
    id: str
    name: str
    hands: int
    stored: list[tuple[str, str, str, list[Any]]]  # journal, the rest of the key, command, words
    feed: list[bytes]


async def play_one(stack: LocalStack) -> lobby.GetTournamentResponse:
    """The bots play as people do for long enough, and then they all go all in."""
    settings, seen, usual = freezeout(9), set[str](), bots.plausible()
    settings.timing.hand_pause.FromSeconds(0)

    def bot(spot: Spot) -> Action:
        seen.add(spot.table.hand.id)
        return spot.all_in() if len(seen) > LEAST_HANDS else usual(spot)

    async with Client(stack.address, mint_operator(stack.secret, 3600).token) as operator:
        calls, players = operator.tournaments, []
        id = (
            await calls.CreateTournament(lobby.CreateTournamentRequest(settings=settings))
        ).tournament.id
        for name in PLAYERS:
            asked = auth.CreateTokenRequest(role=auth.ROLE_PLAYER, subject=name)
            players.append(operator.with_token((await operator.auth.CreateToken(asked)).token))
            await players[-1].tournaments.Register(lobby.RegisterRequest(tournament_id=id))
        await operator.director.StartTournament(StartTournamentRequest(tournament_id=id))
        await asyncio.gather(*(bots.play(player, id, bot) for player in players))
        await asyncio.sleep(2)  # for its tables to close
        return await calls.GetTournament(lobby.GetTournamentRequest(tournament_id=id))


def play(directory: Path) -> Original:
    with LocalStack(directory) as stack, connect(stack) as redis:
        t = asyncio.run(play_one(stack)).tournament
        stored = []
        for key in map(bytes.decode, redis.scan_iter(f"hfh:*:{t.id}*")):
            _, _, journal, rest = key.split(":", 3)
            if not rest.startswith(("receipt", "presence")):
                stored += [(journal, rest, *each) for each in writes(redis, key, journal)]
        elements = redis.lrange(keys.feed(shard_of(t.id)), 0, -1)
        its = [each for each in elements if feed.owner(each) == t.id]
        return Original(t.id, t.settings.name, t.progress.hands, stored, its)


def writes(redis: Any, key: str, journal: str) -> list[tuple[str, list[Any]]]:
    match redis.type(key):
        case b"hash":
            return [("HSET", [word for pair in redis.hgetall(key).items() for word in pair])]
        case b"list":
            return [("RPUSH", redis.lrange(key, 0, -1))]
    snapshot = redis.hget(keys.of(journal).snapshot, "position") or b"1-"
    needed = redis.xrange(key, max(1, int(snapshot.partition(b"-")[0]) - 1))
    return [("XADD", [id, *(w for pair in fields.items() for w in pair)]) for id, fields in needed]


def id_of(number: int) -> str:
    return f"t{number * 0x9E3779B97F4A7C15 % 2**64:016x}"


def put_copy(redis: Any, original: Original, number: int) -> None:
    id, pipeline = id_of(number), redis.pipeline(transaction=False)
    shard, old, new = shard_of(id), original.id.encode(), id.encode()
    for journal, rest, command, words in original.stored:
        key = keys.of(journal.replace(original.id, id)).head.removesuffix("head") + rest
        pipeline.execute_command(command, key, *(word.replace(old, new) for word in words))
    pipeline.rpush(keys.feed(shard), *(each.replace(old, new) for each in original.feed))
    for directory in *map(directories.entered_by, PLAYERS), "tournaments":
        line = Listing(directory, 1_700_000_000_000 + number).line(id)
        pipeline.zadd(keys.directory(shard, directory), {line: 0})
    pipeline.execute()


def connect(stack: LocalStack) -> Any:
    return Redis.from_url(stack.redis_url)


def fill(directory: Path, original: Original, events: int) -> None:
    with LocalStack(directory, log_level="warning") as stack, connect(stack) as redis:
        empty, listed = used(redis), [keys.directory(n, "tournaments") for n in range(SHARDS)]
        for first in range(0, events, AT_ONCE):
            for number in range(first, min(events, first + AT_ONCE)):
                put_copy(redis, original, number + 1)
            before = used(redis)
            while redis.exists(*listed):
                time.sleep(1)
        print(f"{events:,} events with {events * original.hands:,} hands")
        if events > FEW:
            worker = sum(psutil.Process(stack.pids()["worker"]).cpu_times()[:2])
            print(f"  the worker's CPU: {1e6 * worker / events / original.hands:,.0f} µs a hand")
            time.sleep(MARKERS_EXPIRE_SECONDS)
            after = used(redis)
            print(f"  Redis, before: {(before - after) / min(events, AT_ONCE):,.0f} B an event")
            print(f"  Redis, after: {(after - empty) / events:,.0f} B an event")
        redis.bgrewriteaof()  # as it does by itself from time to time
        while redis.info("persistence")["aof_rewrite_in_progress"]:
            time.sleep(0.1)
    print(f"  the database: {(directory / FILE_NAME).stat().st_size / 1e6:,.1f} MB")


def used(redis: Any) -> int:
    return int(redis.info("memory")["used_memory"])


def reads(client: Client, original: Original) -> dict[str, Callable[[str], Awaitable[object]]]:
    """By name. Each is given an event's id."""
    calls = client.tournaments

    def listing(**asked: Any) -> Callable[[str], Awaitable[object]]:
        return lambda _: calls.ListTournaments(lobby.ListTournamentsRequest(**asked))

    return {
        "the newest ten": listing(page_size=FEW),
        "a player's newest ten": listing(page_size=FEW, entered_by=PLAYERS[0]),
        "the open events": listing(open_only=True),
        "the newest with a name": listing(page_size=1, name=original.name),
        "a name that none has": listing(name="Nobody's"),
        "an event by its id": lambda id: calls.GetTournament(
            lobby.GetTournamentRequest(tournament_id=id)
        ),
        "its ledger": lambda id: client.ledger.ListLedgerLines(
            ledger.ListLedgerLinesRequest(event_id=id)
        ),
        "a page of its hands": lambda id: client.tables.ListHands(
            tables.ListHandsRequest(event_id=id, page_size=20)
        ),
    }


async def time_reads(stacks: list[LocalStack], sizes: list[int], original: Original) -> None:
    """The two take turns. Each reads ten events, spread over all that it has."""
    tokens = [mint_operator(stack.secret, 3600).token for stack in stacks]
    async with (
        Client(stacks[0].address, tokens[0]) as few,
        Client(stacks[1].address, tokens[1]) as many,
    ):
        both = reads(few, original), reads(many, original)
        for name in both[0]:
            times: list[list[float]] = [[], []]
            for turn in range(READS):
                for side, size in enumerate(sizes):
                    began = time.perf_counter()
                    await both[side][name](id_of(1 + turn % FEW * (size // FEW)))
                    times[side].append(time.perf_counter() - began)
            compare(name, times)


def compare(name: str, times: list[list[float]]) -> None:
    few, many = map(statistics.median, times)
    print(f"{name:>24}: {1000 * few:8,.1f} ms {1000 * many:8,.1f} ms {many / few:5.2f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=10_000)
    sizes = [FEW, parser.parse_args().events]
    with tempfile.TemporaryDirectory() as scratch:
        original = play(Path(scratch, "original"))
        places = [Path(scratch, "few"), Path(scratch, "many")]
        for place, size in zip(places, sizes, strict=True):
            fill(place, original, size)
        times: list[list[float]] = [[], []]
        for _ in range(STARTS):
            for side, place in enumerate(places):
                began = time.perf_counter()
                with LocalStack(place):
                    times[side].append(time.perf_counter() - began)
        compare("start-up", times)
        with LocalStack(places[0]) as few, LocalStack(places[1]) as many:
            asyncio.run(time_reads([few, many], sizes, original))


if __name__ == "__main__":
    main()
