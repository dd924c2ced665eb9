"""Names that come from outside a tournament, and so cannot be refused for being taken."""

from itertools import count

from handforhand.engine.profile import Profile
from handforhand.engine.text import LONGEST_NAME
from handforhand.engine.tournament.events.entries import Renamed
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import PlayerId


def rename(t: Tournament, player: PlayerId, name: str) -> None:
    """On their entries, their place in the line and their waiting purchase, if they have any."""
    held = *t.by_player.get(player, ()), t.line.waiting.get(player), t.till.by_player.get(player)
    name = free(t, player, name)
    if not t.over and any(each and each.name != name for each in held):
        t.record(Renamed(player, name))


def for_entering(t: Tournament, player: PlayerId, asked: str, profile: Profile) -> str:
    """A name from their profile gives way to one that is here already: theirs, or another's."""
    name = profile.admit(asked)
    if name == asked:
        return name
    return free(t, player, name) if asked or player not in t.by_player else ""


def free(t: Tournament, player: PlayerId, wanted: str) -> str:
    """With a number after it, if another has it."""
    name, numbers = wanted, count(2)
    while any(people.is_taken(name, player) for people in t.everybody):
        ending = f" {next(numbers)}"
        name = wanted[: LONGEST_NAME - len(ending)] + ending
    return name
