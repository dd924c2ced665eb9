"""Puts the tournament service together."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from functools import partial

from handforhand.engine.tournament import cashier
from handforhand.history.backlog import Sweep
from handforhand.kinds import KINDS
from handforhand.kinds.profiles import PROFILES
from handforhand.kinds.recurrence import RECURRENCES
from handforhand.kinds.series import SERIES
from handforhand.kinds.tournament import TOURNAMENTS
from handforhand.kinds.webhooks import WEBHOOKS
from handforhand.runtime.journal.approvals import Approvals
from handforhand.runtime.journal.keeping import Keeping
from handforhand.runtime.journal.moderation import Moderation
from handforhand.runtime.process.node import Node
from handforhand.runtime.process.running import Process
from handforhand.tournament.broker import Broker
from handforhand.tournament.calendars import Calendars
from handforhand.tournament.dates import Dates
from handforhand.tournament.deals import Deals
from handforhand.tournament.director import Director
from handforhand.tournament.history_task import have_moved
from handforhand.tournament.inspection import Inspection
from handforhand.tournament.internal_calls import InternalCalls, is_timed
from handforhand.tournament.lobby import Lobby
from handforhand.tournament.openings import Openings
from handforhand.tournament.players import Players
from handforhand.tournament.profiles import Entrants, Profiles
from handforhand.tournament.recurrences import Recurrences
from handforhand.tournament.scheduling import LEAD, Publish, Scheduler
from handforhand.tournament.scoreboard import Scoreboard
from handforhand.tournament.series import Seasons
from handforhand.tournament.webhooks.calls import Webhooks
from handforhand.tournament.webhooks.courier import Watch
from handforhand.views import chat


@contextmanager
def keeping_tournaments(node: Node, publish: Publish) -> Iterator[Keeping]:
    keeping = Keeping(node, KINDS)
    journals = keeping.keep(TOURNAMENTS, LEAD)
    internal, scheduler = InternalCalls(journals, node), Scheduler(node, publish)
    openings = Openings(keeping.keep(RECURRENCES, LEAD), journals, node)
    groups = Lobby, Scoreboard, Inspection, Deals, Director, Entrants
    profiles = Profiles(keeping.keep(PROFILES), node)
    keeping.answer_with(internal, *(group(journals, node) for group in groups))
    players = Players(journals, node)
    keeping.answer_with(players, Approvals(players.at_the_till, cashier.approve))
    keeping.answer_with(Seasons(keeping.keep(SERIES), node), profiles)
    keeping.answer_with(scheduler, Recurrences(openings), Calendars(openings))
    keeping.answer_with(Dates(journals, node, openings))
    keeping.answer_with(Webhooks(keeping.keep(WEBHOOKS), node))
    keeping.answer_with(Moderation(journals, lambda t: t, chat.in_tournament))
    with (
        keeping.firing(journals, scheduler.serve(journals, internal.act_on, is_timed)),
        keeping.firing(
            openings.recurrences, scheduler.serve(openings.recurrences, openings.act_on)
        ),
        keeping.firing(profiles.journals, profiles.on_alarm),
        keeping.the_rest_for("tournament"),
    ):
        yield keeping


@asynccontextmanager
async def tournament_service(process: Process) -> AsyncIterator[str]:
    with (
        closing(Broker(process)) as broker,
        keeping_tournaments(process, broker.publish) as keeping,
    ):
        await broker.check()
        process.monitor.is_able = broker.is_well
        Sweep(process, KINDS, partial(have_moved, process, broker))
        Watch(process, broker.publish_delivery)
        async with process.serve_journals("tournament", keeping) as address:
            yield address
