"""An event's stages: opening them, carrying parcels between them, and reading them as one."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Final

from handforhand.engine.fairness import new_key
from handforhand.engine.labels import Labelled
from handforhand.engine.tournament import bans, endings, flow, stages
from handforhand.engine.tournament.alarms import HandOver, ToStage
from handforhand.engine.tournament.formats.stages import LAST
from handforhand.engine.tournament.settings import Settings
from handforhand.engine.tournament.staging import Parcel
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import SECOND, Millis
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.runtime.alarms.firing import OVERDUE_AFTER
from handforhand.runtime.journal.commits import Basis, HistoryLost, Position
from handforhand.runtime.journal.receipts import RequestIdReused
from handforhand.runtime.rpc.failures import PermissionDenied, Relayed, Unavailable, is_missing
from handforhand.store.v1.journal_pb2 import Alarm
from handforhand.tournament.servicer import Servicer
from handforhand.v1 import tournament_pb2
from handforhand.v1 import tournament_service_pb2 as pb
from handforhand.views import stages as views

# In case a failover has lost a stage, the order to call it off, or its parcels.
_LOOK_AGAIN_AFTER: Final[Millis] = 15 * SECOND


class WholeEventNeeded(PermissionDenied):
    def __init__(self, what: str, event: str) -> None:
        super().__init__(
            f"this token is for one stage, and {what} reaches the others: it needs one for {event}"
        )
        self.event_id = event


def require_rights_to_the_event(t: Tournament, id: str, caller: Caller, what: str) -> None:
    if t.settings.stage and caller.event_id == id:
        raise WholeEventNeeded(what, views.id_of(id, LAST))


class Stages(Servicer):
    async def _open_stages(self, id: str, count: int) -> None:
        """Their alarms would, a moment later. Whoever created the event may use them at once."""
        await asyncio.gather(*(self._open_stage(id, number) for number in range(1, count)))

    async def _as_a_whole(self, id: str, settings: Settings) -> pb.ListStagesResponse:
        """Each stage is read where it is kept warm."""

        async def read(number: int) -> tournament_pb2.Tournament:
            request = pb.GetTournamentRequest(tournament_id=views.id_of(id, number))
            ask = partial(self.node.peers.call, "tournament", request.tournament_id, request)
            try:
                found: pb.GetTournamentResponse = await ask()
            except Relayed as refusal:
                if number == LAST or not is_missing(refusal):
                    raise
                await self._open_stage(id, number)
                found = await ask()
            return found.tournament

        return views.whole(
            await asyncio.gather(*map(read, [*range(1, len(settings.stages)), LAST]))
        )

    async def _tell_stage(self, alarm: Alarm, message: ToStage) -> Millis | None:
        """It stays set until the stage's report is here, and so comes back if that is lost."""
        id, earlier = alarm.journal, views.id_of(alarm.journal, message.stage)
        await self._open_stage(id, message.stage)
        number, awaited, why = await self.journals.run(
            id, lambda t, _: (t.settings.stage, t.awaited, t.staging.called_off_because)
        )
        if message.stage not in awaited:
            return None
        if message.call_off:
            order = Basis(id, Position.parse(alarm.position))
            with suppress(HistoryLost):
                await self._run_upon(order, earlier, lambda t, now: endings.call_off(t, why, now))
        request = pb.GetTournamentRequest(tournament_id=earlier)
        if (
            await self.node.peers.call("tournament", earlier, request)
        ).tournament.stage.handed_over:
            await self._hand_over(earlier, HandOver(number))
        return self.node.clock.now() + _LOOK_AGAIN_AFTER

    async def _hand_over(self, id: str, message: HandOver) -> Millis | None:
        """The next stage says where it has got to, so this can begin again at any point."""
        if message.bans_only:
            await self._tell_of_bans(id, message.to)
            return None
        target = views.id_of(id, message.to)
        number = await self.journals.run(id, lambda t, _: t.settings.stage)
        if message.to != LAST:
            await self._open_stage(id, message.to)

        def wanted(t: Tournament, now: Millis) -> int | None:
            return t.staging.intake(number).entries if number in t.awaited else None

        with suppress(HistoryLost):
            while True:
                start, position = await self.journals.read(target, wanted)
                if start is None:
                    taken = Basis(target, position)
                    await self._run_upon(taken, id, lambda t, _: stages.note_handed_over(t))
                    return None
                sent, position = await self.journals.read(id, partial(_parcel, start))
                if sent is None:
                    break
                await self._run_upon(Basis(id, position), target, partial(_receive, sent))
        return self.node.clock.now() + OVERDUE_AFTER

    async def _spread_bans(self, id: str) -> None:
        """Its alarms would, a moment later. Whoever hears of a ban may rely on it at once."""
        with suppress(Unavailable):
            for number in await self.journals.run(id, lambda t, _: bans.to_tell(t)):
                await self._tell_of_bans(id, number)

    async def _tell_of_bans(self, id: str, number: int) -> None:
        await self._open_stage(id, number)
        made, position = await self.journals.read(id, lambda t, _: bans.imposed_here(t))
        with suppress(HistoryLost):
            basis, target = Basis(id, position), views.id_of(id, number)
            await self._run_upon(basis, target, lambda t, _: bans.hear(t, made))

    async def _open_stage(self, id: str, number: int) -> None:
        """`id` is that of any stage of the event."""
        its_id, whole = views.id_of(id, number), views.id_of(id, LAST)
        if (await self.node.store.head(its_id)).format:
            return
        event, labels = await self.journals.run(whole, lambda t, _: (t.settings, t.till.labels))

        def create(t: Tournament, now: Millis) -> None:
            flow.create_stage(t, event, number, now, new_key(self.chance))
            if labels.external_id or labels.metadata:
                t.record(Labelled(labels.metadata, external_id=labels.external_id))
            flow.proceed(t, now, self.chance)

        with suppress(RequestIdReused):  # another has just opened it
            await self.journals.create(its_id, create, None)


def _parcel(start: int, t: Tournament, now: Millis) -> Parcel | None:
    """None if a failover has undone its end."""
    return stages.parcel(t, start) if t.over else None


def _receive(sent: Parcel, t: Tournament, now: Millis) -> None:
    stages.receive(t, sent)
