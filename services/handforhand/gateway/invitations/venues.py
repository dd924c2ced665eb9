"""Where an invitation leads: a tournament or a standalone table, as one player finds it."""

import asyncio
from dataclasses import dataclass, field, replace
from typing import Final, TypeAlias

from handforhand.engine.refusals import EventOver
from handforhand.engine.tournament.cashier import RegistrationClosed
from handforhand.gateway.routing import Router
from handforhand.gateway.security.tokens import Grant
from handforhand.internal.v1.internal_pb2 import RecordDirectiveRequest
from handforhand.runtime.rpc.failures import Relayed
from handforhand.v1 import invitation_service_pb2 as pb
from handforhand.v1 import recurrence_service_pb2 as recurrences
from handforhand.v1.stream_pb2 import Snapshot
from handforhand.v1.table_pb2 import TABLE_STATE_CLOSED, Seat
from handforhand.v1.table_service_pb2 import GetBuyInRequest, SitDownRequest
from handforhand.v1.tournament_pb2 import ENTRY_STATE_OUT, Alternate, Entry
from handforhand.v1.tournament_service_pb2 import (
    ListStagesRequest,
    ListStandingsRequest,
    RegisterRequest,
)
from handforhand.views import ids, stages

_Person: TypeAlias = Entry | Alternate | Seat

_ALREADY_IN: Final = ("ALREADY_REGISTERED", "ALREADY_SEATED", "ALREADY_IN_LINE", "PURCHASE_WAITING")
_ENTRANTS_COMPARED: Final = 200  # the engine knows every name, but fewer ways of looking alike


@dataclass(frozen=True, slots=True)
class Venue:
    id: str = ""  # empty while a recurrence has no date open
    player: str = ""
    seen: Snapshot = field(default_factory=Snapshot)
    planned: recurrences.RecurrenceDate | None = None

    @property
    def name_there(self) -> str:
        """The player's, if they have an entry, a seat or a place in line."""
        seen = self.seen
        people: list[_Person] = [
            seen.entry,
            seen.alternate,
            *seen.table.seats,
            *seen.table.alternates,
        ]
        return next((each.display_name for each in people if each.player_id == self.player), "")

    @property
    def whole(self) -> str:
        """The event of which it is a stage, or else itself."""
        return self.seen.tournament.stage.whole_event_id or self.id

    @property
    def is_still_in(self) -> bool:
        return bool(self.name_there) and self.seen.entry.state != ENTRY_STATE_OUT

    def require_not_over(self) -> None:
        if self.seen.tournament.HasField("end_time") or self.seen.table.state == TABLE_STATE_CLOSED:
            raise EventOver

    @property
    def takes_entries(self) -> bool:
        progress = self.seen.tournament.progress
        return not ids.is_tournament(self.id) or progress.registration_open or progress.full

    def require_taking_entries(self) -> None:
        if not self.takes_entries:
            raise RegistrationClosed

    def described(self) -> pb.OpenInvitationResponse:
        """Without anything of who plays there."""
        told = pb.OpenInvitationResponse(event_id=self.id, planned_date=self.planned)
        if ids.is_tournament(self.id):
            told.tournament.CopyFrom(self.seen.tournament)
            told.tournament.settings.ClearField("steps")
            told.tournament.progress.ClearField("leaders")
            told.tournament.ClearField("deal")
            told.tournament.ClearField("announcements")
            told.full = told.tournament.progress.full
        elif self.id:
            table = self.seen.table
            told.table.id, told.table.state, told.table.table_size = (
                self.id,
                table.state,
                table.table_size,
            )
            told.table.settings.CopyFrom(table.settings)
            told.full = bool(table.alternates) or len(table.seats) >= table.table_size
        return told


