"""A bot's entry in an event: how it arrives, when it is over, and how it went."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Final, Protocol

from handforhand.cli.printing import counted, money
from handforhand.cli.remote.showing import words
from handforhand.cli.remote.showing.json_form import json_form
from handforhand.client import Client, NotAllowedNow, NotFound, PlayerSeat
from handforhand.engine.refusals import Refusal
from handforhand.v1 import ledger_pb2 as ledger
from handforhand.v1 import ledger_service_pb2, table_pb2
from handforhand.v1 import table_service_pb2 as tables
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.play_service_pb2 import PlayResponse, SitInRequest, SitOutRequest

_DONE: Final = (pb.ENTRY_STATE_OUT, pb.ENTRY_STATE_REFUNDED)
_ANOTHER: Final = "To seat a second bot, give it another --player."


class BotEntry(Protocol):
    async def arrive(self, seat: PlayerSeat) -> str:
        """`seat` has had its snapshot."""

    def is_over(self, seat: PlayerSeat, message: PlayResponse) -> bool: ...

    async def go_on(self, seat: PlayerSeat) -> str:
        """Once it is over: the id of the next stage, if it has reached one."""

    async def leave(self) -> tuple[dict[str, Any], str]:
        """How it went, for scripts and for people."""


@dataclass
class InATournament:
    client: Client
    tournament: pb.Tournament
    player: str
    name: str
    _came_from: str = ""  # an earlier stage

    async def arrive(self, seat: PlayerSeat) -> str:
        id, called = self.tournament.id, self.tournament.settings.name
        if self._came_from:
            return f"{self.player} goes on to {called}."
        if seat.entry.next_tournament_id:
            return f"{self.player} has come through {called}."
        if seat.entry.state in _DONE:
            return f"{self.player} has had an entry in {called}, and a bot does not re-enter."
        if seat.entry.id:
            return f"{self.player} is in {called} already, and the bot takes over. {_ANOTHER}"
        if waiting := await _waiting(self.client, id):
            return f"{self.player}: {words.waiting(waiting)}."
        request = lobby.RegisterRequest(tournament_id=id, display_name=self.name)
        sale = await self.client.tournaments.Register(request)
        if sale.HasField("purchase"):
            return f"{self.player}: {words.waiting(sale.purchase)}."
        waits = sale.entry.state == pb.ENTRY_STATE_REGISTERED
        return f"{self.player} is in {called}{', and waits for the start' * waits}."

    def is_over(self, seat: PlayerSeat, message: PlayResponse) -> bool:
        _require_not_dropped(message.purchase)
        return seat.entry.state in _DONE and not self._is_on_its_way(seat.entry)

    async def go_on(self, seat: PlayerSeat) -> str:
        if id := seat.entry.next_tournament_id:
            self._came_from = self.tournament.id
            request = lobby.GetTournamentRequest(tournament_id=id)
            self.tournament = (await self.client.tournaments.GetTournament(request)).tournament
        return id

    def _is_on_its_way(self, entry: pb.Entry) -> bool:
        """Until its stack has arrived, the player's entry there may be one from another flight."""
        return bool(self._came_from) and entry.state == pb.ENTRY_STATE_OUT and not entry.place

    async def leave(self) -> tuple[dict[str, Any], str]:
        service, id = self.client.tournaments, self.tournament.id
        try:
            entry = (await service.GetEntry(lobby.GetEntryRequest(tournament_id=id))).entry
        except NotFound:
            return {"entry": None}, f"{self.player} has no entry."
        if entry.state not in _DONE:
            with suppress(NotAllowedNow):
                await self.client.play.SitOut(SitOutRequest(event_id=id))
            return {"entry": json_form(entry)}, f"{self.player} sits out until this is run again."
        now = await service.GetTournament(lobby.GetTournamentRequest(tournament_id=id))
        return {"entry": json_form(entry)}, self._result(entry, now.tournament.progress)

    def _result(self, entry: pb.Entry, progress: pb.Progress) -> str:
        if entry.state == pb.ENTRY_STATE_REFUNDED:
            return f"{self.player}'s entry was refunded."
        if self.tournament.stage.next_tournament_id:
            return f"{self.player} is out of {self.tournament.settings.name}."
        won = money(entry.prize + entry.bounties_won, self.tournament.settings.currency)
        field = counted(progress.entries, "entry", "entries")
        field += " so far" * (progress.registration_open or progress.full)
        return f"{self.player} took place {entry.place:,} of {field}, and won {won}."


