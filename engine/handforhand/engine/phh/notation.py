"""The spelling of one action, such as `p3 cbr 300 # a comment`."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Final, TypeAlias, final

from handforhand.engine import cards
from handforhand.engine.cards import Cards
from handforhand.engine.hand.actions import Call, Fold, RaiseTo
from handforhand.engine.phh.refusals import BadAction
from handforhand.engine.rules import MOST_SEATS
from handforhand.engine.units import Chips, Seat

_SEATS: Final = {f"p{seat}": seat for seat in range(1, MOST_SEATS + 1)}
_WHOLE_NUMBER: Final = re.compile(r"([0-9]{1,18})(\.00?)?")


@final
@dataclass(frozen=True, slots=True)
class DealHole:
    seat: Seat
    cards: Cards  # those of the two that were seen


@dataclass(frozen=True, slots=True)
class DealBoard:
    cards: Cards


@dataclass(frozen=True, slots=True)
class Play:
    seat: Seat
    action: Fold | Call | RaiseTo  # a check is spelt like a call


@dataclass(frozen=True, slots=True)
class Show:
    seat: Seat
    cards: Cards  # those that it names: `sm -` names none, and shows what was dealt


@dataclass(frozen=True, slots=True)
class Muck:
    seat: Seat


Step: TypeAlias = DealHole | DealBoard | Play | Show | Muck


@lru_cache(maxsize=1 << 15)  # the same few thousand actions make up most of any file
def parse(text: str) -> Step | None:
    """None for a blank or a bare comment."""
    match text.partition("#")[0].split():
        case []:
            return None
        case ["d", "dh", player, hole]:
            return DealHole(_seat(player), _hole_cards(hole))
        case ["d", "db", board]:
            return DealBoard(_cards(board))
        case [player, "f"]:
            return Play(_seat(player), Fold())
        case [player, "cc"]:
            return Play(_seat(player), Call())
        case [player, "cbr", total]:
            return Play(_seat(player), RaiseTo(_chips(total)))
        case [player, "sm"]:
            return Muck(_seat(player))
        case [player, "sm", hole]:
            return Show(_seat(player), () if hole == "-" else _hole_cards(hole))
    raise BadAction("not a hold'em action: d dh, d db, f, cc, cbr or sm")


def _seat(player: str) -> Seat:
    if player not in _SEATS:
        raise BadAction(f"{player!r} is not a player: they are p1 to p{MOST_SEATS}")
    return _SEATS[player]


def _chips(text: str) -> Chips:
    whole = _WHOLE_NUMBER.fullmatch(text)
    if not whole:
        raise BadAction(f"{text!r} is not a whole number of chips")
    return int(whole[1])


@lru_cache(maxsize=1 << 12)  # room for every two cards
def _hole_cards(text: str) -> Cards:
    if len(text) != 4:
        raise BadAction(f"{text!r} is not two cards, such as AsTh or ????")
    if "?" in text:
        text = "".join([card for card in (text[:2], text[2:]) if "?" not in card])
    return _cards(text)


def _cards(text: str) -> Cards:
    try:
        return cards.parse(text)
    except ValueError as error:
        raise BadAction(str(error)) from None
