"""What the server has to say in a record: a code and its values, worded only when it is read."""

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Value:
    name: str
    number: int | None
    text: str  # if it is no number


@dataclass(frozen=True, slots=True)
class Phrase:
    code: str
    values: tuple[Value, ...]

    def by_name(self) -> dict[str, int | str]:
        return {v.name: v.text if v.number is None else v.number for v in self.values}


# A string is an id, what a person typed, or a sentence that format 1 stored. It is shown as it is.
Text: TypeAlias = str | Phrase


def phrase(code: str, /, **values: int | str) -> Phrase:
    """The code is part of the stored format, and `views/phrases.py` has its words."""
    return Phrase(code, tuple(_value(name, value) for name, value in sorted(values.items())))


def _value(name: str, value: int | str) -> Value:
    return Value(name, None, value) if isinstance(value, str) else Value(name, value, "")
