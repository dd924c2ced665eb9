"""Which events a request for a list wants, by state, time and metadata."""

from dataclasses import dataclass
from typing import Final, TypeAlias

from handforhand.engine import labels
from handforhand.engine.refusals import InvalidField
from handforhand.engine.text import require_name
from handforhand.gateway.security.access import WrongEvent
from handforhand.gateway.security.tokens import Grant
from handforhand.runtime.journal import directories
from handforhand.runtime.journal.labelling import require_staff
from handforhand.v1.table_pb2 import TABLE_STATE_CLOSED, Table, TableState
from handforhand.v1.table_service_pb2 import ListTablesRequest
from handforhand.v1.tournament_pb2 import (
    TOURNAMENT_STATE_CANCELLED,
    TOURNAMENT_STATE_FINISHED,
    Tournament,
    TournamentState,
)
from handforhand.v1.tournament_service_pb2 import ListTournamentsRequest
from handforhand.views import periods, wire

Request: TypeAlias = ListTablesRequest | ListTournamentsRequest

_ENDED: Final = {TOURNAMENT_STATE_FINISHED, TOURNAMENT_STATE_CANCELLED}


@dataclass(frozen=True)
class Filter:
    request: Request

    def check(self, grant: Grant) -> None:
        request = self.request
        if request.external_id or request.metadata:
            require_staff(grant.role)
        if request.external_id:
            require_name("external_id", request.external_id)
        if len(labels.merged((), request.metadata)) < len(request.metadata):
            raise InvalidField("metadata", "must have no empty value, since no event has one")
        known = (TableState if isinstance(request, ListTablesRequest) else TournamentState).values()
        if not all(state and state in known for state in request.states):
            raise InvalidField("states", "must each be a state that is specified")
        if self.created != periods.ALWAYS and grant.event_id:
            raise WrongEvent(grant)
        self._starts()

    def directory_in(self, every: str) -> str:
        """One that has all that are wanted, if the labels say of any."""
        request = self.request
        pairs = [("", request.external_id)] if request.external_id else request.metadata.items()
        return directories.labelled(every, *min(pairs)) if pairs else ""

    @property
    def is_of_open_events(self) -> bool:
        request = self.request
        ended = {TABLE_STATE_CLOSED} if isinstance(request, ListTablesRequest) else _ENDED
        return request.open_only or (bool(request.states) and ended.isdisjoint(request.states))

    @property
    def created(self) -> range:
        return periods.between(self.request, "min_create_time", "max_create_time")

    def wants(self, event: Tournament | Table) -> bool:
        request = self.request
        if isinstance(event, Tournament):
            state, has_ended = int(event.progress.state), event.HasField("end_time")
            start = wire.millis(event.start_time) or wire.millis(event.settings.start_time)
        else:
            state, has_ended, start = event.state, event.state == TABLE_STATE_CLOSED, 0
        starts = self._starts()
        return (
            not (request.open_only and has_ended)
            and (not request.states or state in request.states)
            and (starts == periods.ALWAYS or (start > 0 and start in starts))
            and request.external_id in ("", event.external_id)
            and all(event.metadata.get(key) == value for key, value in request.metadata.items())
        )

    def _starts(self) -> range:
        if isinstance(self.request, ListTablesRequest):
            return periods.ALWAYS
        return periods.between(self.request, "min_start_time", "max_start_time")
