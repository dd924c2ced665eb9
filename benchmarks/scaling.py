"""The tournament service's CPU for a hand, with 100,000 entrants against 1,000.

It runs the service's own journal on a real Valkey: deciding, rendering, encoding and
committing. The calls to and from tables and Celery are left out, which cost the same for any field
and would only bring the ratio nearer to 1.

Then it plays the smaller field here and in the release, by turns, each with its own copy of this
benchmark. Each command waits for the one before, so none shares a round trip.
"""

import argparse
import re
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

import uvloop

from benchmarks import release
from handforhand.engine.chance import draw
from handforhand.engine.orders import Outcome, Result
from handforhand.engine.rules import Blinds
from handforhand.engine.structure import Level
from handforhand.engine.timing import Timing
from handforhand.engine.tournament import cashier, desk, flow, hands
from handforhand.engine.tournament.settings import Settings
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import HOUR, Millis
from handforhand.kinds.tournament import TOURNAMENTS
from handforhand.launcher.supervisor import Supervisor
from handforhand.launcher.valkey import launch_valkey
from handforhand.runtime.alarms.deliveries import Deliveries
from handforhand.runtime.alarms.firing import Alarms
from handforhand.runtime.journal.journals import Journals
from handforhand.runtime.process import garbage, logs
from handforhand.runtime.process.node import Node
from handforhand.runtime.process.running import connect
from handforhand.runtime.process.settings import ServiceSettings
from handforhand.store.v1.journal_pb2 import Alarm
from handforhand.views import ids

FIELDS = (1000, 100_000)
ROUNDS, HANDS_A_ROUND = 50, 500  # enough for the larger field to have its share of snapshots
KNOCKOUT_EVERY = 50  # hands
TURNS = 5  # of each checkout

_SHORT_RUN = "from benchmarks import scaling as s; s.FIELDS, s.ROUNDS = (1000, 1000), 6; s.main()"

_SETTINGS = Settings("Scaling", 10**6, (Level(Blinds(50, 100), HOUR),), timing=Timing(hand_pause=0))
_CHANCE = Random(1)
_SNAPSHOTS = defaultdict[int, list[float]](list)  # seconds, by the size of the field


class _Unfired(Alarms):
    def committed(self, alarm: Alarm) -> None:
        pass


def _timed_snapshot(t: Tournament) -> bytes:
    began, encoded = time.thread_time(), TOURNAMENTS.encode_state(t)
    _SNAPSHOTS[len(t.entries)].append(time.thread_time() - began)
    return encoded


def _enter(first: int, t: Tournament, now: Millis) -> None:
    for n in range(first, first + 100):
        cashier.register(t, f"player-{n}", f"Player {n}", now)


def _draw_on(t: Tournament, now: Millis) -> bool:
    flow.proceed(t, now, _CHANCE)
    return bool(t.unseated)


def _deal(t: Tournament, now: Millis) -> int:
    table = t.layout.tables[draw(_CHANCE, t.layout.between_hands)[1]]
    flow.run(t, now, _CHANCE, lambda: hands.deal(t, table.number, table.deal_at or 0, now))
    return table.number


def _finish(number: int, t: Tournament, now: Millis) -> None:
    if order := hands.open_order(t, number):
        dealt_in = [sitter for sitter in order.sitters if sitter.dealt_in]
        loser, winner, *others = _CHANCE.sample(dealt_in, len(dealt_in))
        lost = loser.stack if order.hand % KNOCKOUT_EVERY == 0 else min(loser.stack - 1, 500)
        stacks = {loser: loser.stack - lost, winner: winner.stack + lost}
        outcomes = tuple(
            Outcome(s.entry, stacks.get(s, s.stack), s.time_bank, s.away, (winner.entry,))
            for s in (loser, winner, *others)
        )
        result = Result(order.hand, outcomes, 18, order.ordered_at)
        flow.run(t, now, _CHANCE, lambda: hands.record(t, number, result, "", now))


async def _measure(redis_url: str) -> dict[int, float]:
    garbage.keep_pauses_short()
    async with connect(ServiceSettings(redis_url, redis_url, "")) as node:
        return await _play(node)


async def _play(node: Node) -> dict[int, float]:
    kind = replace(TOURNAMENTS, encode_state=_timed_snapshot)
    journals = Journals(kind, node, _Unfired(kind.name, node, Deliveries(node.clock, node.tasks)))
    events = {entrants: ids.new_tournament(None) for entrants in FIELDS}
    for entrants, id in events.items():
        await journals.run(id, lambda t, now: flow.create(t, _SETTINGS, now), creates=True)
        for first in range(0, entrants, 100):
            await journals.run(id, partial(_enter, first))
        await journals.run(id, lambda t, now: flow.run(t, now, _CHANCE, lambda: desk.start(t, now)))
        while await journals.run(id, _draw_on):
            pass
    _SNAPSHOTS.clear()
    spent = dict.fromkeys(FIELDS, 0.0)
    for _ in range(ROUNDS):
        for entrants, id in events.items():
            began = time.process_time()
            for _ in range(HANDS_A_ROUND):
                await journals.run(id, partial(_finish, await journals.run(id, _deal)))
            spent[entrants] += time.process_time() - began
    return {entrants: 1e6 * seconds / ROUNDS / HANDS_A_ROUND for entrants, seconds in spent.items()}


def main() -> None:
    logs.configure("benchmark", "error")
    with tempfile.TemporaryDirectory() as where, Supervisor(Path(where), print) as supervisor:
        cost = uvloop.run(_measure(launch_valkey(supervisor, Path(where), print).url()))
    for entrants, microseconds in cost.items():
        snapshots = _SNAPSHOTS[entrants]
        each = f"{len(snapshots)} snapshots of {1000 * sum(snapshots) / len(snapshots):,.0f} ms"
        print(f"{entrants:>7,} entrants: {microseconds:,.0f} µs a hand, with {each}")
    print(f"Ratio: {cost[FIELDS[1]] / cost[FIELDS[0]]:.2f} (target 1.5)")


def _cost_in(checkout: release.Checkout) -> int:
    (cost,) = re.findall(r"([0-9,]+) µs a hand", checkout.run("-c", _SHORT_RUN).output)
    return int(cost.replace(",", ""))


def compare(against: str) -> None:
    with release.checked_out(against) as other:
        turns = [(_cost_in(release.OURS), _cost_in(other)) for _ in range(TURNS)]
    ours, theirs = map(median, zip(*turns, strict=True))
    print(f"By turns: {ours:,} µs a hand, against {theirs:,} µs in {against}")
    print(f"Ratio: {ours / theirs:.2f} (target 0.42)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scaling", description=__doc__)
    release.add_flag(parser)
    parser.add_argument("--only-compare", action="store_true", help="leave out the larger field")
    given = parser.parse_args()
    if not given.only_compare:
        main()
    compare(given.against)
