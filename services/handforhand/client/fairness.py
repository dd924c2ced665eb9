"""Checking one deal, as docs/play/fairness.md describes. It shares no code with the server."""

from dataclasses import dataclass
from enum import StrEnum
from hashlib import sha256
from typing import Final

from google.protobuf.json_format import MessageToJson

from handforhand.v1.deal_record_pb2 import DealRecord
from handforhand.v1.play_service_pb2 import GetDealProofResponse

SEED_BYTES: Final = 16

_DECK: Final = range(52)
_SEATS: Final = range(1, 11)
_CARDS: Final = frozenset(rank + suit for rank in "23456789TJQKA" for suit in "cdhs")


class Verdict(StrEnum):
    CHECKED = "checked"  # the promised deck was dealt, and the player's own seed cut it
    UNCUT = "uncut"  # the promised deck was dealt, but with no seed of the player's
    UNCHECKED = "unchecked"  # the player saw no promise, or got no proof
    SEED_LEFT_OUT = "seed_left_out"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class DealCheck:
    record: DealRecord
    verdict: Verdict
    why: str

    @property
    def is_alarming(self) -> bool:
        return self.verdict in (Verdict.FAILED, Verdict.SEED_LEFT_OUT)

    @property
    def withheld(self) -> int:
        """Each seed that was promised and not revealed doubles the deals to choose from."""
        return sum(not each.seed for each in self.record.proof.contributions)

    def to_json(self) -> str:
        """For `handforhand verify`. It has the player's cards."""
        return MessageToJson(self.record)


def digest(tag: int, *parts: bytes) -> bytes:
    return sha256(bytes([tag]) + b"".join(parts)).digest()


def check(record: DealRecord) -> DealCheck:
    if not record.promise:
        return DealCheck(record, Verdict.UNCHECKED, "no promise of its deck was seen")
    if not record.HasField("proof"):
        return DealCheck(record, Verdict.UNCHECKED, "the server gave no proof")
    if fault := _fault_in(record):
        return DealCheck(record, Verdict.FAILED, fault)
    if record.own in record.proof.contributions and record.own.seed:
        return DealCheck(record, Verdict.CHECKED, "your seed cut the deck that was promised")
    if record.seed_accepted:
        why = "the server accepted your seed, and left it out of the cut"
        return DealCheck(record, Verdict.SEED_LEFT_OUT, why)
    why = "the promised deck was dealt, but no seed of yours cut it"
    return DealCheck(record, Verdict.UNCUT, why)


def promise_of(proof: GetDealProofResponse) -> bytes:
    """Empty if it is malformed: with parts of other lengths, one hash could stand for two decks."""
    given, seats = proof.contributions, [each.seat for each in proof.contributions]
    is_well_formed = (
        [len(leaf) for leaf in proof.leaves] == [32] * len(_DECK)
        and seats == [seat for seat in _SEATS if seat in seats]
        and all(len(c.commitment) == 32 and len(c.seed) in (0, SEED_BYTES) for c in given)
        and all(o.index in _DECK and len(o.salt) == 16 and o.card in _CARDS for o in proof.openings)
    )
    if not is_well_formed:
        return b""
    return digest(3, digest(1, *proof.leaves), *(bytes([c.seat]) + c.commitment for c in given))


def opened(proof: GetDealProofResponse) -> dict[int, str]:
    """The cards of a well-formed proof, by the seat that they fall to. The board's is 0."""
    at = _by_position(proof)
    places = {0: range(5)} | {seat: _positions(seat) for seat in _SEATS}
    cards = {seat: " ".join(at[p] for p in its if p in at) for seat, its in places.items()}
    return {seat: its for seat, its in cards.items() if its}


def _fault_in(record: DealRecord) -> str:
    proof, own = record.proof, record.own
    commitments = {each.seat: each.commitment for each in proof.contributions}
    if promise_of(proof) != record.promise:
        return "the deck that was dealt is not the one that was promised"
    if list(commitments) != list(record.promised_seats):
        return "other seats cut the deck than those that were promised"
    if own.seed and commitments.get(own.seat) != own.commitment:
        return "the promise does not hold your commitment"
    if any(c.seed and digest(2, c.seed) != c.commitment for c in proof.contributions):
        return "a seed is not the one that its player committed to"
    if any(digest(0, o.salt, o.card.encode()) != proof.leaves[o.index] for o in proof.openings):
        return "a card is not the one that was sealed"
    if len({each.card for each in proof.openings}) < len(proof.openings):
        return "a card is in the deck twice"
    at, seen = _by_position(proof), list(enumerate(record.board))
    for held in record.holdings:
        seen += enumerate(held.cards, _positions(held.seat).start)
    return next(
        (f"{card} was not due where it was dealt" for p, card in seen if at.get(p) != card), ""
    )


def _by_position(proof: GetDealProofResponse) -> dict[int, str]:
    seeds = (bytes([c.seat]) + c.seed for c in proof.contributions if c.seed)
    cut = digest(4, digest(1, *proof.leaves), *seeds)
    order = sorted(_DECK, key=lambda index: digest(5, cut, bytes([index])))
    return {order.index(each.index): each.card for each in proof.openings}


def _positions(seat: int) -> range:
    return range(3 + 2 * seat, 5 + 2 * seat)
