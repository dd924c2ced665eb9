"""The rules that differ from one card room to another. docs/play/rules.md explains each."""

from dataclasses import dataclass
from enum import Enum
from typing import Final

from handforhand.engine.units import Chips

LEAST_SEATS: Final = 2
MOST_SEATS: Final = 10


class MinRaise(Enum):
    DOUBLE = "double"
    INCREMENT = "increment"


class AnteKind(Enum):
    BIG_BLIND = "big_blind"
    EACH = "each"


class ButtonRule(Enum):
    FORWARD = "forward"
    DEAD = "dead"


@dataclass(frozen=True, slots=True)
class Rules:
    min_raise: MinRaise = MinRaise.DOUBLE
    ante_kind: AnteKind = AnteKind.BIG_BLIND
    button: ButtonRule = ButtonRule.FORWARD


HOUSE: Final = Rules()
TDA: Final = Rules(min_raise=MinRaise.INCREMENT, button=ButtonRule.DEAD)


@dataclass(frozen=True, slots=True)
class Blinds:
    small: Chips
    big: Chips
    ante: Chips = 0
