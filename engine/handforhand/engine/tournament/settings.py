"""The description of an event. docs/direct/events.md explains each format."""

from dataclasses import dataclass, field, replace
from typing import Final

from handforhand.engine import declaring, structure
from handforhand.engine.declaring import Flag, Shown, Unit, Until, setting
from handforhand.engine.presets import PRESETS
from handforhand.engine.refusals import InvalidField, require_between
from handforhand.engine.rules import HOUSE, LEAST_SEATS, MOST_SEATS, Rules
from handforhand.engine.structure import MOST_STEPS, Break, Step
from handforhand.engine.text import LONGEST_NAME, require_currency, require_name
from handforhand.engine.timing import Timing
from handforhand.engine.tournament.formats.bounty import Bounty as Bounty
from handforhand.engine.tournament.formats.bounty import BountyKind as BountyKind
from handforhand.engine.tournament.formats.cash import Payouts as Payouts
from handforhand.engine.tournament.formats.format import Format, combined
from handforhand.engine.tournament.formats.satellite import Satellite as Satellite
from handforhand.engine.tournament.formats.stages import LAST, check_stages, format_of
from handforhand.engine.tournament.formats.stages import Stage as Stage
from handforhand.engine.units import HOUR, MINUTE, MOST_AT_ONCE, MOST_CHIPS, Chips, Millis, Money

MOST_ENTRIES: Final = 500_000
MOST_GUARANTEE: Final[Money] = MOST_CHIPS // 10
MOST_REPEATS: Final = 1000  # re-entries or rebuys, for each player

_PRICES: Final = (0, MOST_AT_ONCE)
_USUAL: Final = PRESETS["regular"]


@dataclass(frozen=True, slots=True)
class TopUp:
    """The terms of a rebuy or of the add-on."""

    chips: Chips = setting(between=(1, MOST_AT_ONCE), otherwise=lambda event: event.starting_stack)
    price: Money = setting(between=_PRICES, unit=Unit.MONEY, otherwise=lambda event: event.buy_in)
    fee: Money = setting(between=_PRICES, unit=Unit.MONEY)
    # Rebuys last through this level and its break. The add-on is offered in that break.
    level: int = setting(
        between=(1, MOST_STEPS),
        otherwise=lambda event: event.rebuy.level if event.rebuy else event.late_levels,
    )
    # For each entry.
    most: int = setting(
        1, name="max_count", between=(1, MOST_REPEATS), otherwise=lambda _: MOST_REPEATS
    )


