"""What a sheet says beside its steps: who pays the ante, and the starting stack."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Final

from handforhand.engine.rules import AnteKind
from handforhand.engine.units import MOST_AT_ONCE, Chips
from handforhand.sheets import amounts, notes
from handforhand.sheets.languages import english
from handforhand.sheets.lines import Line
from handforhand.sheets.rows import Row, Unclear, quoted

_BETWEEN: Final = r"(?:[^a-z]|\b(?:type|kind|mode|paid|posted|is|are|by|from|for|of|the)\b)+"
_PAYERS: Final = {
    AnteKind.BIG_BLIND: re.compile(
        r"\bbba\b|(?<!/)(?<!/ )\b(bb|big[ -]?blind|button|table)[ -]?antes?\b"
        rf"|\bantes?{_BETWEEN}(bb|big[ -]?blind|blind big|button)\b"
        r"|\bbig blind (pays|posts) (the |an )?ante"
    ),
    AnteKind.EACH: re.compile(
        rf"\bantes?{_BETWEEN}((each|every|all)\b(?! (level|round|hand))|per player|everyone)"
        r"|\b(players?|everyone|individual|traditional|classic) ((pays?|posts?) (the |an )?)?ante"
        rf"|\bantes?{_BETWEEN}(individual|traditional|classic)"
    ),
}
_AMOUNT: Final = r"(t?(?:\d{1,3}(?:[,.' ]\d{3})+|\d+(?:[.,]\d\d?(?= ?[km]\b))?)(?: ?[km]\b)?)\b"
_LABEL: Final = r"\b(?:start(?:ing)? (?:chip )?(?:stack|chip)s?|(?:stack|chips)(?: of)? start\w*)"
_CALLED_SO: Final = (
    rf"{_LABEL}(?:\W|size|count|chips|is|of)*{_AMOUNT}( ?(?:bbs?|big blinds)\b)?",
    rf"(?<![\d.]){_AMOUNT}() (?:chips? |in )?{_LABEL}",
)
_HINTED: Final = (
    rf"(?:^|[,(] ?)(?:stack|chips)\W+{_AMOUNT}( ?bbs?\b)?(?![, ]+\d)",
    rf"(?<![\d.]){_AMOUNT}() (?:chips|stack)\b",
)
_OTHER_CHIPS: Final = re.compile(r"re-?buy|re-?entry|add[ -]?on|bonus|average|total|remove|values")
_LIKELY_DEPTHS: Final = range(10, 2001)  # big blinds


def ante_kind(lines: list[Line], remarks: list[Row], warnings: list[str]) -> AnteKind | None:
    """By the words at the antes, or else by the notes, or else by the antes' size."""
    anted = [(line, line.blinds) for line in lines if line.blinds and line.blinds.ante]
    noted = _payers([each for each in notes.clauses(remarks) if not notes.denies(each)])
    if not anted:
        if noted:
            warnings.append("the sheet speaks of an ante, but no level has one")
        return None
    named = _payers([english(text) for line, _ in anted for text in line.about_ante]) or noted
    if len(named) == 1:
        return named.pop()
    if all(4 * blinds.ante <= blinds.big for _, blinds in anted):
        return AnteKind.EACH
    if all(2 * blinds.ante >= blinds.big for _, blinds in anted):
        return AnteKind.BIG_BLIND
    warnings.append("it is unclear who pays the antes: head them 'BB ante' or 'Ante (each player)'")
    return None


def _payers(texts: list[str]) -> set[AnteKind]:
    return {kind for kind, words in _PAYERS.items() if any(map(words.search, texts))}


def starting_stack(
    rows: list[Row], titles: list[Row], big_blind: Chips, warnings: list[str]
) -> Chips | None:
    """One that is so called may stand anywhere. `20,000 chips` counts only as a title."""
    labelled = {text: place for place, text in _labelled(rows)}
    found = _stacks(list(labelled), _CALLED_SO, big_blind)
    if not labelled:
        about_the_start = [each for each in notes.clauses(titles) if not _OTHER_CHIPS.search(each)]
        likely = _stacks(about_the_start, _HINTED, big_blind)
        found = {stack for stack in likely if stack // big_blind in _LIKELY_DEPTHS}
    if len(found) == 1 and big_blind <= min(found) <= MOST_AT_ONCE:
        return found.pop()
    for text, place in labelled.items():
        warnings.append(f"{place}: {quoted(text)} gives no single starting stack, so none is read")
    return None


def _labelled(rows: list[Row]) -> Iterator[tuple[str, str]]:
    """With commas between cells, since an unquoted 30,000 has become two."""
    for row, below in pairwise([*rows, Row("", ())]):
        for column, cell in enumerate(map(english, row.cells)):
            if re.search(rf"{_LABEL}\b(?! \(?(in )?bb)", cell):
                beside = re.search(r"\d", cell + "".join(row.cells[column + 1 : column + 4]))
                yield row.place, ",".join(row.filled if beside else [cell, below.cell(column)])


def _stacks(texts: list[str], forms: tuple[str, ...], big_blind: Chips) -> set[Chips]:
    """One for each text at most. In `30,000 starting chips, 20 players` it is the larger."""
    stacks = set()
    for text in map(english, texts):
        found = filter(None, (re.search(form, text) for form in forms))
        with suppress(Unclear, ValueError):
            stacks.add(
                max(amounts.chips(each[1]) * (big_blind if each[2] else 1) for each in found)
            )
    return stacks
