"""Who gave a director's command, and why. The commit that holds it says when."""

from dataclasses import dataclass
from typing import Protocol

from handforhand.engine.phrases import Text
from handforhand.engine.text import require_line


class TakesDirection(Protocol):
    directives: int

    def record(self, event: "Directed") -> None: ...


@dataclass(frozen=True, slots=True)
class Directed:
    number: int  # from 1
    by: str
    command: str
    detail: Text
    reason: Text

    def apply(self, game: TakesDirection) -> None:
        game.directives = self.number


@dataclass(frozen=True, slots=True)
class Signature:
    by: str
    reason: Text = ""

    def __post_init__(self) -> None:
        if isinstance(self.reason, str):
            require_line("reason", self.reason)

    def sign(self, game: TakesDirection, command: str, detail: Text = "") -> None:
        game.record(Directed(game.directives + 1, self.by, command, detail, self.reason))
