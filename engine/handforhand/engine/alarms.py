"""The one way that anything happens later, or anywhere else."""

from dataclasses import dataclass
from typing import Final, Generic, TypeVar

from handforhand.engine.units import Millis

AT_ONCE: Final[Millis] = 0

Message_co = TypeVar("Message_co", covariant=True)


@dataclass(frozen=True, slots=True)
class Alarm(Generic[Message_co]):
    """Replaces the game's alarm of the same name. Without a message, it only clears that one."""

    name: str
    message: Message_co | None = None
    due: Millis = AT_ONCE


@dataclass(frozen=True, slots=True)
class Wake:
    """Time has passed: the game should do whatever has fallen due."""


def wake_at(due: Millis | None) -> Alarm[Wake]:
    return Alarm("wake") if due is None else Alarm("wake", Wake(), due)
