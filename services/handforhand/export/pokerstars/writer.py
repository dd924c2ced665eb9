"""A whole history: its heading, its seats, the play, and who went out."""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Final
from zoneinfo import ZoneInfo

from handforhand.engine.units import Chips, EntryId, Seat
from handforhand.export.played import Played
from handforhand.export.pokerstars.endings import Endings, Envelopes
from handforhand.export.pokerstars.names import Names, one_word
from handforhand.export.pokerstars.story import Story
from handforhand.export.pokerstars.words import Currency, roman
from handforhand.v1 import table_pb2
from handforhand.v1.settings_pb2 import TournamentSettings
from handforhand.v1.table_pb2 import Table
from handforhand.v1.tournament_pb2 import Entry, Tournament
from handforhand.views.terms import read_tournament

_EASTERN: Final = ZoneInfo("America/New_York")  # the time that trackers go by
_GAME: Final = "Hold'em No Limit"


class Writer:
    def __init__(
        self, event: Tournament | Table, standings: Mapping[EntryId, Entry], envelopes: Envelopes
    ) -> None:
        self._event, self._currency = event, Currency(event.settings.currency)
        # Nine digits, and seven more for the hand: far above the site's own hand numbers, by which
        # a tracker knows a duplicate, and still exact as a floating-point number.
        self._number = 100_000_000 + zlib.crc32(event.id.encode()) % 800_000_000
        self._names, self._last_hands = Names(), dict[EntryId, int]()
        self._endings = None
        if isinstance(event, Tournament):
            format = read_tournament(event.settings).format
            self._endings = Endings(event, format, standings, envelopes, self._currency)

    def foresee(self, hand: int, dealt_in: Iterable[table_pb2.Seat]) -> None:
        """To be told of all the event's hands, in order, before any is written."""
        for seat in dealt_in:
            self._names.of(seat.player_id, seat.display_name)
            self._last_hands[seat.entry_id] = hand

    def write(self, played: Played) -> str:
        """With the empty lines that end a hand."""
        seats = played.seats
        names = {n: self._names.of(seat.player_id, seat.display_name) for n, seat in seats.items()}
        story = Story(played.hand, played.visible, names, self._chips)
        lines = [*self._heading(played), *self._seats(played, names), *story.play()]
        if self._endings:
            last = [
                n for n, seat in seats.items() if self._last_hands[seat.entry_id] == played.number
            ]
            lines += self._endings.of(played, names, last)
        return "\n".join([*lines, *story.summary()]) + "\n\n\n\n"

    def _chips(self, amount: Chips) -> str:
        return str(amount) if self._endings else self._currency.briefly(amount)

    def _heading(self, played: Played) -> Iterator[str]:
        event, blinds = self._event, played.hand.setup.blinds
        if isinstance(event, Tournament):
            level = f"Level {roman(played.level)} ({blinds.small}/{blinds.big})"
            game = f"Tournament #{self._number}, {self._price(event.settings)} {_GAME} - {level}"
            table, money = f"{self._number} {played.table}", ""
        else:
            stakes = "/".join(map(self._currency.exactly, (blinds.small, blinds.big)))
            game = f" {_GAME} ({stakes}{self._currency.suffix})"
            table = one_word(event.settings.name) or event.id
            money = "" if self._currency.is_known else " (Play Money)"
        eastern = played.start.astimezone(_EASTERN)
        time = f"{eastern:%Y/%m/%d} {eastern.hour}:{eastern:%M:%S} ET"
        button = f"Seat #{played.hand.setup.positions.button} is the button"
        yield f"PokerStars Hand #{self._number}{played.number:07}: {game} - {time}"
        yield f"Table '{table}' {played.table_size}-max{money} {button}"

    def _price(self, terms: TournamentSettings) -> str:
        parts = [terms.buy_in, *[terms.bounty.amount] * terms.HasField("bounty"), terms.fee]
        if not any(parts):
            return "Freeroll "
        return "+".join(map(self._currency.exactly, parts)) + self._currency.suffix

    def _seats(self, played: Played, names: Mapping[Seat, str]) -> Iterator[str]:
        for number, seat in played.seats.items():
            held = f"{self._chips(seat.stack)} in chips"
            held += f", {self._currency.briefly(seat.bounty)} bounty" * bool(seat.bounty)
            yield f"Seat {number}: {names[number]} ({held}){' is sitting out' * seat.away}"
