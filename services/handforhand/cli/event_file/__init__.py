"""An event, described in a short TOML file. docs/direct/events.md lists the keys."""

import re
import tomllib
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, Final

from handforhand.cli.event_file import slips
from handforhand.cli.event_file.keys import fill
from handforhand.cli.event_file.levels import lay_out
from handforhand.cli.event_file.values import Written
from handforhand.cli.structure_file import is_a_preset
from handforhand.engine import toml_keys
from handforhand.engine.decoding import decode
from handforhand.engine.file_kinds import require_plain
from handforhand.engine.refusals import InvalidField, Malformed
from handforhand.sheets import UnreadableSheet
from handforhand.v1.settings_pb2 import TournamentSettings

MOST_BYTES: Final = 2**20

_ENDING: Final = re.compile(r"\.toml(\.txt)?$", re.IGNORECASE)  # Notepad and TextEdit add .txt
_LONGEST_CAUSE: Final = 1000  # characters: it may quote the file


class UnreadableEvent(Malformed):
    def __init__(self, path: Path, cause: str) -> None:
        if len(cause) > _LONGEST_CAUSE:
            cause = f"{cause[: _LONGEST_CAUSE // 2]} ... {cause[-_LONGEST_CAUSE // 2 :]}"
        super().__init__(f"{path}: {cause}")


def is_one(source: str) -> bool:
    """If not, it names a structure."""
    return bool(_ENDING.search(source))


def load(path: Path, overrides: Mapping[str, object] | None = None) -> TournamentSettings:
    """`overrides` replace the file's keys. Bounds are left to whoever plays the event."""
    keys, overrides = {"name": _ENDING.sub("", path.name)} | _read(path), overrides or {}
    sheet = keys.get("structure")
    if isinstance(sheet, str) and not is_a_preset(sheet):
        keys["structure"] = str(path.parent / sheet)
    if "structure" in overrides:
        keys.pop("steps", None)
    try:
        return described_by({**keys, **overrides})
    except InvalidField as fault:
        if fault.field in overrides:
            raise
        raise UnreadableEvent(path, str(fault)) from None
    except UnreadableSheet as fault:
        if "structure" in overrides:
            raise
        raise UnreadableEvent(path, f"structure: {fault}") from None


def described_by(keys: Mapping[str, object]) -> TournamentSettings:
    settings = TournamentSettings()
    fill(settings, keys)
    lay_out(settings, keys.get("structure"), keys.get("level_minutes"))
    return settings


def _read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise UnreadableEvent(path, str(error.strerror).lower()) from None
    if len(content) > MOST_BYTES:
        raise UnreadableEvent(
            path, f"it is over {MOST_BYTES // 2**20} MB, which is too long for an event"
        )
    require_plain(content, partial(UnreadableEvent, path))
    text = decode(content, partial(UnreadableEvent, path))
    # Text that was copied from a web page has no-break spaces.
    text = "\n".join(text.replace("\xa0", " ").rstrip("\0\x1a").splitlines()) + "\n"
    toml_keys.require_shallow(text, partial(UnreadableEvent, path))
    try:
        keys = tomllib.loads(text, parse_float=Written)
        repr(keys)  # raises if a number is too long to quote in a refusal
    except RecursionError:
        raise UnreadableEvent(path, "not valid TOML: its brackets nest too deeply") from None
    except ValueError as error:
        raise UnreadableEvent(path, slips.explained(error, text)) from None
    if not keys:
        raise UnreadableEvent(path, 'it is empty: an event has keys such as name = "Friday"')
    return keys
