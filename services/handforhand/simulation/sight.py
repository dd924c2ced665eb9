"""What the player to act can see, as the gateway would have told them."""

from handforhand.client.bots import Spot
from handforhand.engine.hand.actions import OutOfTurn
from handforhand.engine.hand.state import Hand, Player
from handforhand.engine.table.state import Table
from handforhand.engine.units import PlayerId
from handforhand.v1 import table_pb2 as pb
from handforhand.views import tables, wire


class Sight:
    """Of one hand, in which nobody sits out or uses their time bank.

    Building the table's message takes longer than playing an action, so it is built once, with no
    hidden card in it, and then amended. Each spot gets a copy, with its player's cards added.
    """

    def __init__(self, table_id: str, table: Table, hand: Hand) -> None:
        self._id, self._table, self._hand = table_id, table, hand
        self._public = tables.seen_by(table_id, table, "")
        self._index = {seat.seat: n for n, seat in enumerate(self._public.seats)}
        self._last: Player | None = None

    def next_turn(self) -> tuple[PlayerId, Spot]:
        """To be called once for each turn."""
        asked, turn = tables.prompt(self._id, self._table), self._table.turn
        if asked is None or turn is None:
            raise OutOfTurn(None)
        self._catch_up()
        self._last = self._hand.at[turn.seat]
        seen = pb.Table()
        seen.CopyFrom(self._public)
        player, prompt = asked
        shown = seen.hand.turn
        shown.seat = turn.seat
        shown.time_bank_start_time.CopyFrom(prompt.time_bank_start_time)
        shown.deadline.CopyFrom(prompt.deadline)
        seen.seats[self._index[turn.seat]].cards.extend(wire.cards(self._last.cards))
        return player, Spot(seen, prompt)

    def _catch_up(self) -> None:
        hand, public = self._hand, self._public.hand
        if len(hand.board) > len(public.board):
            public.board[:] = wire.cards(hand.board)
            self._cut_pots()
            for player in hand.players:
                self._amend(player)
        elif self._last:
            self._amend(self._last)
            if hand.board and self._last.folded:
                self._cut_pots()

    def _cut_pots(self) -> None:
        del self._public.hand.pots[:]
        self._public.hand.pots.extend(tables.pots_of(self._hand))

    def _amend(self, player: Player) -> None:
        seat = self._public.seats[self._index[player.seat]]
        self._public.hand.pot += seat.stack - player.stack
        seat.stack, seat.bet, seat.folded = player.stack, player.bet, player.folded
