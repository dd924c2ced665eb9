"""Who may not chat, in a tournament or at a standalone table."""

from dataclasses import dataclass
from typing import Final, Protocol

from handforhand.engine.directives import Directed, Signature
from handforhand.engine.refusals import NotNow
from handforhand.engine.text import require_name

EVERYONE: Final = ""
MOST_SILENCED: Final = 1000


class TakesSilences(Protocol):
    directives: int
    silenced: tuple[str, ...]

    def record(self, event: "SilenceSet | Directed") -> None: ...


@dataclass(frozen=True, slots=True)
class SilenceSet:
    speaker: str  # or EVERYONE
    on: bool

    def apply(self, game: TakesSilences) -> None:
        others = tuple(each for each in game.silenced if each != self.speaker)
        game.silenced = (*others, self.speaker) if self.on else others


class TooManySilenced(NotNow):
    def __init__(self) -> None:
        super().__init__(
            f"{MOST_SILENCED:,} are silenced here, which is the most: silence the whole event"
        )
        self.most = MOST_SILENCED


def set_silence(game: TakesSilences, speaker: str, on: bool, by: Signature) -> None:
    if speaker != EVERYONE:
        require_name("speaker_id", speaker)
    if (speaker in game.silenced) == on:
        return
    if on and speaker != EVERYONE and len({*game.silenced} - {EVERYONE}) >= MOST_SILENCED:
        raise TooManySilenced
    by.sign(game, "silence" if on else "unsilence", speaker)
    game.record(SilenceSet(speaker, on))
