"""What the words on a sheet are about."""

import re
from typing import Final

from handforhand.engine.units import MINUTE, Millis
from handforhand.sheets import amounts, times
from handforhand.sheets.rows import Row, plain

_BREAK: Final = re.compile(
    r"(?<![a-z])(breaks?|brk|pauses?|dinner|lunch|supper|intermission|interval|recess"
    r"|diner|dejeuner|repas|entracte)(?![a-z])"
)
_NO_BREAK: Final = re.compile(r"\b(no|without|sans|pas de) (break|pause)|tables? (will )?break")
_RECURS: Final = re.compile(
    r"\b(every|each|toutes les|tous les|chaque) (\w+ )?(level|round|hour|min|niveau|heure)"
    r"|\b(breaks|pauses)\b"
)
_CHIP_RACE: Final = re.compile(r"colou?r(ing)?[ -]?up|chip[ -]?(up|race)|race[ -]off|add[ -]?on")
_END_OF_DAY: Final = re.compile(r"end of (the )?(day|play)|fin (du|de la|de) jour|bag (and|&) tag")
_TOTAL: Final = re.compile(r"\W*(grand |sub ?|sous[ -])?(totals?|totaux|sum|average|moyenne)\b")
_DETAIL: Final = re.compile(
    r"\b(stack|tapis|chips|jetons|buy-?in|players|joueurs|rebuys?|recaves?|registration|fee"
    r"|length|duration|duree|source|notes?|page|printed|exported|generated|updated|created)\b|:$"
)
_ANOTHER_TABLE: Final = re.compile(
    r"\W*(pay-?outs?|prizes?|places?|positions?|rank|finish|gains|prix|classement"
    r"|chips?( values?| colou?rs?| set)?|denominations?|jetons)\b"
)
_VALUE_WORDS: Final = re.compile(
    rf"\b({amounts.LEVEL_WORD}|min(ute)?s?|hours?|heures?|sec(onde?)?s?|antes?)\b"
)
_ABOUT_LEVELS: Final = re.compile(r"\b(levels?|rounds?|niveaux?|blinde?s?|duration|duree)\b")
_ABOUT_SOMETHING_ELSE: Final = re.compile(
    r"\b(total|late|reg|registration|inscriptions?|tournament|tournoi|estimated|approx|rebuys?)\b"
)


def is_prose(text: str) -> bool:
    """Whether it has a word that would not be found among a level's values."""
    return bool(re.search(r"(?<!\w)[^\W\d_]{3,}", _VALUE_WORDS.sub("", plain(text))))


def names_a_break(text: str) -> bool:
    return bool(_BREAK.search(plain(text))) and not _NO_BREAK.search(plain(text))


def is_about_breaks(text: str) -> bool:
    """Speaks of breaks without being one: `10-minute break every four levels`."""
    if is_titled_a_break(text) or times.lengths_in(text):
        return names_a_break(text) and bool(_RECURS.search(plain(text)))
    return names_a_break(text)


def is_titled_a_break(text: str) -> bool:
    """`Dinner break` is, and `Registration closes at the break` is not."""
    return names_a_break(" ".join(re.findall(r"[^\W\d]+", text)[:3]))


def names_a_chip_race(text: str) -> bool:
    return bool(_CHIP_RACE.search(plain(text)))


def ends_the_day(text: str) -> bool:
    return bool(_END_OF_DAY.search(plain(text)))


def is_total(text: str) -> bool:
    return bool(_TOTAL.match(plain(text)))


def is_detail(text: str) -> bool:
    """The label of a fact about the event, which may have a number beside it."""
    return bool(_DETAIL.search(plain(text))) or names_a_chip_race(text)


def opens_another_table(text: str) -> bool:
    return bool(_ANOTHER_TABLE.match(plain(text)))


def stated_level_length(rows: list[Row]) -> Millis | None:
    """From `Levels: 20 minutes` and the like, if the notes agree."""
    about_levels = (
        clause
        for clause in _clauses(rows)
        if _ABOUT_LEVELS.search(clause)
        and not _ABOUT_SOMETHING_ELSE.search(clause)
        and not names_a_break(clause)
    )
    return _only_length(list(about_levels))


def stated_break_length(rows: list[Row]) -> Millis | None:
    about_breaks = (clause for clause in _clauses(rows) if re.search("break|pause", clause))
    return _only_length([re.split(r"every|after|toutes|apres", each)[0] for each in about_breaks])


def _clauses(rows: list[Row]) -> list[str]:
    lines = (plain(" ".join(row.filled)) for row in rows)
    return [clause for line in lines for clause in re.split(r"[;,.] | - ", line)]


def _only_length(clauses: list[str]) -> Millis | None:
    lengths = set()
    for clause in clauses:
        if labelled := re.search(r"\b(?:min|mins|minutes|length|duration)\W+([1-9]\d?)$", clause):
            lengths.add(int(labelled[1]) * MINUTE)
        elif mentioned := times.lengths_in(clause):
            if re.search(r"(level|round|niveau)[sx]? \d+ ?(-|\+|to |a |on)\D*\d", clause):
                return None  # it holds for some levels only
            lengths.update(map(times.length, mentioned))
    return lengths.pop() if len(lengths) == 1 else None
