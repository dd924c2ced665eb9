"""The director's commands. Each is signed, and answered with its effect."""

from collections.abc import Callable
from typing import Any

from google.protobuf.message import Message

from handforhand.engine.directives import Signature
from handforhand.engine.refusals import InvalidField
from handforhand.engine.tournament import amendments, desk, edits, penalties, premises, stoppages
from handforhand.engine.tournament.entry import Destination
from handforhand.engine.tournament.premises import Premises
from handforhand.engine.tournament.refusals import require_not_over
from handforhand.engine.tournament.settings import Settings
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import Millis
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.kinds.tournament import TOURNAMENTS
from handforhand.runtime.journal import marking
from handforhand.runtime.journal.journals import Contended
from handforhand.runtime.rpc import methods
from handforhand.runtime.rpc.callers import signature
from handforhand.tournament.stages import Stages, require_rights_to_the_event
from handforhand.v1 import director_service_pb2 as pb
from handforhand.views import ids, masks, preconditions, terms, tournaments, wire


class Director(Stages):
    async def update_tournament(
        self, request: pb.UpdateTournamentRequest, caller: Caller
    ) -> Message:
        wanted = await self._edit_of(request)
        return await self._direct(
            request,
            caller,
            lambda t, now, by: edits.edit(t, wanted(t.settings), now, by),
            lambda t: premises.of_edit(t, wanted(t.settings)),
        )

    async def start_tournament(self, request: pb.StartTournamentRequest, caller: Caller) -> Message:
        return await self._direct(request, caller, desk.start, premises.of_start)

    async def pause_tournament(self, request: pb.PauseTournamentRequest, caller: Caller) -> Message:
        return await self._direct(request, caller, lambda t, _, by: desk.pause(t, by))

    async def resume_tournament(
        self, request: pb.ResumeTournamentRequest, caller: Caller
    ) -> Message:
        return await self._direct(request, caller, desk.resume, premises.of_resume)

    async def adjourn_tournament(
        self, request: pb.AdjournTournamentRequest, caller: Caller
    ) -> Message:
        until = wire.millis_or(request, "resume_time", 0)
        return await self._direct(
            request,
            caller,
            lambda t, now, by: stoppages.adjourn(t, until, now, by),
            premises.of_resume,
        )

    async def set_clock(self, request: pb.SetClockRequest, caller: Caller) -> Message:
        level = request.level if request.HasField("level") else None
        left = wire.millis_or(request, "time_left", None)
        return await self._direct(
            request,
            caller,
            lambda t, now, by: desk.set_clock(t, level, left, now, by),
            lambda t: premises.of_set_clock(t, level, left),
        )

    async def replace_steps(self, request: pb.ReplaceStepsRequest, caller: Caller) -> Message:
        coming = terms.read_steps(request.steps)
        return await self._direct(
            request,
            caller,
            lambda t, _, by: desk.replace_coming_steps(t, coming, by),
            premises.of_replace_steps,
        )

    async def close_registration(
        self, request: pb.CloseRegistrationRequest, caller: Caller
    ) -> Message:
        return await self._direct(
            request,
            caller,
            lambda t, _, by: desk.close_registration(t, by),
            premises.of_close_registration,
        )

    async def move_player(self, request: pb.MovePlayerRequest, caller: Caller) -> Message:
        if ids.event_of(ids.checked("table_id", request.table_id)) != request.tournament_id:
            raise InvalidField("table_id", "must be a table of this tournament")
        to = Destination(ids.split(request.table_id)[1], request.seat)
        return await self._direct(
            request,
            caller,
            lambda t, _, by: desk.move(t, request.player_id, to, by),
            lambda t: premises.of_move(t, request.player_id),
        )

    async def disqualify_player(
        self, request: pb.DisqualifyPlayerRequest, caller: Caller
    ) -> Message:
        def require(t: Tournament) -> None:
            if t.settings.flights > 1:
                require_rights_to_the_event(t, request.tournament_id, caller, "a disqualification")
            require_not_over(t)

        response = await self._direct(
            request,
            caller,
            lambda t, _, by: desk.disqualify(t, request.player_id, by),
            lambda t: premises.of_disqualify(t, request.player_id),
            require=require,
        )
        if not request.validate_only:
            await self._spread_bans(request.tournament_id)
        return response

    async def penalise_player(self, request: pb.PenalisePlayerRequest, caller: Caller) -> Message:
        player, hands, rounds = request.player_id, request.hands, request.rounds
        return await self._direct(
            request,
            caller,
            lambda t, _, by: penalties.give(t, player, hands, rounds, by),
            lambda t: premises.of_penalty(t, player, rounds),
        )

    async def lift_penalty(self, request: pb.LiftPenaltyRequest, caller: Caller) -> Message:
        return await self._direct(
            request,
            caller,
            lambda t, _, by: penalties.lift(t, request.player_id, by),
            lambda t: premises.of_penalty(t, request.player_id),
        )

    async def correct_stack(self, request: pb.CorrectStackRequest, caller: Caller) -> Message:
        player, chips = request.player_id, request.chips
        return await self._direct(
            request,
            caller,
            lambda t, _, by: desk.correct_stack(t, player, chips, by),
            lambda t: premises.of_correct_stack(t, player),
        )

    async def void_hand(self, request: pb.VoidHandRequest, caller: Caller) -> Message:
        table_id, hand = ids.split(request.hand_id)
        id, table = ids.split(table_id)
        return await self._direct(
            request, caller, lambda t, _, by: desk.void_hand(t, table, hand, by), id=id
        )

    async def announce(self, request: pb.AnnounceRequest, caller: Caller) -> Message:
        return await self._direct(
            request, caller, lambda t, now, by: desk.announce(t, request.text, now, by)
        )

    async def cancel_tournament(
        self, request: pb.CancelTournamentRequest, caller: Caller
    ) -> Message:
        how = wire.member(desk.Cancellation, request, "cancellation")

        def cancel(t: Tournament, now: Millis, by: Signature) -> None:
            if t.settings.flights == 1:  # the next stage has nobody but this one's players
                require_rights_to_the_event(t, request.tournament_id, caller, "cancelling it")
            desk.cancel(t, how, now, self.chance, by)

        return await self._direct(request, caller, cancel, lambda t: premises.of_cancel(t, how))

    async def amend_result(self, request: pb.AmendResultRequest, caller: Caller) -> Message:
        return await self._direct(
            request,
            caller,
            lambda t, _, by: amendments.disqualify(t, request.player_id, by),
            premises.of_amendment,
            require=self._reopen_the_books,
        )

    async def adjust_ledger(self, request: pb.AdjustLedgerRequest, caller: Caller) -> Message:
        player, amount, payer = request.player_id, request.amount, request.from_player_id
        return await self._direct(
            request,
            caller,
            lambda t, _, by: amendments.adjust(t, player, amount, payer, by),
            premises.of_adjustment,
            require=self._reopen_the_books,
        )

    def _reopen_the_books(self, t: Tournament) -> None:
        amendments.require_ended(t)
        marking.mark_new(self.node, TOURNAMENTS, t)

    async def _edit_of(self, request: pb.UpdateTournamentRequest) -> Callable[[Settings], Settings]:
        """A target that is new, or a new currency, must be looked into before the command runs."""
        id, paths = request.tournament_id, masks.paths(request.settings, request.update_mask)
        seen = await self.journals.run(id, lambda t, _: t.settings)
        first = terms.read_edited(seen, request.settings, paths)
        completed = await self._completion_of(first) if _leads_anew(seen, first) else None

        def wanted(current: Settings) -> Settings:
            settings = terms.read_edited(current, request.settings, paths)
            if not _leads_anew(current, settings):
                return settings
            if completed is None or settings != first:
                raise Contended(id)
            return completed()

        return wanted

    async def _direct(
        self,
        request: Any,
        caller: Caller,
        command: Callable[[Tournament, Millis, Signature], None],
        rests_on: Callable[[Tournament], Premises] = lambda t: {},
        id: str = "",
        require: Callable[[Tournament], None] = require_not_over,
    ) -> Message:
        id, by = id or request.tournament_id, signature(caller, request.reason)
        response: Callable[..., Message] = methods.taking(type(request)).response

        def run(t: Tournament, now: Millis) -> str:
            require(t)
            precondition = preconditions.check(request, rests_on(t))
            command(t, now, by)
            return precondition

        def reply(t: Tournament, precondition: str, now: Millis) -> Message:
            effect = tournaments.effect(id, t, t.news, now)
            effect.precondition = precondition
            return response(effect=effect)

        return await self._answer(id, request, caller, run, reply)


def _leads_anew(was: Settings, new: Settings) -> bool:
    onward = new.format.onward()
    return onward is not None and (onward, new.currency) != (was.format.onward(), was.currency)
