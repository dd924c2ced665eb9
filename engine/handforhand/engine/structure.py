"""The steps of a blind structure."""

from dataclasses import dataclass
from typing import TypeAlias

from handforhand.engine.rules import Blinds
from handforhand.engine.units import Millis


@dataclass(frozen=True, slots=True)
class Level:
    blinds: Blinds
    duration: Millis


@dataclass(frozen=True, slots=True)
class Break:
    duration: Millis


Step: TypeAlias = Level | Break
