"""The smallest game: a total, which events add to."""

import json
import uuid
from contextlib import asynccontextmanager
from dataclasses import dataclass

from handforhand.engine.refusals import Missing, NotNow
from handforhand.runtime.alarms import Alarms
from handforhand.runtime.journal.game import Consequences, Game
from handforhand.runtime.journal.journals import Journals
from handforhand.runtime.store import Store
from handforhand.runtime.tasks import Tasks
from handforhand.store.v1.journal_pb2 import Broadcast


class Tally:
    def __init__(self, total=0):
        self.total, self.news, self.alarms = total, [], []

    def record(self, amount):
        self.total += amount
        self.news.append(amount)

    def take_news(self):
        news, self.news = self.news, []
        return news


def add(amount, *alarms):
    def command(tally, now):
        if tally.total + amount < 0:
            raise NotNow("it would go below zero")
        tally.record(amount)
        tally.alarms = list(alarms)
        return tally.total

    return command


def total(tally, now):
    return tally.total


def new_game():
    """Its name is its own, so that no other test's replicas sweep up its alarms."""
    return Game(
        name=f"tally-{uuid.uuid4().hex}",
        commits_kept=5,
        new=Tally,
        missing=Missing,
        encode_state=lambda tally: b"%d" % tally.total,
        decode_state=lambda stored: Tally(int(stored)),
        encode_events=lambda events: json.dumps(events).encode(),
        decode_events=json.loads,
        encode_message=str.encode,
        consequences=lambda _, tally, *__: Consequences(
            Broadcast(shared=bytes(1000)), tally.alarms
        ),
        report=lambda *_: None,
    )


@dataclass
class Replica:
    store: Store
    journals: Journals


async def ignore(alarm):
    return None


@asynccontextmanager
async def replica(url, game, on_alarm=ignore):
    tasks = Tasks()
    store = Store(url, tasks)
    await store.open()
    alarms = Alarms(game.name, store, tasks)
    try:
        with alarms.firing(on_alarm):
            yield Replica(store, Journals(game, store, alarms, tasks))
    finally:
        await tasks.close()
        await store.close()
