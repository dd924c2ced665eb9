"""The words for each phrase that a record may hold."""

from collections.abc import Callable
from datetime import UTC, datetime
from string import Formatter
from typing import Final

from handforhand.engine.directives import Directed
from handforhand.engine.money import currencies
from handforhand.engine.phrases import Text
from handforhand.engine.units import MINUTE, SECOND

# A code stays here for as long as a store may hold it.
_DETAILS: Final = {  # what a directive did
    "level": "level {level}",
    "time_left": "{left:clock} left",
    "level_and_time_left": "level {level}, {left:clock} left",
    "steps_replaced": "{coming} steps after the first {played}",
    "to_table": "{player} to table {table}",
    "to_seat": "{player} to table {table}, seat {seat}",
    "chips_corrected": "{player}: {chips:+} chips",
    "hands_away": "{player}: hands away, {hands}",
    "ledger_adjusted": "{player}: {amount:money} {currency}",
    "adjourned_until": "until {time:moment}",
    "hand": "hand {hand}",
    "hand_at_table": "hand {hand} at table {table}",
    "stopped_between_hands": "stopped between hands",
    "settlement": "settlement",
    "refund": "refund",
    "deal_for_player": "deal {deal}, for {player}",
    "purchase_for_player": "purchase {purchase}, for {player}",
    "hands_read": "hands {first} to {last}",
    "records_exported": "export, records {first} to {last}",
    "settings_changed": "{paths}",
}
CAUSES: Final = {  # why the server paused, resumed or cancelled a tournament, or stopped a table
    "players_dropped": "{dropped:,} of the {connected:,} connected players lost their connection",
    "players_back": "most players are back",
    "waited_five_minutes": "five minutes have passed",
    "restored": "the server was restored from a backup",
    "too_few_entries": "too few entries: there are {entries:,}, and it needs {least:,}",
    "all_disqualified": "everybody who had qualified was disqualified",
    "stages_cancelled": "all the stages before it were cancelled",
    "chips_miscounted": "counted {counted} chips where there should be {expected}",
    "record_damaged": "its record failed a check",
}
ENGLISH: Final = _DETAILS | CAUSES

# Commands whose whole detail is a player's id.
_FOR_A_PLAYER: Final = frozenset(
    [
        "register",
        "unregister",
        "rebuy",
        "add_on",
        "decline_rebuy",
        "sit_out",
        "sit_in",
        "disqualify",
        "warn",
        "lift_penalty",
        "amend_result",
        "silence",
        "unsilence",
    ]
)


class _Formatter(Formatter):
    def __init__(self, currency: str) -> None:
        self._currency = currency

    def format_field(self, value: object, format_spec: str) -> str:
        if format_spec == "money" and isinstance(value, int):
            return "+" * (value > 0) + currencies.figure(value, self._currency)
        if format_spec == "clock" and isinstance(value, int):
            return f"{value // MINUTE}:{value % MINUTE // SECOND:02}"
        if format_spec == "moment" and isinstance(value, int):
            return f"{datetime.fromtimestamp(value // SECOND, UTC):%Y-%m-%d %H:%M} UTC"
        return format(value, format_spec)


def detail_with_names(directed: Directed, name_of: Callable[[str], str]) -> str:
    detail = directed.detail
    if isinstance(detail, str):
        return name_of(detail) if directed.command in _FOR_A_PLAYER else detail
    values = detail.by_name()
    if "player" in values:
        values["player"] = name_of(str(values["player"]))
    return _filled_in(detail.code, values)


def worded(text: Text) -> str:
    return text if isinstance(text, str) else _filled_in(text.code, text.by_name())


def _filled_in(code: str, values: dict[str, int | str]) -> str:
    if template := ENGLISH.get(code):
        return _Formatter(str(values.get("currency", ""))).vformat(template, (), values)
    # A newer version wrote it, as during a rolling upgrade.
    return ", ".join([code, *(f"{name} {value}" for name, value in values.items())])
