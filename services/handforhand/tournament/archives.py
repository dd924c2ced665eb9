"""What exporting and deleting must know of a tournament."""

from collections.abc import Sequence

from handforhand.engine.refusals import NotNow
from handforhand.engine.tournament.entry import SeatPrize
from handforhand.engine.tournament.state import Tournament
from handforhand.records.archives import ENTRY
from handforhand.runtime import directories
from handforhand.runtime.archives import Archives, NotEnded
from handforhand.runtime.erasure import Traces
from handforhand.runtime.journal.journals import Journals
from handforhand.runtime.store import Store


class SeatsUnsettled(NotNow):
    def __init__(self) -> None:
        super().__init__("this satellite's target has not yet answered for every seat: try again")


def tournament_archives(journals: Journals[Tournament], store: Store) -> Archives[Tournament]:
    return Archives(journals, store, _ended, _traces, lambda t: t.last_entry, _entries)


def _ended(t: Tournament) -> Tournament:
    if not t.over:
        raise NotEnded("this tournament is not over")
    winners = t.out if t.settings.satellite else ()
    if any(t.entries[entry].seat_prize is SeatPrize.CLAIMED for entry in winners):
        raise SeatsUnsettled
    return t


def _traces(t: Tournament) -> Traces:
    lobbies = directories.TOURNAMENTS, directories.OPEN_TOURNAMENTS
    return Traces(t.created_at, lobbies, t.floor.opened, list(t.by_player))


def _entries(t: Tournament, numbers: Sequence[int]) -> list[bytes]:
    return [ENTRY.encode(t.entries[number]) for number in numbers if number in t.entries]
