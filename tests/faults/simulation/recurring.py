"""A recurrence whose director meddles with its dates, one of which falls due meanwhile."""

import asyncio
from collections import defaultdict
from datetime import UTC, datetime, timedelta

from handforhand.v1 import recurrence_service_pb2 as pb
from handforhand.v1.auth_service_pb2 import ROLE_DIRECTOR
from handforhand.v1.director_service_pb2 import CANCELLATION_REFUND, CancelTournamentRequest
from handforhand.v1.tournament_service_pb2 import ListTournamentsRequest
from tests.faults.simulation.clients import Client
from tests.faults.simulation.promises import require


class Recurrence:
    def __init__(self, world):
        self._world, self._luck = world, world.luck
        self._director = Client(world, ROLE_DIRECTOR, "w.director")
        self.hurried = False

    async def open(self):
        now = datetime.fromtimestamp(self._world.store.time(), UTC)
        starts = [now.replace(second=0, microsecond=0) + timedelta(days) for days in (1, 2, 3)]
        self._dates = dates = [str(start.date()) for start in starts]
        schedule = {"weekdays": range(1, 8), "time_of_day": f"{now:%H:%M}", "time_zone": "UTC"}
        settings = {
            "tournament": {"name": "Daily"},
            "schedule": schedule | {"first_date": dates[0], "last_date": dates[-1]},
            "open_ahead": timedelta(seconds=(starts[1] - now).total_seconds() // 1 - 10),
        }
        made = await self._director.call(pb.CreateRecurrenceRequest(settings=settings))
        self._on = {"recurrence_id": made.recurrence.id}

    async def run(self):
        luck = self._luck
        while not self.hurried:
            await asyncio.sleep(luck.expovariate(0.7))
            await self._director.attempt(luck.choice(self._whims(luck.choice(self._dates))))

    def _whims(self, date):
        on, name = self._on | {"date": date}, {"name": f"Daily {self._luck.randrange(99)}"}
        edit = {"settings": {"tournament": name}, "update_mask": {"paths": ["tournament.name"]}}
        return [
            pb.OpenDateRequest(**on),
            pb.SkipDateRequest(**on),
            *[pb.RestoreDateRequest(**on)] * 2,
            pb.UpdateDateRequest(**on, settings=name, update_mask={"paths": ["name"]}),
            pb.UpdateRecurrenceRequest(**self._on, **edit),
        ]

    async def stop(self, is_consistent):
        """Each date that is due has opened, and has one tournament that goes ahead."""
        ask, now = self._director.call, self._world.store.time()
        await asyncio.sleep(6)  # for an alarm to be claimed
        dates = (await ask(pb.ListDatesRequest(**self._on))).dates
        ahead = defaultdict(list)
        for each in (await ask(ListTournamentsRequest(open_only=True))).tournaments:
            if each.recurrence_id:
                ahead[str(each.settings.start_time.ToDatetime().date())].append(each.id)
        for date in dates if is_consistent else ():
            due = [date.tournament.id] * (date.state == pb.DATE_STATE_OPENED)
            require(ahead[date.date] == due, "3:", date.date, "has", ahead[date.date], "not", due)
            is_late = date.state == pb.DATE_STATE_PLANNED and date.open_time.seconds < now
            require(not is_late, "liveness:", date.date, "has not opened")
        await self._director.attempt(pb.StopRecurrenceRequest(**self._on))
        for id in (id for ids in ahead.values() for id in ids):
            await ask(CancelTournamentRequest(tournament_id=id, cancellation=CANCELLATION_REFUND))
