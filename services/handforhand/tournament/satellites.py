"""A satellite's seat, from both ends: claiming it there, and admitting its winner here."""

from contextlib import suppress

from handforhand.engine.tournament import places, tickets
from handforhand.engine.tournament.alarms import SeatClaim
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import Millis
from handforhand.internal.v1 import internal_pb2 as pb
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.kinds import profiles
from handforhand.runtime.journal.commits import Basis, HistoryLost, Position
from handforhand.runtime.rpc.failures import Relayed, is_missing
from handforhand.tournament.servicer import Servicer


class Satellites(Servicer):
    async def admit(self, request: pb.AdmitRequest, caller: Caller) -> pb.AdmitResponse:
        id = request.tournament_id
        seat = request.ticket, request.player_id, request.display_name, request.value
        shut_out = (await profiles.read(self.node, request.player_id)).is_shut_out

        def present(t: Tournament, now: Millis) -> None:
            if shut_out:
                tickets.refuse(t, request.ticket)
            else:
                tickets.admit(t, *seat, request.currency)

        win = Basis(request.satellite_id, Position.parse(request.position))
        with suppress(HistoryLost):
            await self._run_upon(win, id, present)
        ticket, position = await self.journals.read(id, lambda t, _: t.tickets.get(request.ticket))
        if ticket is None:
            return pb.AdmitResponse()
        return pb.AdmitResponse(accepted=ticket.accepted, position=str(position))

    async def _claim(self, satellite: str, claim: SeatClaim, won_at: str) -> bool:
        """False if a failover has lost the claim or its answer."""
        request = pb.AdmitRequest(
            tournament_id=claim.target,
            ticket=f"{satellite}/{claim.entry}",
            player_id=claim.player,
            display_name=claim.name,
            value=claim.value,
            currency=claim.currency,
            satellite_id=satellite,
            position=won_at,
        )
        try:
            answer = await self.node.peers.call("tournament", claim.target, request)
        except Relayed as refusal:
            if not is_missing(refusal):
                raise
            await self._run(satellite, lambda t, _: places.settle_seat(t, claim.entry, False))
            return True
        if not answer.position:
            return False
        basis = Basis(claim.target, Position.parse(answer.position))
        try:
            await self._run_upon(
                basis, satellite, lambda t, _: places.settle_seat(t, claim.entry, answer.accepted)
            )
        except HistoryLost:
            return False
        return True