@dataclass
class AtATable:
    client: Client
    table: table_pb2.Table
    player: str
    name: str
    chips: int | None  # or else the most allowed
    _last_seen: table_pb2.Seat | None = None

    async def arrive(self, seat: PlayerSeat) -> str:
        id, called = self.table.id, self.table.settings.name
        if any(each.player_id == self.player for each in seat.view.table.seats):
            await self.client.play.SitIn(SitInRequest(event_id=id))
            return f"{self.player} is at {called} already, and the bot takes over. {_ANOTHER}"
        if waiting := await _waiting(self.client, id):
            return f"{self.player}: {words.waiting(waiting)}."
        chips = await self._most_allowed() if self.chips is None else self.chips
        request = tables.SitDownRequest(table_id=id, display_name=self.name, chips=chips)
        sale = await self.client.tables.SitDown(request)
        if sale.HasField("purchase"):
            return f"{self.player}: {words.waiting(sale.purchase)}."
        paid = money(chips, self.table.settings.currency)
        seated = f"{self.player} has seat {sale.seat.seat} at {called} for {paid}"
        waits = " In a game of three or more, it waits for the big blind." * sale.seat.owes_blind
        return f"{seated}, with {chips:,} chips.{waits}"

    async def go_on(self, seat: PlayerSeat) -> str:
        return ""

    async def _most_allowed(self) -> int:
        """Above the table's own most for a player who has just left with more."""
        request = tables.GetBuyInRequest(table_id=self.table.id)
        return (await self.client.tables.GetBuyIn(request)).chips.max

    def is_over(self, seat: PlayerSeat, message: PlayResponse) -> bool:
        _require_not_dropped(message.purchase)
        table = seat.view.table
        for event in message.table.events:
            if event.seat_left.player_id == self.player:
                self._last_seen = event.seat_left
                return True
        mine = next((each for each in table.seats if each.player_id == self.player), None)
        if mine is None:
            return False
        self._last_seen = mine
        in_a_hand = mine.dealt_in and not table.hand.ended
        return not (mine.stack or mine.pending_chips or in_a_hand)

    async def leave(self) -> tuple[dict[str, Any], str]:
        chips: int | None = self._last_seen.stack if self._last_seen else 0
        with suppress(NotFound):  # it has been cashed out already
            left = await self.client.tables.LeaveTable(
                tables.LeaveTableRequest(table_id=self.table.id)
            )
            chips = left.cashed_out if left.HasField("cashed_out") else None
        when = "leaves when the hand ends" if chips is None else f"left with {chips:,} chips"
        return {"cashed_out": chips}, f"{self.player} {when}."


async def _waiting(client: Client, event_id: str) -> ledger.Purchase | None:
    listed = await client.ledger.ListPurchases(
        ledger_service_pb2.ListPurchasesRequest(event_id=event_id)
    )
    return next(iter(listed.purchases), None)


def _require_not_dropped(purchase: ledger.Purchase) -> None:
    dropped = {ledger.PURCHASE_STATE_REFUSED: "was refused", ledger.PURCHASE_STATE_LAPSED: "lapsed"}
    if purchase.goods == ledger.GOODS_ENTRY and purchase.state in dropped:
        why = f": {purchase.note}" * bool(purchase.note)
        raise Refusal(f"{purchase.player_id}'s purchase {dropped[purchase.state]}{why}")
