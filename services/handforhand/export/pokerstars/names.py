"""Players' names in a format that has no quoting, and knows a player by name alone."""

import re
import unicodedata
from typing import Final

from handforhand.engine.units import PlayerId

# Parsers take "Seat 1: callstation" for a call by "Seat 1", and know a line by its first word.
_MISTAKEN_FOR_SYNTAX: Final = re.compile(
    "(folds|checks|calls|bets|raises|posts|shows|mucks).*"
    "|(?i:folds|checks|calls|bets|raises|posts|shows|mucks|showed|mucked|folded|collected|wins"
    "|finished|said|(Seat|Table|Board|Total|Dealt|Uncalled|PokerStars|Hand)(_.*)?)"
)


def one_word(text: str) -> str:
    """Letters of any script, digits, dots and hyphens. Each run of others is an underscore."""
    normal = unicodedata.normalize("NFC", text)
    kept = (c if unicodedata.category(c)[0] in "LMN" or c in ".-_" else " " for c in normal)
    return "_".join("".join(kept).split())


class Names:
    """Of players who would share a name, the first to be dealt in keeps it."""

    def __init__(self) -> None:
        self._given: dict[PlayerId, str] = {}
        self._taken: dict[str, int] = {}  # how many have wanted each

    def of(self, player: PlayerId, display_name: str) -> str:
        if player not in self._given:
            name = one_word(display_name) or one_word(player) or "player"
            self._given[player] = self._free(
                "_" * bool(_MISTAKEN_FOR_SYNTAX.fullmatch(name)) + name
            )
        return self._given[player]

    def _free(self, wanted: str) -> str:
        name, key = wanted, wanted.casefold()
        while name.casefold() in self._taken:
            self._taken[key] += 1
            name = f"{wanted}_{self._taken[key]}"
        self._taken[name.casefold()] = 1
        return name
