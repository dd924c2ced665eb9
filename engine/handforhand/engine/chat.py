"""What is said at a table. It is in no journal: a few lines are kept for a while, and no names."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum
from typing import Final

from handforhand.engine.refusals import NotNow
from handforhand.engine.text import require_line, require_name
from handforhand.engine.units import HOUR, SECOND, Chips, Millis

LONGEST_REMARK: Final = 200
MOST_KEPT: Final = 30  # of the table's, and again of its spectators'
KEPT_FOR: Final[Millis] = HOUR
WINDOW: Final[Millis] = 10 * SECOND
MOST_BY_ONE: Final = 5  # in a window
MOST_BY_ALL: Final = 20  # likewise, of the table and again of its spectators

# Embeddings, overrides, isolates and marks, which could reorder the text around a line.
_DIRECTIONS: Final = dict.fromkeys(
    [0x061C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
)


class Voice(Enum):
    PLAYER = "player"
    SPECTATOR = "spectator"
    STAFF = "staff"


class Silenced(NotNow):
    def __init__(self) -> None:
        super().__init__("a director has silenced you, or this whole event's chat")


class ChatClosed(NotNow):
    def __init__(self) -> None:
        super().__init__("a player is all-in near the money: chat opens when the hand ends")


class NotYourTable(NotNow):
    def __init__(self) -> None:
        super().__init__("whoever is playing in an event may chat only at their own table")


@dataclass(frozen=True, slots=True)
class Remark:
    id: int
    at: Millis
    voice: Voice
    speaker: str
    text: str
    request: str = ""  # a digest, by which a repeat is known

    @property
    def from_the_rail(self) -> bool:
        return self.voice is Voice.SPECTATOR


@dataclass(frozen=True, slots=True)
class Talk:
    """The spectators have limits of their own, so they can neither drown nor slow the players."""

    remarks: tuple[Remark, ...] = ()

    def as_of(self, now: Millis) -> "Talk":
        return Talk(tuple(each for each in self.remarks if now - each.at < KEPT_FOR))

    def wait_for(self, new: Remark) -> Millis:
        """How long until it may be said. Nobody keeps staff waiting."""
        lately = [each for each in self._beside(new) if 0 <= new.at - each.at < WINDOW]
        own = [each for each in lately if each.speaker == new.speaker]
        limits = [(own, MOST_BY_ONE)] + [(lately, MOST_BY_ALL)] * (new.voice is not Voice.STAFF)
        ends = (said[-most].at + WINDOW for said, most in limits if len(said) >= most)
        return max(ends, default=new.at) - new.at

    def with_(self, new: Remark) -> "Talk":
        """Its id is the time, where that rises, so ids go on rising after all has been dropped."""
        dropped = self._beside(new)[: 1 - MOST_KEPT]
        id = max(new.at, self.remarks[-1].id + 1 if self.remarks else 0)
        return Talk((*(each for each in self.remarks if each not in dropped), replace(new, id=id)))

    def _beside(self, new: Remark) -> list[Remark]:
        return [each for each in self.remarks if each.from_the_rail == new.from_the_rail]


def is_closed(near_the_money: bool, stacks: Iterable[Chips]) -> bool:
    """To a table's players. `stacks` are what those dealt into the hand under way have behind."""
    return near_the_money and 0 in stacks


def voice_of(*, silenced: bool, playing: bool, seated_here: bool, closed: bool) -> Voice:
    """Of anybody but staff. Refuses one who may not speak at this table now."""
    if silenced:
        raise Silenced
    if not playing:
        return Voice.SPECTATOR
    if not seated_here:
        raise NotYourTable
    if closed:
        raise ChatClosed
    return Voice.PLAYER


def as_said(text: str) -> str:
    require_line("text", text, LONGEST_REMARK)
    plain = text.translate(_DIRECTIONS).strip()
    require_name("text", plain, LONGEST_REMARK)
    return plain
