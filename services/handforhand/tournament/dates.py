"""A recurrence's dates. Once one has opened, its tournament says how it stands."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Final, TypeAlias

from handforhand.engine.recurrence import opening, planning
from handforhand.engine.recurrence.agenda import Agenda
from handforhand.engine.recurrence.refusals import DateOpened, DateSkipped, DateStarted
from handforhand.engine.recurrence.schedule import Day, read_day
from handforhand.engine.tournament import desk
from handforhand.engine.tournament.settings import Settings
from handforhand.engine.tournament.state import Phase, Tournament
from handforhand.engine.units import Millis
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.runtime.rpc import methods
from handforhand.runtime.rpc.callers import signature
from handforhand.runtime.rpc.failures import Relayed, is_missing
from handforhand.tournament.openings import Openings, proceeding
from handforhand.tournament.servicer import Servicer
from handforhand.v1 import recurrence_service_pb2 as pb
from handforhand.v1.director_service_pb2 import UpdateTournamentRequest
from handforhand.v1.tournament_service_pb2 import GetTournamentRequest
from handforhand.views import calendars, masks, paging, recurrences, terms, wire

_Order: TypeAlias = pb.SkipDateRequest | pb.UpdateDateRequest | pb.RestoreDateRequest
_Command: TypeAlias = Callable[[Agenda], None]

_TOKEN: Final = r"after-[0-9]{4}-[0-9]{2}-[0-9]{2}"


@dataclass(frozen=True)
class Dates(Servicer):
    openings: Openings

    async def list_dates(
        self, request: pb.ListDatesRequest, caller: Caller
    ) -> pb.ListDatesResponse:
        size = paging.size(request, paging.DEFAULT_SIZE)
        after = paging.token(request, _TOKEN).removeprefix("after-")

        def look(agenda: Agenda) -> tuple[list[pb.RecurrenceDate], str]:
            rest = [each for each in agenda.dates() if each.day > after]
            token = f"after-{rest[size - 1].day}" if len(rest) > size else ""
            return [recurrences.date(agenda, each) for each in rest[:size]], token

        dates, token = await self.openings.look(request.recurrence_id, look)
        found = await asyncio.gather(*map(self._completed, dates))
        return pb.ListDatesResponse(dates=filter(None, found), next_page_token=token)

    async def get_next_date(
        self, request: pb.GetNextDateRequest, caller: Caller
    ) -> pb.GetNextDateResponse:
        async def if_open(date: pb.RecurrenceDate) -> pb.RecurrenceDate | None:
            is_over = date.tournament.id and not await self.openings.is_open(date.tournament.id)
            return None if is_over else await self._completed(date)

        dates = await self.openings.look(request.recurrence_id, recurrences.candidates)
        found = await asyncio.gather(*map(if_open, dates))
        return recurrences.next_of(list(filter(None, found)), self.node.clock.now())

    async def skip_date(self, request: pb.SkipDateRequest, caller: Caller) -> pb.SkipDateResponse:
        day, by = read_day("date", request.date), signature(caller)

        def call_off(t: Tournament, now: Millis) -> None:
            if t.phase is Phase.REGISTERING:
                desk.cancel(t, desk.Cancellation.REFUND, now, self.chance, by)
            elif t.phase is not Phase.CANCELLED:
                raise DateStarted(day)

        async def if_opened(tournament: str) -> _Command:
            await self._run(tournament, call_off)
            return lambda agenda: by.sign(agenda.recurrence, "skip_date", day)

        date = await self._give(request, caller, lambda a: planning.skip(a, day, by), if_opened)
        return pb.SkipDateResponse(date=date)

    async def update_date(
        self, request: pb.UpdateDateRequest, caller: Caller
    ) -> pb.UpdateDateResponse:
        day, by = read_day("date", request.date), signature(caller)
        paths = masks.paths(request.settings, request.update_mask)

        def changed(settings: Settings) -> Settings:
            merged = terms.edited(terms.tournament(settings), request.settings, paths)
            return terms.read_tournament(merged)

        def change(agenda: Agenda) -> None:
            agenda.find(day)
            if "start_time" in paths:
                planning.require_near(
                    agenda, day, wire.moment_or_none(request.settings, "start_time")
                )
            planning.change(agenda, day, changed, by)

        async def if_opened(tournament: str) -> _Command:
            if await self.journals.run(tournament, lambda t, _: t.phase is Phase.CANCELLED):
                raise DateSkipped(day)
            update = UpdateTournamentRequest(
                request_id=request.request_id,
                tournament_id=tournament,
                settings=request.settings,
                update_mask=request.update_mask,
            )
            await self.node.peers.call("tournament", tournament, update, caller)
            return lambda agenda: by.sign(agenda.recurrence, "change_date", day)

        return pb.UpdateDateResponse(date=await self._give(request, caller, change, if_opened))

    async def restore_date(
        self, request: pb.RestoreDateRequest, caller: Caller
    ) -> pb.RestoreDateResponse:
        day, by = read_day("date", request.date), signature(caller)

        async def if_opened(tournament: str) -> _Command:
            phase, revision = await self.journals.run(
                tournament, lambda t, _: (t.phase, calendars.sequence_of(t))
            )
            if phase is not Phase.CANCELLED:
                raise DateOpened(day)
            return lambda agenda: planning.reopen(agenda, day, tournament, revision, by)

        date = await self._give(request, caller, lambda a: planning.restore(a, day, by), if_opened)
        return pb.RestoreDateResponse(date=date)

    async def open_date(self, request: pb.OpenDateRequest, caller: Caller) -> pb.OpenDateResponse:
        id, day = request.recurrence_id, read_day("date", request.date)
        await self.openings.recurrences.run(id, proceeding(lambda a: opening.open_now(a, day)))
        return pb.OpenDateResponse(date=await self._afterwards(id, day))

    async def _give(
        self,
        request: _Order,
        caller: Caller,
        command: _Command,
        if_opened: Callable[[str], Awaitable[_Command]],
    ) -> pb.RecurrenceDate | None:
        """`if_opened` acts on the date's tournament, and gives what the recurrence then records."""
        id, day = request.recurrence_id, request.date

        async def answer(command: _Command) -> None:
            def run(agenda: Agenda) -> object:
                command(agenda)
                return methods.taking(type(request)).response()

            await self.openings.recurrences.answer(id, request, caller, proceeding(run))

        try:
            await answer(command)
        except DateOpened:
            await self.openings.finish(id)
            tournament = await self.openings.look(id, lambda agenda: agenda.find(day).tournament)
            await answer(await if_opened(tournament) if tournament else command)
        return await self._afterwards(id, day)

    async def _afterwards(self, id: str, day: Day) -> pb.RecurrenceDate | None:
        await self.openings.finish(id)
        return await self._completed(
            await self.openings.look(id, lambda a: recurrences.date(a, a.recurrence.occasion(day)))
        )

    async def _completed(self, date: pb.RecurrenceDate) -> pb.RecurrenceDate | None:
        """With its tournament. None if that has been deleted."""
        if not (id := date.tournament.id):
            return date
        request = GetTournamentRequest(tournament_id=id)
        try:
            found = await self.node.peers.call("tournament", id, request)
        except Relayed as refusal:
            if is_missing(refusal):
                return None
            raise
        return recurrences.with_tournament(date, found.tournament)
