"""What the words on a sheet are about."""

import re
from typing import Final

from handforhand.engine.units import HOUR, MINUTE, SECOND, Millis
from handforhand.sheets import amounts, times
from handforhand.sheets.headings import Role, heading
from handforhand.sheets.languages import english
from handforhand.sheets.rows import Row

_BREAK: Final = re.compile(
    r"(?<![a-z])(breaks?|brk|dinner|lunch|supper|intermission|interval|recess)(?![a-z])"
)
_NO_BREAK: Final = re.compile(r"\b(no|without) break|tables? (will )?break")
_RECURS: Final = re.compile(r"\b(every|each) (\w+ )?(level|round|hour|min)|\bbreaks\b")
_CHIP_RACE: Final = re.compile(r"colou?r(ing)?[ -]?up|chip[ -]?(up|race)|race[ -]off|add[ -]?on")
_END_OF_DAY: Final = re.compile(r"end (of )?(the )?(day|play)|bag (and|&) ")
_TOTAL: Final = re.compile(r"\W*(grand |sub ?|sous[ -])?(totals?|sum|average)\b")
_DETAIL: Final = re.compile(
    r"\b(stack|chips|buy-?in|players|rebuys?|registration|fee|length|duration|source|notes?|page"
    r"|printed|exported|generated|updated|created)\b|:$"
)
_ANOTHER_TABLE: Final = re.compile(
    r"\W*(pay-?outs?|prizes?|places?|positions?|rank|finish|chips?|denominations?)\b"
)
_VALUE_WORDS: Final = re.compile(
    rf"\b({amounts.LEVEL_WORD}|min(ute)?s?|hours?|sec(ond)?s?|antes?)\b"
)
_ABOUT_LEVELS: Final = re.compile(r"\b(levels?|rounds?|blinds?)\b")
_ABOUT_SOMETHING_ELSE: Final = re.compile(
    r"\b(total|late|reg|registration|tournament|estimated|approx|rebuys?|bank|action|warning)\b"
)
_RULE: Final = re.compile(
    r"\b(for|in|within|first|every|after|per|is|are|levels?|rounds?|blinds?|clock|bank|page|day)\b"
)
_LONGEST_UNNAMED_LEVEL: Final[Millis] = 90 * MINUTE  # a longer `Duration` is the event's


def is_prose(text: str) -> bool:
    """Whether it has a word that would not be found among a level's values."""
    return bool(re.search(r"(?<!\w)[^\W\d_]{3,}", _VALUE_WORDS.sub("", english(text))))


def names_a_break(text: str) -> bool:
    return bool(_BREAK.search(english(text))) and not _NO_BREAK.search(english(text))


def is_about_breaks(text: str) -> bool:
    """Speaks of breaks without being one: `10-minute break every four levels`."""
    if is_titled_a_break(text) or times.lengths_in(text):
        return names_a_break(text) and bool(_RECURS.search(english(text)))
    return names_a_break(text)


def is_titled_a_break(text: str) -> bool:
    """`Dinner break` is, and `Registration closes at the break` is not."""
    return names_a_break(" ".join(re.findall(r"[^\W\d]+", text)[:3]))


def names_a_chip_race(text: str) -> bool:
    return bool(_CHIP_RACE.search(english(text)))


def ends_the_day(text: str) -> bool:
    return bool(_END_OF_DAY.search(english(text)))


def is_total(text: str) -> bool:
    return bool(_TOTAL.match(english(text)))


def is_detail(text: str) -> bool:
    """The label of a fact about the event, which may have a number beside it."""
    return bool(_DETAIL.search(english(text))) or names_a_chip_race(text)


def opens_another_table(text: str) -> bool:
    return bool(_ANOTHER_TABLE.match(english(text)))


def denies(clause: str) -> bool:
    return bool(re.search(r"\b(no|not|none|without|false|off)\b|:$", clause))


def lengths_beside_a_name(text: str) -> list[str]:
    """`End of rebuys 10` has one. `Rebuys for 60 minutes` and `Colour up 25` have none."""
    if _RULE.search(english(text)):
        return []
    bare = re.findall(r"^[^\d$€£]+ \W*(5|[1-9][05])$", text)
    return times.lengths_in(text) or bare * (not names_a_chip_race(text))


def stated_level_length(rows: list[Row]) -> Millis | None:
    """From `Levels: 20 minutes` and the like, or else `Duration: 20`, if the notes agree."""
    said = [
        clause
        for clause in clauses(rows)
        if not _ABOUT_SOMETHING_ELSE.search(clause) and not names_a_break(clause)
    ]
    if any(re.search(r"(level|round)s? \d+ ?(-|\+|to |a |on)\D*\d", each) for each in said):
        return None  # it holds for some levels only
    unnamed = _only_length([each for each in said if re.match(r"\W*(duration|length|min)", each)])
    named = _only_length(list(filter(_ABOUT_LEVELS.search, said)))
    return named or (unnamed if unnamed and unnamed <= _LONGEST_UNNAMED_LEVEL else None)


def stated_break_length(rows: list[Row]) -> Millis | None:
    about_breaks = (clause for clause in clauses(rows) if "break" in clause)
    return _only_length([re.split(r"every|after", each)[0] for each in about_breaks])


def clauses(rows: list[Row]) -> list[str]:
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
            lengths.add(times.length(labelled[2], unit, MINUTE if figure >= 3 else HOUR))
        else:
            lengths.update(map(times.length, times.lengths_in(clause)))
    return lengths.pop() if len(lengths) == 1 else None
