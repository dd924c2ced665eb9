"""What is to be rehearsed, and with how many players."""

from pathlib import Path
from typing import Final

from handforhand.cli import event_file
from handforhand.cli.event_file.levels import steps_of
from handforhand.cli.freezeout import freezeout
from handforhand.cli.printing import money, warn
from handforhand.engine.presets import PRESETS
from handforhand.engine.refusals import InvalidField
from handforhand.engine.tournament.settings import Settings
from handforhand.engine.units import MOST_AT_ONCE, Chips, Money
from handforhand.v1.settings_pb2 import TournamentSettings
from handforhand.views import requests

_USUAL_FIELD: Final = 27
_USUAL_DEPTH: Final = 100  # big blinds
_BUY_INS_TO_A_SEAT: Final = 10


def settings(
    source: str | None,
    table_size: int | None,
    stack: Chips | None,
    level_minutes: float | None,
    seat_value: Money | None,
) -> Settings:
    """What is given replaces what the source says."""
    given = _read(source, level_minutes)
    given.table_size = table_size or given.table_size
    given.starting_stack = stack or given.starting_stack
    if not given.starting_stack and not _is_event_file(source):
        given.starting_stack = min(_USUAL_DEPTH * given.steps[0].blinds.big_blind, MOST_AT_ONCE)
        warn(f"assuming {given.starting_stack:,} chips to start with; --stack gives another amount")
    _price_the_seat(given, seat_value)
    understood = requests.tournament_settings(given)
    try:
        understood.check()
    except InvalidField as fault:
        raise event_file.UnreadableEvent(Path(source or ""), str(fault)) from None
    return understood


def field_size(event: Settings, players: int | None, guests: int = 0) -> int:
    least, most = event.least_entries, event.most_entries
    if players is None:
        players = most if event.start_when_full else min(max(_USUAL_FIELD, least, guests), most)
    if players < guests:
        raise InvalidField("players", f"is {players:,}, too few for {guests:,} of your bots")
    if players > most:
        raise InvalidField("players", f"is {players:,}, but the event is full at {most:,} entries")
    if players < most and event.start_when_full and event.start_at is None:
        raise InvalidField("players", f"is {players:,}, but the event starts only with {most:,}")
    if players < least:
        outcome = f"with fewer than {least:,} entries the event is cancelled and refunded"
        raise InvalidField("players", f"is {players:,}, and {outcome}")
    return players


def _is_event_file(source: str | None) -> bool:
    return source is not None and source.lower().endswith(".toml")


def _read(source: str | None, level_minutes: float | None) -> TournamentSettings:
    if source and _is_event_file(source):
        overrides = {} if level_minutes is None else {"level_minutes": level_minutes}
        return event_file.load(Path(source), overrides)
    event = freezeout(table_size=9)
    if source is None:
        if level_minutes is not None:
            raise InvalidField("level_minutes", "needs an event, a sheet or a preset to change")
        return event
    event.name = "Freezeout"
    event.starting_stack = PRESETS[source].starting_stack if source in PRESETS else 0
    del event.steps[:]
    event.steps.extend(steps_of(source, level_minutes))
    return event


def _price_the_seat(event: TournamentSettings, seat_value: Money | None) -> None:
    """A server would ask the target what it costs."""
    if not event.HasField("satellite"):
        if seat_value:
            raise InvalidField("seat_value", "is only for a satellite")
        return
    event.satellite.seat_value = seat_value or event.satellite.seat_value
    if not event.satellite.seat_value:
        assumed = _BUY_INS_TO_A_SEAT * min(event.buy_in, MOST_AT_ONCE) or event.guarantee or 1
        event.satellite.seat_value = min(assumed, MOST_AT_ONCE)
        worth = money(event.satellite.seat_value, requests.tournament_settings(event).currency)
        warn(f"assuming that a seat is worth {worth}; --seat-value gives another amount")
