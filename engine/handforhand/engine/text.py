"""What users may write in ids, names and notes: any script, on one line, of bounded length."""

import unicodedata
from typing import Final

from handforhand.engine.refusals import InvalidField
from handforhand.engine.units import PlayerId

LONGEST_NAME: Final = 100
LONGEST_NOTE: Final = 1000

_CONTROLS_AND_LINE_BREAKS: Final = {"Cc", "Cs", "Zl", "Zp"}
_VARIATION_SELECTORS: Final = frozenset(map(chr, range(0xFE00, 0xFE10)))


def require_line(field: str, text: str, longest: int = LONGEST_NOTE) -> None:
    if len(text) > longest:
        raise InvalidField(field, f"must be at most {longest} characters, not {len(text):,}")
    for character in text:
        if unicodedata.category(character) in _CONTROLS_AND_LINE_BREAKS:
            raise InvalidField(field, f"must not hold the control character U+{ord(character):04X}")


def require_name(field: str, text: str, longest: int = LONGEST_NAME) -> None:
    if text.strip():
        require_line(field, text, longest)
    if not folded(text):
        raise InvalidField(field, "must not be empty")


def require_person(player: PlayerId, name: str) -> None:
    require_name("player_id", player)
    require_name("display_name", name)


def folded(text: str) -> str:
    """Equal for texts that differ only by case, spacing, Unicode form or invisible characters."""
    if not text.isascii():
        seen = "".join(character for character in text if not _is_invisible(character))
        text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", seen).casefold())
    return " ".join(text.casefold().split())


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) == "Cf" or character in _VARIATION_SELECTORS


def require_currency(code: str) -> None:
    if not (code.isascii() and code.isalnum() and len(code) <= 12):
        raise InvalidField("currency", "must be 1 to 12 letters or digits, such as USD")
