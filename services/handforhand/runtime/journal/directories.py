"""Lists of journals, newest first."""

import hashlib
from typing import Final

from handforhand.engine.units import Millis
from handforhand.runtime.journal.history import Records

ALL: Final = 2**31 - 1  # lines

_OPEN: Final = "open-"


def of_open_events(directory: str) -> str:
    return _OPEN + directory


def is_of_open_events(directory: str) -> bool:
    """Such a one never needs the database."""
    return directory.startswith(_OPEN)


def entered_by(player: str) -> str:
    """Whatever is in the id stays out of the directory's name."""
    return f"entered-by:{player.encode().hex()}"


def entrant_of(directory: str) -> str:
    """The reverse of `entered_by`. Empty for any other directory."""
    name, _, player = directory.partition(":")
    return bytes.fromhex(player).decode() if name == "entered-by" else ""


def joined_by(player: str) -> str:
    """Of the standalone tables at which they now sit or wait."""
    return of_open_events(f"joined-by:{player.encode().hex()}")


def erased(keeps_id: bool) -> str:
    """Of the profiles whose players were erased in that way, by when it began."""
    return "erased-names" if keeps_id else "erased-players"


def named(directory: str, name: str) -> str:
    """Of the events in history that have that name, in any case."""
    return f"{directory}-named:{hashlib.sha256(name.casefold().encode()).hexdigest()[:32]}"


def labelled(directory: str, key: str, value: str) -> str:
    """Of the events whose metadata has that pair. With no key, the value is an external id."""
    return f"{directory}-with:{hashlib.sha256(f'{key}={value}'.encode()).hexdigest()[:32]}"


def split(line: str) -> tuple[Millis, str]:
    """When its journal was created, and which that is."""
    created_at, _, journal = line.partition(".")
    return int(created_at), journal


async def page(records: Records, directory: str, size: int, token: str) -> tuple[list[str], str]:
    """Some journals, and the token for the next page if there is one."""
    return first_of(await records.lines(directory, token, size + 1), size)


def first_of(lines: list[str], size: int) -> tuple[list[str], str]:
    return [split(line)[1] for line in lines[:size]], lines[size - 1] if len(lines) > size else ""
