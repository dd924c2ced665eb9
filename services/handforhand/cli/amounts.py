"""Money as people type it.

Plain digits are minor units, as in the API. With decimals, or with its currency, it is the amount
as it is spoken. What could be either is refused.
"""

import re
from collections.abc import Sequence
from typing import Final

from handforhand.cli.printing import money, warn
from handforhand.engine.money import currencies
from handforhand.engine.refusals import InvalidField
from handforhand.engine.units import Money

HELP: Final = "As 20.00, or as 2000 minor units."

_MARK: Final = rf"[{''.join(currencies.SIGNS)}]|[A-Za-z]{{3,12}}"
_MARKED: Final = re.compile(rf"({_MARK})?\s*([0-9.,]*[0-9])\s*({_MARK})?")
_GROUPED: Final = "[1-9][0-9]{0,2}(?:%s[0-9]{3})+"
_FIGURES: Final = (
    re.compile(rf"([0-9]+|{_GROUPED % ','})()"),
    re.compile(rf"([0-9]*|{_GROUPED % ','})\.([0-9]+)"),
    re.compile(rf"([0-9]+|{_GROUPED % '[.]'}),([0-9]{{1,2}})"),
)
_LONGEST: Final = 40  # characters


class NotAnAmount(InvalidField):
    pass


def read(field: str, typed: str, currency: str) -> Money:
    text, currency = typed.strip(), currencies.code(currency)
    places = currencies.decimals(currency)
    if re.match(r"\W*-\W*[0-9]", text[:_LONGEST]):
        raise NotAnAmount(field, f"cannot be negative, and is {text[:_LONGEST]}")
    found = _MARKED.fullmatch(text) if len(text) <= _LONGEST else None
    figures = found and next(filter(None, (form.fullmatch(found[2]) for form in _FIGURES)), None)
    if not found or not figures:
        wanted = f"{_plain(20 * 10**places, currency)}, or {20 * 10**places} in minor units"
        wanted = wanted if places else "2000"
        raise NotAnAmount(field, f'must be an amount, such as {wanted}, not "{text[:_LONGEST]}"')
    marks = [mark for mark in (found[1], found[3]) if mark]
    for mark in marks:
        if currency.upper() not in currencies.SIGNS.get(mark, mark.upper()).split():
            raise NotAnAmount(field, f'is "{text}", but the currency is {currency}')
    whole, part = int(re.sub("[.,]", "", figures[1]) or 0), figures[2]
    if len(part) > places:
        raise NotAnAmount(field, f'is "{text}", but {currency} has {places or "no"} decimals')
    amount = int(f"{whole}{part.ljust(places, '0')}")
    if part or (marks and (places != 3 or "," not in text)):
        return amount
    if places and "," in text:
        readings = " or ".join(money(each, currency) for each in (amount, whole))
        written = " or ".join(_plain(each, currency) for each in (amount, whole))
        raise NotAnAmount(field, f'is "{text}", which could be {readings}: write {written}')
    return whole


def read_all(field: str, typed: Sequence[str], currency: str) -> list[Money]:
    """Amounts that belong together. Beside 50.00, nobody means 30 as 30 cents."""
    found = [read(field, each, currency) for each in typed]
    given = [each.strip() for each, amount in zip(typed, found, strict=True) if amount]
    bare, spoken = ([each for each in given if each.isdigit() == kind] for kind in (True, False))
    if bare and spoken and currencies.decimals(currency):
        raise NotAnAmount(
            field,
            f'has "{spoken[0]}" beside "{bare[0]}", which is {money(int(bare[0]), currency)}: '
            "give every amount its decimals, or none",
        )
    return found


def warn_if_small_change(field: str, typed: str, currency: str) -> None:
    """Few mean a buy-in of 20 as 20 cents."""
    unit = 10 ** currencies.decimals(currencies.code(currency))
    if typed.strip().isdigit() and 0 < (amount := int(typed)) < unit:
        meant = _plain(amount * unit, currency)
        warn(f"{field} of {amount} is {money(amount, currency)}. For {amount} whole, write {meant}")


def split(field: str, typed: str) -> list[str]:
    """Commas part the items of a list, unless it has semicolons."""
    items = [item.strip() for item in typed.split(";" if ";" in typed else ",")]
    for item in items:
        if re.match("0[0-9]", item):  # the tail of 5,000, which would pass for two numbers
            raise NotAnAmount(
                field,
                f'has a comma inside a number, before "{item}": '
                "write the list as 5000,3000,2000, or part it with semicolons",
            )
    return items


def _plain(amount: Money, currency: str) -> str:
    return money(amount, currency).split()[0].replace(",", "")
