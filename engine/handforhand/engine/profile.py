"""What lasts of a player from event to event: their name, and whether they may play."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Final, TypeAlias

from handforhand.engine.alarms import Alarm, Wake
from handforhand.engine.chance import Chance
from handforhand.engine.directives import Directed, Signature
from handforhand.engine.marks import Marked
from handforhand.engine.plain import Plain
from handforhand.engine.refusals import NotNow
from handforhand.engine.text import require_line, require_person
from handforhand.engine.units import HOUR, Millis, PlayerId

MOST_NAMES_IN_A_DAY: Final = 5  # that a player chooses: every open event is told of each


class PlayerBarred(NotNow):
    def __init__(self) -> None:
        super().__init__("this player is barred from entering: only the operator can lift that")


class PlayerBeingErased(NotNow):
    def __init__(self) -> None:
        super().__init__("this player is being erased: try again once that is done")


class NameFixed(NotNow):
    def __init__(self, name: str) -> None:
        super().__init__(f"the operator has fixed this player's name as {name!r}")
        self.name = name


class TooManyRenames(NotNow):
    def __init__(self) -> None:
        super().__init__(f"a player may change their name {MOST_NAMES_IN_A_DAY} times in 24 hours")
        self.most = MOST_NAMES_IN_A_DAY


@dataclass(frozen=True, slots=True)
class Erasure:
    alias: str  # takes the place of their name, and of their id unless that is kept
    keeps_id: bool


@dataclass(slots=True)
class Profile(Plain["ProfileEvent"]):
    player: PlayerId = ""  # empty once it has been erased
    name: str = ""
    name_fixed: bool = False
    barred: bool = False
    bar_reason: str = ""
    erasure: Erasure | None = None  # that is under way
    erased_at: Millis = 0
    chose_at: list[Millis] = field(default_factory=list)  # their last few names

    @property
    def is_shut_out(self) -> bool:
        return self.barred or self.erasure is not None

    def admit(self, name: str) -> str:
        """The name under which they enter an event, if they ask for `name`. Empty if none."""
        _require_no_erasure(self)
        if self.barred:
            raise PlayerBarred
        return self.name if self.name_fixed else name or self.name


@dataclass(frozen=True, slots=True)
class Identified:
    player: PlayerId
    at: Millis

    def apply(self, profile: Profile) -> None:
        profile.player, profile.created_at = self.player, profile.created_at or self.at


@dataclass(frozen=True, slots=True)
class Introduced:
    """Unlike a new name, a first one changes nothing in the events that they are in."""

    name: str

    def apply(self, profile: Profile) -> None:
        profile.name = self.name


@dataclass(frozen=True, slots=True)
class NameSet:
    name: str
    fixed: bool
    chosen_at: Millis = 0  # if by the player

    def apply(self, profile: Profile) -> None:
        profile.name, profile.name_fixed = self.name, self.fixed
        if self.chosen_at:
            profile.chose_at = [*profile.chose_at, self.chosen_at][-MOST_NAMES_IN_A_DAY:]


@dataclass(frozen=True, slots=True)
class BarSet:
    barred: bool
    reason: str

    def apply(self, profile: Profile) -> None:
        profile.barred, profile.bar_reason = self.barred, self.reason


@dataclass(frozen=True, slots=True)
class ErasureBegun:
    erasure: Erasure
    at: Millis

    def apply(self, profile: Profile) -> None:
        profile.erasure = self.erasure


ProfileEvent: TypeAlias = (
    Identified | Introduced | NameSet | BarSet | ErasureBegun | Directed | Marked
)


class Errand(StrEnum):
    """What a change leaves to do in other journals. Each is the name of an alarm."""

    RENAME = "rename"
    TURN_AWAY = "turn_away"
    ERASE = "erase"


def introduce(profile: Profile, player: PlayerId, name: str, now: Millis) -> None:
    require_person(player, name)
    if not (profile.name or profile.erasure):
        _identify(profile, player, now)
        profile.record(Introduced(name))


def choose_name(profile: Profile, player: PlayerId, name: str, now: Millis) -> None:
    """The player's own doing."""
    require_person(player, name)
    _require_no_erasure(profile)
    if name != profile.name:
        if profile.name_fixed:
            raise NameFixed(profile.name)
        if sum(now - at < 24 * HOUR for at in profile.chose_at) >= MOST_NAMES_IN_A_DAY:
            raise TooManyRenames
        _identify(profile, player, now)
        profile.record(NameSet(name, fixed=False, chosen_at=now))


def rename(
    profile: Profile, player: PlayerId, name: str, fixed: bool | None, by: Signature, now: Millis
) -> None:
    require_person(player, name)
    _require_no_erasure(profile)
    _identify(profile, player, now)
    by.sign(profile, "rename_player")
    profile.record(NameSet(name, profile.name_fixed if fixed is None else fixed))


def bar(profile: Profile, player: PlayerId, reason: str, by: Signature, now: Millis) -> None:
    """The reason is not in the directive, which an erasure would leave."""
    require_line("reason", reason)
    _require_no_erasure(profile)
    _identify(profile, player, now)
    by.sign(profile, "bar_player")
    profile.record(BarSet(True, reason))


def unbar(profile: Profile, by: Signature) -> None:
    if profile.barred:
        by.sign(profile, "unbar_player")
        profile.record(BarSet(False, ""))


def begin_erasure(
    profile: Profile, player: PlayerId, keeps_id: bool, by: Signature, now: Millis, chance: Chance
) -> Erasure:
    """One that is under way goes on as it began. With no `player`, they have yet to be found."""
    erasure = profile.erasure or Erasure(f"erased-{chance.randrange(16**10):010x}", keeps_id)
    if not profile.erasure:
        _identify(profile, player, now)
        by.sign(profile, "erase_player")
        profile.record(ErasureBegun(erasure, now))
    return erasure


def erased(profile: Profile, now: Millis) -> Profile:
    """All that is left. It is no event, since the earlier events must go. A bar stays."""
    keeps_id = profile.erasure is not None and profile.erasure.keeps_id
    return Profile(
        created_at=profile.created_at,
        directives=profile.directives,
        mark=profile.mark,
        player=profile.player if keeps_id else "",
        barred=profile.barred,
        erased_at=now,
    )


def alarms(profile: Profile, events: Sequence[ProfileEvent]) -> list[Alarm[Wake]]:
    return [Alarm(errand.value, Wake()) for errand in _errands(events)]


def _errands(events: Sequence[ProfileEvent]) -> Iterator[Errand]:
    for event in events:
        match event:
            case NameSet():
                yield Errand.RENAME
            case BarSet(barred=True):
                yield Errand.TURN_AWAY
            case ErasureBegun():
                yield Errand.ERASE


def _identify(profile: Profile, player: PlayerId, now: Millis) -> None:
    if not profile.player:
        profile.record(Identified(player, now))


def _require_no_erasure(profile: Profile) -> None:
    if profile.erasure:
        raise PlayerBeingErased
