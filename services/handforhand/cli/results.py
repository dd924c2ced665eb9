"""The results of a tournament that bots played, live or in a rehearsal."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, Final

from handforhand.cli.drafts import whole_or_unchanged
from handforhand.cli.printing import money, print_table
from handforhand.v1.tournament_pb2 import Entry, Tournament

_UNPAID_SHOWN: Final = 3
_MOST_SHOWN: Final = 20


def as_json(tournament: Tournament, standings: Sequence[Entry]) -> dict[str, Any]:
    progress = tournament.progress
    return {
        "entries": progress.entries,
        "starting_stack": tournament.settings.starting_stack,
        "prize_pool": progress.prize_pool,
        "hands": progress.hands,
        "actions": progress.actions,
        "standings": [
            {
                "place": e.place,
                "player": e.player_id,
                "prize": e.prize,
                "bounties_won": e.bounties_won,
            }
            for e in standings
        ],
    }


def print_standings(tournament: Tournament, standings: Sequence[Entry]) -> None:
    progress, currency = tournament.progress, tournament.settings.currency
    shown = standings[: min(progress.paid_places + _UNPAID_SHOWN, _MOST_SHOWN)]
    print_table(
        ("Place", "Player", "Prize", "Knockouts"),
        ((str(e.place), e.display_name, money(e.prize, currency), str(e.knockouts)) for e in shown),
        f"{progress.entries:,} entries played {progress.hands:,} hands ({progress.actions:,} "
        f"actions) for {money(progress.prize_pool, currency)}, up to level {progress.clock.level}.",
    )


class HistoryFile:
    def __init__(self, file: BinaryIO) -> None:
        self._file, self._hands = file, 0

    def add(self, phh: str) -> None:
        self._hands += 1
        self._file.write(f"[{self._hands}]\n{phh}\n".encode())


@contextmanager
def history_file(path: Path | None) -> Iterator[HistoryFile | None]:
    """Opened before play, so that a bad path fails at once. An old file goes only at the end."""
    if path is None:
        yield None
        return
    with whole_or_unchanged(path) as file:
        yield HistoryFile(file)
