"""What a tournament knows as a stage of an event: what has come to it, and what it sends on."""

from dataclasses import dataclass, field

from sortedcontainers import SortedList

from handforhand.engine.labels import Metadata
from handforhand.engine.phrases import Text
from handforhand.engine.tournament.entry import Entry, Fate
from handforhand.engine.units import Chips, EntryId, Millis, Money, PlayerId


@dataclass(frozen=True, slots=True)
class Close:
    """Play has stopped, and those who were left go on."""

    level: int  # where they take it up
    survivors: int


@dataclass(frozen=True, slots=True)
class Ban:
    """A player is out of the whole event."""

    player: PlayerId
    stage: int  # which disqualified them


@dataclass(frozen=True, slots=True)
class Report:
    """A stage's last word to the next. One that was refunded has only its number and its bans."""

    stage: int
    entries: int = 0
    level: int = 0
    money: Money = 0  # all that was paid in and not paid out
    forfeited: Money = 0
    bans: tuple[Ban, ...] = ()


@dataclass(frozen=True, slots=True)
class Parcel:
    """Some of a stage's entries, as tickets to the next. The last parcel has the report."""

    stage: int
    start: int  # how many were in the parcels before it
    tickets: tuple[Entry, ...]
    metadata: tuple[Metadata, ...]  # of each
    report: Report | None
    silenced: tuple[PlayerId, ...] = ()  # of their players


@dataclass(slots=True)
class Intake:
    stage: int
    entries: int = 0
    stacks: int = 0  # of those, the survivors
    report: Report | None = None


@dataclass(slots=True)
class Staging:
    intakes: dict[int, Intake] = field(default_factory=dict)
    gathered_at: Millis | None = None  # when all had come, and those who came out had their places
    called_off: bool = False
    called_off_because: Text = ""
    close: Close | None = None
    handed_over: bool = False
    chips_kept: Chips = 0  # by those who were placed with some
    chips_removed: Chips = 0
    stacks_kept: int = 0
    bans: dict[PlayerId, Ban] = field(default_factory=dict)

    # Those who came out and have no place yet, the worst first. Equal but for the id is a tie.
    fallen: "SortedList[tuple[int, int, EntryId]]" = field(init=False, compare=False)
    second_stacks: "SortedList[tuple[int, int, EntryId]]" = field(init=False, compare=False)

    def __post_init__(self) -> None:
        self.fallen, self.second_stacks = SortedList(), SortedList()

    @property
    def unplaced(self) -> int:
        return len(self.fallen) + len(self.second_stacks)

    def intake(self, stage: int) -> Intake:
        return self.intakes.get(stage) or Intake(stage)

    def queue_of(self, entry: Entry) -> "SortedList[tuple[int, int, EntryId]]":
        return self.fallen if entry.came and entry.came.fate is Fate.OUT else self.second_stacks


def turn_of(entry: Entry) -> tuple[int, int, EntryId]:
    """In its queue. Whoever may not have a place's whole prize ties with nobody."""
    alone = entry.disqualified or (entry.came and entry.came.fate is Fate.SECOND_STACK)
    return entry.came.merit if entry.came else 0, -entry.id if alone else 0, entry.id
