"""What lets one viewer check a finished hand's deal. It opens no card that they have not seen."""

from collections.abc import Sequence
from functools import lru_cache

from handforhand.engine import cards, fairness
from handforhand.engine.hand.events import BoardDealt, HoleCardsDealt, Shown
from handforhand.engine.refusals import NotNow
from handforhand.engine.table.events import OrderTaken, Revealed, TableEvent
from handforhand.engine.units import PlayerId
from handforhand.records import audit_trail
from handforhand.v1.play_service_pb2 import GetDealProofResponse
from handforhand.views import histories, ids


class HandNotSealed(NotNow):
    def __init__(self) -> None:
        super().__init__("that hand was dealt before this server sealed its decks: it has no proof")


class Proofs:
    """Of one hand. All that they share is worked out once, since a whole table asks together."""

    def __init__(self, table_id: str, history: Sequence[TableEvent]) -> None:
        opening = history[0]
        if not isinstance(opening, OrderTaken) or opening.deck is None:
            raise HandNotSealed
        deck, base = opening.deck, fairness.base_deck(opening.deck.key)
        self._history, self._base = history, base
        self._dealt = [event for event in history if isinstance(event, HoleCardsDealt)]
        shown = (event for event in history if isinstance(event, BoardDealt | Shown | Revealed))
        self._public = {card for event in shown for card in event.cards}
        self._shared = shared = GetDealProofResponse(leaves=base.leaves)
        if deck.promised_in:
            shared.promised_in_hand_id = ids.within(table_id, deck.promised_in)
        for each in deck.contributions:
            shared.contributions.add(seat=each.seat, commitment=each.commitment, seed=each.seed)

    def for_viewer(self, player: PlayerId) -> GetDealProofResponse:
        """With an empty `player`, as anyone may see it."""
        own, base = histories.visible_to(self._history, player), self._base
        seen = self._public.union(*(event.cards for event in self._dealt if event.entry in own))
        proof = GetDealProofResponse()
        proof.CopyFrom(self._shared)
        for index, card in enumerate(base.cards):
            if card in seen:
                proof.openings.add(index=index, salt=base.salt(card), card=cards.NAMES[card])
        return proof


@lru_cache(maxsize=64)
def of_record(table_id: str, stored: bytes) -> Proofs:
    """Kept under the record's own bytes, which change when a card is shown late."""
    return Proofs(table_id, audit_trail.decode_hand(stored))
