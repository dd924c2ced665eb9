"""What the words on a sheet are about."""

import re
from typing import Final

from handforhand.sheets import values
from handforhand.sheets.languages import english, says

_CHIP_RACE: Final = r"colou?r(ing)?[ -]?up|chip[ -]?(up|race)|race[ -]off|add[ -]?on"
_VALUE_WORDS: Final = re.compile(
    rf"\b({values.LEVEL_WORD}|min(ute)?s?|hours?|sec(ond)?s?|antes?)\b"
)

ends_the_day = says(r"end (of )?(the )?(day|play)|bag (and|&) ")
is_total = says(r"^\W*(grand |sub ?|sous[ -])?(totals?|sum|average)\b")
is_detail = says(  # the label of a fact about the event, which may have a number beside it
    r"\b(stack|chips|buy-?in|players|rebuys?|registration|fee|length|duration|source|notes?|page"
    rf"|printed|exported|generated|updated|created)\b|:$|{_CHIP_RACE}"
)
opens_another_table = says(
    r"^\W*(pay-?outs?|prizes?|places?|positions?|rank|finish|chips?|denominations?)\b"
)
names_a_break = says(
    r"^(?!.*(\b(no|without) break|tables? (will )?break))"
    r".*(?<![a-z])(breaks?|brk|dinner|lunch|supper|intermission|interval|recess)(?![a-z])"
)
_is_a_chip_race = says(_CHIP_RACE)
_recurs = says(r"\b(every|each) (\w+ )?(level|round|hour|min)|\bbreaks\b")
_is_a_rule = says(
    r"\b(for|in|within|first|every|after|per|is|are|levels?|rounds?|blinds?|clock|bank|page|day)\b"
)


def is_prose(text: str) -> bool:
    """Whether it has a word that would not be found among a level's values."""
    return bool(re.search(r"(?<!\w)[^\W\d_]{3,}", _VALUE_WORDS.sub("", english(text))))


def is_titled_a_break(text: str) -> bool:
    """`Dinner break` is, and `Registration closes at the break` is not."""
    return names_a_break(" ".join(re.findall(r"[^\W\d]+", text)[:3]))


def is_about_breaks(text: str) -> bool:
    """Speaks of breaks without being one: `10-minute break every four levels`."""
    may_be_one = is_titled_a_break(text) or values.lengths_in(text)
    return names_a_break(text) and (_recurs(text) or not may_be_one)


def lengths_beside_a_name(text: str) -> list[str]:
    """`End of rebuys 10` has one. `Rebuys for 60 minutes` and `Colour up 25` have none."""
    bare = re.findall(r"^[^\d$€£]+ \W*(5|[1-9][05])$", text) if not _is_a_chip_race(text) else []
    return [] if _is_a_rule(text) else values.lengths_in(text) or bare
