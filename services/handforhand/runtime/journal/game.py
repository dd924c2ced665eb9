"""What a journal must know of the kind of game that it keeps."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Final, Generic, Protocol, TypeVar

from handforhand.engine.alarms import Alarm
from handforhand.engine.refusals import Refusal
from handforhand.engine.units import Millis
from handforhand.runtime.store import Command
from handforhand.store.v1.journal_pb2 import Broadcast


class State(Protocol):
    def record(self, event: Any) -> None: ...

    def take_news(self) -> list[Any]: ...


S = TypeVar("S", bound=State)

CHRONICLE: Final = "chronicle"  # a shelf that is a list


@dataclass(frozen=True, slots=True)
class Shelved:
    """A numbered record that is kept after its commit has been trimmed from the log."""

    shelf: str
    number: int
    record: bytes


@dataclass(frozen=True, slots=True)
class Listing:
    """The journal joins a directory, or leaves it."""

    directory: str
    created_at: Millis
    listed: bool = True


@dataclass(slots=True)
class Consequences:
    """All that is committed along with a command's events."""

    broadcast: Broadcast
    alarms: Sequence[Alarm[Any]]
    shelved: list[Shelved] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)
    writes: list[Command] = field(default_factory=list)  # to other keys of the journal's hash tag
    chapter: bytes = b""  # for the chronicle, from which the game is audited
    fallback: Any = None  # a state to start again from, should the log or the snapshot be damaged


@dataclass(frozen=True)
class Game(Generic[S]):
    name: str
    commits_kept: int  # for streams that resume
    new: Callable[[], S]
    missing: Callable[[str], Refusal]
    encode_state: Callable[[S], bytes]
    decode_state: Callable[[bytes], S]
    encode_events: Callable[[Sequence[Any]], bytes]
    decode_events: Callable[[bytes], list[Any]]
    encode_message: Callable[[Any], bytes]
    consequences: Callable[[str, S, Sequence[Any], Millis], Consequences]
    report: Callable[[str, S, Sequence[Any]], None]  # logs events, once they are stored
