"""The bytes of a deal that players can check, and of an event's draws: see docs/play/fairness.md.

Every part of a hash has a fixed length, so no two lists of parts give the same bytes.
"""

import struct
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256, shake_256
from operator import itemgetter
from typing import Final, Protocol

from handforhand.engine.cards import NAMES, Card, Cards
from handforhand.engine.chance import Chance
from handforhand.engine.units import Seat

KEY_BYTES: Final = 32
SEED_BYTES: Final = 16
HASH_BYTES: Final = 32

_DECK: Final = range(len(NAMES))
_BYTE: Final = tuple(bytes([n]) for n in range(256))
_INDEXES: Final = _BYTE[: len(_DECK)]
_RANKS, _SUITS = ("".join(letters).encode() for letters in zip(*NAMES, strict=True))
_SALTED_CARDS: Final = struct.Struct("18s" * len(_DECK))


@dataclass(frozen=True, slots=True)
class Contribution:
    seat: Seat
    commitment: bytes
    seed: bytes = b""  # once it has been revealed


@dataclass(frozen=True, slots=True)
class BaseDeck:
    """The cards are in the order of their leaves, which is uniform since the salts are."""

    cards: bytes  # by index
    leaves: tuple[bytes, ...]  # by index
    salted: tuple[bytes, ...]  # by card: its salt and its name

    def salt(self, card: Card) -> bytes:
        return self.salted[card][:16]

    @property
    def seal(self) -> bytes:
        return sha256(b"\1" + b"".join(self.leaves)).digest()


def new_key(chance: Chance) -> bytes:
    return chance.randrange(256**KEY_BYTES).to_bytes(KEY_BYTES)


def base_deck(key: bytes) -> BaseDeck:
    """The names are written in among the salts at once, which is quicker than one by one."""
    stream = bytearray(shake_256(key).digest(_SALTED_CARDS.size))
    stream[16::18], stream[17::18] = _RANKS, _SUITS
    salted = _SALTED_CARDS.unpack(stream)
    leaves = _each_hashed(b"\0", salted)
    in_order = sorted(_DECK, key=leaves.__getitem__)
    return BaseDeck(bytes(in_order), itemgetter(*in_order)(leaves), salted)


def commitment(seed: bytes) -> bytes:
    return sha256(b"\2" + seed).digest()


def opens(seed: bytes, committed: bytes) -> bool:
    return len(seed) == SEED_BYTES and commitment(seed) == committed


def promise(seal: bytes, by_seat: Iterable[Contribution]) -> bytes:
    return sha256(b"\3" + seal + b"".join([_BYTE[c.seat] + c.commitment for c in by_seat])).digest()


def cut(seal: bytes, by_seat: Iterable[Contribution]) -> bytes:
    revealed = [_BYTE[c.seat] + c.seed for c in by_seat if c.seed]
    return sha256(b"\4" + seal + b"".join(revealed)).digest()


def order(of_cut: bytes) -> list[int]:
    """The index in the base deck of the card at each position."""
    return sorted(_DECK, key=_each_hashed(b"\5" + of_cut, _INDEXES).__getitem__)


def dealt(base: bytes, in_order: list[int], seats: Iterable[Seat]) -> Cards:
    """As a dealer takes them: two for each of those seats, and then the board."""
    deck = bytes(in_order).translate(base.ljust(256))
    return (*b"".join([deck[3 + 2 * seat : 5 + 2 * seat] for seat in seats]), *deck[:5])


def _each_hashed(prefix: bytes, endings: Iterable[bytes]) -> list[bytes]:
    """To copy a hash that has begun is quicker than to begin one."""
    begun, digests = sha256(prefix).copy, []
    for ending in endings:
        each = begun()
        each.update(ending)
        digests.append(each.digest())
    return digests


def draw_seal(key: bytes) -> bytes:
    return sha256(b"\6" + key).digest() if key else b""


class Draw:
    """One of an event's draws. Each choice in it is the next digit of one 256-bit number."""

    def __init__(self, key: bytes, number: int) -> None:
        self._left = int.from_bytes(sha256(b"\7" + key + number.to_bytes(8)).digest())

    def randrange(self, stop: int, /) -> int:
        self._left, choice = divmod(self._left, stop)
        return choice


class KeepsDraws(Protocol):
    @property
    def draw_key(self) -> bytes: ...

    @property
    def draws(self) -> int: ...


def next_draw(event: KeepsDraws, otherwise: Chance) -> Chance:
    """What is recorded of the draw must count it. A rehearsal has no key, nor has format 1."""
    return Draw(event.draw_key, event.draws + 1) if event.draw_key else otherwise
