"""One seed: a tournament, with a standalone table or a recurrence, goes through its weather."""

import asyncio
import secrets
import traceback
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random
from unittest import mock

import structlog

from handforhand.history import backlog
from handforhand.runtime.journal.commits import COMMIT_IDS
from tests.faults.simulation import afterwards, integrity, promises
from tests.faults.simulation.events import FORMATS, Table, Target, Tournament
from tests.faults.simulation.luck import Luck
from tests.faults.simulation.machines import Machine, Timeline
from tests.faults.simulation.promises import Broken, Record, require
from tests.faults.simulation.recurring import Recurrence
from tests.faults.simulation.stages import PLANS, LastStage
from tests.faults.simulation.weather import Weather
from tests.faults.simulation.world import World

EVENTS = (*FORMATS, *PLANS, "flights")
WEATHERS = ("storm",) * 8 + ("steps",) * 2 + ("outages",)
FAILOVERS = ("", "", "waited for", "of everything", "of one node")

_WEATHER_SECONDS = 20
_SECONDS_TO_END = 240
_SHORT_TURN, _LONG_TURN = 4, 60
_LONGEST_WAIT = 12  # for an alarm: a short turn that starts over, with its bank, and a few seconds


@dataclass
class Outcome:
    seed: int
    plan: str = ""
    failure: str = ""
    hands: int = 0
    reached: Counter = field(default_factory=Counter)  # of what was asked for and given
    faults: Counter = field(default_factory=Counter)
    trace: list = field(default_factory=list)


def simulate(seed):
    # So that an open table moves its old hands, and events move within a short run.
    with mock.patch.multiple(backlog, KEPT_LIVE=3, SWEEP_SECONDS=3), integrity.with_a_short_delay():
        return in_a_world(seed, _play)


def in_a_world(seed, story):
    timeline = Timeline()
    luck = Luck(seed, lambda: timeline.now)
    outcome = Outcome(seed, faults=luck.faults, trace=luck.trace)
    with _seeded(seed), _logging_to(luck, timeline.errors):
        try:
            timeline.run(Machine(timeline, "clients").create_task(story(timeline, luck, outcome)))
        except Exception as error:
            timeline.errors.append(error)
        outcome.trace = luck.trace[:]
        for error in timeline.errors[:1]:
            broken = isinstance(error, Broken)
            outcome.failure = str(error) if broken else "".join(traceback.format_exception(error))
    return outcome


async def _play(timeline, luck, outcome):
    format, kind = EVENTS[outcome.seed % len(EVENTS)], luck.choice(WEATHERS)
    failovers = luck.choice(FAILOVERS) if kind == "storm" else ""
    short_turns = kind != "storm" or luck.random() < 0.3
    outcome.plan = f"{format}, {kind}" + f", failovers {failovers}" * bool(failovers)
    world = World(timeline, luck, failovers == "waited for")
    world.store.is_cluster = failovers == "of one node"
    if kind == "storm" and luck.random() < 0.2:
        world.come_near_a_break()
        outcome.plan += ", a synchronised break"
    weather = Weather(world, failovers)
    terms = (_SHORT_TURN, 0.25) if short_turns else (_LONG_TURN, 0)
    tournament = (LastStage if format in PLANS else Tournament)(world, "t", *terms)
    beside = Recurrence(world) if luck.random() < 0.25 else Table(world, "s", *terms)
    target = Target(world, "target", *terms) if format == "satellite" else None
    await asyncio.sleep(0.6)
    tables = [beside] * isinstance(beside, Table)
    outcome.plan += "" if tables else ", a recurrence"
    await asyncio.gather(*(each.open() for each in [beside, *[target] * bool(target)]))
    await tournament.open(format, *[target.id] if target else ())
    stages = [*tournament.earlier, tournament]
    world.store.replicated = len(world.store.writes)

    async def play_out():
        await asyncio.gather(*(each.run() for each in (*stages, beside)))
        if target:
            await target.run()

    playing = tournament.spawn(play_out())
    await getattr(weather, kind)(_WEATHER_SECONDS)
    world.skip_the_break()
    for each in *stages, beside:
        each.hurried = True
    await asyncio.wait([playing], timeout=_SECONDS_TO_END)
    events = [*stages, *tables, *[target] * bool(target)]
    require(playing.done(), "liveness: an event has not ended")
    playing.result()
    await _let_streams_catch_up(events)

    checks = [promises.money_is_in_one_place, promises.commands_take_effect_once]
    # Where a table alone has rolled back, it and its tournament may remember different hands.
    if is_consistent := not (world.store.is_cluster and world.store.losses):
        checks += promises.audit_is_clean, promises.actions_are_stored_once
        checks += promises.cards_are_private, promises.streams_are_whole
        checks += promises.reviews_show_finished_hands, promises.lines_are_said_once
        if kind != "storm":
            checks += promises.nobody_loses_time, promises.nothing_lapses_early
        checks.append(integrity.add_ons_are_paid_for_once)
    records = {}
    for event in events:
        record = records[event] = await Record().read(event)
        outcome.hands += len(record.hands)
        outcome.reached += integrity.reached_in(record)
        for check in checks:
            check(record)
        if event is target and is_consistent:
            promises.seats_are_in_one_place(records[tournament], record)
    if tournament.earlier and is_consistent:
        promises.stages_add_up(await tournament.whole(), [records[stage] for stage in stages])
        outcome.reached += await integrity.the_disqualified_win_nothing([*map(records.get, stages)])
    for event in events if is_consistent else ():
        whole = stages if event in stages else [event]
        await integrity.ask_again_and_check(records[event], [records[each] for each in whole])
    if not tables:
        await beside.stop(is_consistent)
    if kind == "steps":
        _play_never_stalls(weather, *stages, *tables)
    world.store.replicated = len(world.store.writes)
    await afterwards.see_them_moved(
        world, weather, list(records.values()), kind == "storm", is_consistent
    )


async def _let_streams_catch_up(events):
    clients = [client for event in events for client in event.clients()]
    ended_at = events[0].luck.now()
    for _ in range(120):
        await asyncio.sleep(0.25)
        if not (clients := [c for c in clients if c.stream_ended_at < ended_at]):
            return
    require(False, "5: a stream has not ended:", clients[0].name)


def _play_never_stalls(weather, *events):
    for event in events:
        for since, until, what in promises.waits(event):
            excused = sum(max(0, min(until, b) - max(since, a)) for a, b in weather.blackouts)
            steps = sum(since <= at <= until for at in weather.stepped_at)
            allowed = _LONGEST_WAIT + _SHORT_TURN * max(0, steps - 1)
            require(until - since - excused < allowed, "liveness:", what, since, "to", until)


@contextmanager
def _seeded(seed):
    ids = Random(seed)
    COMMIT_IDS.seed(seed)
    try:
        with mock.patch.object(secrets, "token_hex", lambda size: ids.randbytes(size).hex()):
            yield
    finally:
        COMMIT_IDS.seed()


@contextmanager
def _logging_to(luck, errors):
    """An error in a service's log fails the run."""

    def note(_, level, entry):
        machine = asyncio.get_running_loop()
        if machine.alive:
            cause = structlog.processors.format_exc_info(None, level, entry).pop("exception", "")
            luck.note(f"{machine.name} {level} {entry}")
            if level != "warning":
                errors.append(Broken(f"{machine.name} logged {entry}\n{cause}"))
        raise structlog.DropEvent

    before = structlog.get_config()
    structlog.configure([note], structlog.make_filtering_bound_logger("warning"))
    try:
        yield
    finally:
        structlog.configure(**before)