@dataclass(frozen=True, slots=True)
class Settings:
    name: str = setting(check=require_name, flag=Flag("What it is called."), until=Until.END)
    starting_stack: Chips = setting(
        _USUAL.starting_stack,
        between=(1, MOST_AT_ONCE),
        flag=Flag("The starting stack, in chips.", "CHIPS", name="stack"),
        until=Until.START,
    )
    steps: tuple[Step, ...] = setting(
        _USUAL.steps, check=lambda _, s: structure.check_steps(s), until=Until.START
    )
    table_size: int = setting(
        9, between=(LEAST_SEATS, MOST_SEATS), flag=Flag("Seats at each table."), until=Until.START
    )
    rules: Rules = setting(HOUSE, until=Until.START)
    timing: Timing = Timing()
    currency: str = setting(
        "USD",
        check=lambda _, code: require_currency(code),
        flag=Flag("Such as EUR."),
        until=Until.PAYMENT,
    )
    buy_in: Money = setting(
        0, between=_PRICES, unit=Unit.MONEY, flag=Flag("For the prize pool."), until=Until.ENTRY
    )
    fee: Money = setting(
        0, between=_PRICES, unit=Unit.MONEY, flag=Flag("For the house."), until=Until.ENTRY
    )
    guarantee: Money = setting(
        0,
        between=(0, MOST_GUARANTEE),
        unit=Unit.MONEY,
        flag=Flag("The least prize pool."),
        shown=Shown("Guarantee"),
        until=Until.ENTRY,
        rises_until=Until.FINAL_PRIZES,
    )
    payouts: Payouts = setting(Payouts(), until=Until.START)
    least_entries: int = setting(
        2, name="min_entries", between=(2, lambda event: event.most_entries), until=Until.START
    )
    most_entries: int = setting(
        MOST_ENTRIES,
        name="max_entries",
        between=(2, MOST_ENTRIES),
        flag=Flag("The most entries, counting re-entries."),
        until=Until.REGISTRATION_CLOSE,
    )
    start_at: Millis | None = setting(
        None,
        name="start_time",
        flag=Flag('As "2030-01-31 19:30", 19:30 or "in 10 min".'),
        until=Until.START,
    )
    start_when_full: bool = setting(False, until=Until.START)
    # Registration closes when this level ends. 0 is at the start.
    late_levels: int = setting(
        0,
        name="late_registration_levels",
        between=(0, MOST_STEPS),
        flag=Flag("Register until this level ends."),
        shown=Shown("Late entries", "through level {}"),
        until=Until.REGISTRATION_CLOSE,
    )
    re_entries: int = setting(
        0,
        name="max_re_entries",
        between=(0, MOST_REPEATS),
        flag=Flag("How often a player may enter again."),
        shown=Shown("Re-entries"),
        until=Until.START,
    )
    rebuy: TopUp | None = setting(None, until=Until.START)
    add_on: TopUp | None = setting(None, until=Until.START)
    bounty: Bounty | None = setting(None, until=Until.ENTRY)
    satellite: Satellite | None = setting(None, until=Until.ENTRY)
    # Eliminations from the money. None: by the tables. 0: never.
    hand_for_hand: int | None = setting(
        None, name="hand_for_hand_eliminations", between=(0, 100), until=Until.END
    )
    seats_refundable: bool = setting(
        False,
        flag=Flag("Let a satellite's winner unregister from this one, for the seat's value."),
        until=Until.START,
    )
    most_players: int | None = setting(
        None,
        name="max_players",
        between=(lambda event: event.least_entries, MOST_ENTRIES),
        flag=Flag("The most who are in at one time. Each who goes out makes room for another."),
        shown=Shown("At one time", "at most {} players"),
        until=Until.REGISTRATION_CLOSE,
    )
    invitation_only: bool = setting(
        False,
        flag=Flag("Let players register only by an invitation or a personal link."),
        shown=Shown("Entrants", "by invitation"),
        until=Until.REGISTRATION_CLOSE,
    )
    stages: tuple[Stage, ...] = setting((), check=check_stages, until=Until.STAGES)
    broadcast_delay: Millis | None = setting(
        None,
        between=(10 * MINUTE, 24 * HOUR),
        unit=Unit.MILLIS,
        flag=Flag("Show the final table's cards to all, this long after each hand.", "TIME"),
        shown=Shown("Final table", "broadcast with cards up, {} after each hand"),
        until=Until.ENTRY,
    )
    synchronised_breaks: bool = setting(
        False,
        flag=Flag("Break from five to the hour until the hour, with other events that do."),
        shown=Shown("Breaks", "also at five to each hour"),
        until=Until.END,
    )

    format: Format = field(init=False, compare=False, repr=False)  # all of the fields that are one

    def __post_init__(self) -> None:
        object.__setattr__(self, "format", combined(self._formats()))

    @property
    def bounty_amount(self) -> Money:
        return self.format.stake()

    @property
    def entry_cost(self) -> Money:
        return self.buy_in + self.bounty_amount + self.fee

    @property
    def stage(self) -> int:
        """Which of the `stages` these settings are for."""
        return next((n for n, stage in enumerate(self.stages, 1) if stage.current), LAST)

    @property
    def flights(self) -> int:
        """How many stages, with this one, share the limits of the one that they feed."""
        return len(self.stages) - 1 if self.stage and not self.stages[0].shootout else 1

    def of_stage(self, number: int) -> "Settings":
        """An earlier stage's, from the event's."""
        own = self.stages[number - 1]
        settings = replace(
            self,
            name=f"{self.name[: LONGEST_NAME - len(own.name) - 2]}: {own.name}",
            start_at=own.start_at,
            guarantee=0,
            stages=tuple(replace(stage, current=stage is own) for stage in self.stages),
        )
        return replace(settings, most_entries=min(self.most_entries, settings._room_in_a_stage()))

    def check(self) -> None:
        declaring.check(self)
        if self.stage:
            require_between("max_entries", self.most_entries, 2, self._room_in_a_stage())
        if self.re_entries and not self.late_levels:
            raise InvalidField("max_re_entries", "needs late_registration_levels to re-enter in")
        if self.broadcast_delay and self.satellite:
            raise InvalidField("broadcast_delay", "cannot go with a satellite")
        if self.start_when_full and self.most_entries == MOST_ENTRIES and not self.most_players:
            raise InvalidField("start_when_full", "needs max_entries or max_players")
        if self.add_on:
            after = structure.index_of_level(self.steps, self.add_on.level) + 1
            if not isinstance(structure.step_at(self.steps, after), Break):
                raise InvalidField("add_on", f"needs a break after level {self.add_on.level}")
        for part in self._formats():
            part.check(self)

    def require_future_start(self, now: Millis) -> None:
        if self.start_at is not None and self.start_at <= now:
            raise InvalidField("start_time", "has already passed")

    def _room_in_a_stage(self) -> int:
        """A shootout's last round is one table."""
        if self.stages[0].shootout:
            return min(MOST_ENTRIES, int(self.table_size ** len(self.stages)))
        return MOST_ENTRIES // self.flights

    def _formats(self) -> list[Format]:
        values = (getattr(self, each.attribute) for each in declaring.settings_of(Settings))
        parts = [value for value in values if isinstance(value, Format)]
        return [*parts, format_of(self.stages, self.stage)] if self.stages else parts
