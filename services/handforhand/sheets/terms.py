"""What a sheet says beside its steps: their lengths, who pays the ante, the starting stack."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Final

from handforhand.engine.rules import AnteKind
from handforhand.engine.units import HOUR, MINUTE, MOST_AT_ONCE, SECOND, Chips, Millis
from handforhand.sheets import notes, values
from handforhand.sheets.drafts import Sheet
from handforhand.sheets.headings import Role, heading
from handforhand.sheets.languages import english
from handforhand.sheets.rows import Row, Unclear, quoted

_ABOUT_LEVELS: Final = re.compile(r"\b(levels?|rounds?|blinds?)\b")
_ABOUT_SOMETHING_ELSE: Final = re.compile(
    r"\b(total|late|reg|registration|tournament|estimated|approx|rebuys?|bank|action|warning)\b"
)
_LONGEST_UNNAMED_LEVEL: Final[Millis] = 90 * MINUTE  # a longer `Duration` is the event's
_DENIAL: Final = re.compile(r"\b(no|not|none|without|false|off)\b|:$")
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


def level_length(rows: list[Row]) -> Millis | None:
    """From `Levels: 20 minutes` and the like, or else `Duration: 20`, if the notes agree."""
    said = [each for each in _clauses(rows) if not _ABOUT_SOMETHING_ELSE.search(each)]
    said = [each for each in said if not notes.names_a_break(each)]
    if any(re.search(r"(level|round)s? \d+ ?(-|\+|to |a |on)\D*\d", each) for each in said):
        return None  # it holds for some levels only
    unnamed = _only_length([each for each in said if re.match(r"\W*(duration|length|min)", each)])
    named = _only_length(list(filter(_ABOUT_LEVELS.search, said)))
    return named or (unnamed if unnamed and unnamed <= _LONGEST_UNNAMED_LEVEL else None)


def break_length(rows: list[Row]) -> Millis | None:
    about_breaks = (clause for clause in _clauses(rows) if "break" in clause)
    return _only_length([re.split(r"every|after", each)[0] for each in about_breaks])


def _clauses(rows: list[Row]) -> list[str]:
    """In English. An unquoted 30,000 has become two cells, and is joined again."""
    lines = (re.sub(r"(?<=\d) (?=\d{3}\b)", ",", english(" ".join(row.filled))) for row in rows)
    return [clause for line in lines for clause in re.split(r"[;,.] | [-|] ", line)]


def _only_length(said: list[str]) -> Millis | None:
    lengths: set[Millis] = set()
    for clause in said:
        labelled = re.fullmatch(r"(\D{1,60}?)\W{1,9}((\d{1,8})(?:\.\d{1,6}|:[0-5]\d)?)", clause)
        if labelled and (label := heading(labelled[1])).role in (Role.LENGTH, Role.BREAK):
            figure = int(labelled[3])
            unit = label.unit or next((u for u in (MINUTE, SECOND) if figure * u <= 4 * HOUR), 1)
            lengths.add(values.length(labelled[2], unit, MINUTE if figure >= 3 else HOUR))
        else:
            lengths.update(map(values.length, values.lengths_in(clause)))
    return lengths.pop() if len(lengths) == 1 else None


def ante_kind(sheet: Sheet) -> AnteKind | None:
    """By the words at the antes, or else by the notes, or else by the antes' size."""
    anted = [(each.row, each.blinds) for each in sheet.levels if each.blinds and each.blinds.ante]
    noted = _payers([each for each in _clauses(sheet.remarks) if not _DENIAL.search(each)])
    if not anted:
        if noted:
            sheet.warnings.append("the sheet speaks of an ante, but no level has one")
        return None
    at_the_antes = [
        english(f"{above.text}: {text}")
        for row, _ in anted
        for text, above in zip(row.cells, row.headings, strict=False)
        if above.role in (Role.ANTE, Role.PAYER, Role.BLINDS) and not values.is_nothing(text)
    ]
    named = _payers(at_the_antes) or noted
    if len(named) == 1:
        return named.pop()
    if all(4 * blinds.ante <= blinds.big for _, blinds in anted):
        return AnteKind.EACH
    if all(2 * blinds.ante >= blinds.big for _, blinds in anted):
        return AnteKind.BIG_BLIND
    advice = "head them 'BB ante' or 'Ante (each player)'"
    sheet.warnings.append(f"it is unclear who pays the antes: {advice}")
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
        about_the_start = [each for each in _clauses(titles) if not _OTHER_CHIPS.search(each)]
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
            stacks.add(max(values.chips(each[1]) * (big_blind if each[2] else 1) for each in found))
    return stacks