@dataclass(frozen=True)
class Venues:
    router: Router

    async def find(self, event: str, player: str = "") -> Venue:
        """A recurrence leads to the date in which the player is still playing, or else the next."""
        if event[0] not in "tsw":
            raise ids.EventNotFound(event)
        if not is_recurrence(event):
            venue = await self._look(event, player)
            venue.require_not_over()
            return await self._way_into(venue) if venue.id == venue.whole else venue
        request = recurrences.GetNextDateRequest(recurrence_id=event)
        found = await self.router.node.peers.call("tournament", event, request)
        if found.playing_tournament_id and player:
            tonight = await self._look(found.playing_tournament_id, player)
            if tonight.name_there and not tonight.seen.entry.place:
                return tonight
        if found.date.HasField("tournament"):
            return await self._look(found.date.tournament.id, player)
        return Venue(planned=found.date if found.HasField("date") else None)

    async def require_not_over(self, event: str) -> None:
        if not is_recurrence(event):
            await self.find(event)
            return
        request = recurrences.GetRecurrenceRequest(recurrence_id=event)
        found = await self.router.node.peers.call("tournament", event, request)
        if found.recurrence.HasField("stop_time"):
            raise EventOver

    async def others_at(self, venue: Venue, asker: Grant) -> list[str]:
        """Their names and their ids."""
        people: list[_Person] = [
            *venue.seen.table.seats,
            *venue.seen.table.alternates,
        ]
        if ids.is_tournament(venue.id):
            request = ListStandingsRequest(tournament_id=venue.id, page_size=_ENTRANTS_COMPARED)
            people += (await self.router.forward(request, asker)).entries
        others = (each for each in people if each.player_id != venue.player)
        return [known for each in others for known in (each.display_name, each.player_id)]

    async def enter(
        self, event: str, player: Grant, name: str, chips: int, request_id: str
    ) -> None:
        """Or join its line. Nothing happens to one who is there already."""
        invited, forward = replace(player, event_id=event), self.router.forward
        request: RegisterRequest | SitDownRequest
        if ids.is_tournament(event):
            request = RegisterRequest(tournament_id=event)
        else:
            if not chips:
                asked = GetBuyInRequest(table_id=event, player_id=player.subject)
                chips = (await forward(asked, invited)).chips.max
            request = SitDownRequest(table_id=event, chips=chips)
        request.request_id, request.player_id, request.display_name = (
            request_id,
            player.subject,
            name,
        )
        request.wait_if_full = True
        try:
            await forward(request, invited)
        except Relayed as refusal:
            if refusal.failure.reason not in _ALREADY_IN:
                raise

    async def record(
        self, event: str, by: Grant, request_id: str, command: str, detail: str = ""
    ) -> int:
        """Adds a directive, before what it tells of is done. A repeat gets the same number."""
        request = RecordDirectiveRequest(
            request_id=request_id, event_id=event, command=command, detail=detail
        )
        return int((await self.router.ask_keeper(event, request, by)).number)

    async def whole_of(self, event: str) -> str:
        return (await self._look(event, "")).whole

    async def as_a_whole(self, told: pb.OpenInvitationResponse) -> pb.OpenInvitationResponse:
        """Whoever enters a stage plays against the whole event's field, and for its pool."""
        if told.tournament.HasField("stage"):
            request = ListStagesRequest(tournament_id=told.event_id)
            whole = await self.router.node.peers.call("tournament", told.event_id, request)
            progress = told.tournament.progress
            progress.prize_pool, progress.entries = whole.prize_pool, whole.entries
        return told

    async def _way_into(self, event: Venue) -> Venue:
        """An event in stages leads to the one where the player is in, or else the first on sale."""
        if not event.seen.tournament.stage.awaited_tournament_ids:
            return event
        earlier = stages.all_ids(event.id, len(event.seen.tournament.settings.stages))[:-1]
        every = [*await asyncio.gather(*(self._look(id, event.player) for id in earlier)), event]
        on_sale = (venue for venue in every if venue.takes_entries and not venue.name_there)
        return next((venue for venue in every if venue.is_still_in), None) or next(on_sale, event)

    async def _look(self, event: str, player: str) -> Venue:
        viewer = player if ids.is_tournament(event) else ""  # a table would show their cards
        return Venue(event, player, (await self.router.snapshot(event, viewer)).snapshot)


def is_recurrence(event: str) -> bool:
    return event.startswith("w")
