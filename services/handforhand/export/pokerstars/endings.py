"""The lines that say who went out in a hand, and who won their bounty."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from handforhand.engine.hand.events import PotAwarded
from handforhand.engine.money.split import apportion
from handforhand.engine.tournament.formats.format import Format
from handforhand.engine.units import EntryId, Money, Seat
from handforhand.export.played import Played
from handforhand.export.pokerstars.words import Currency, ordinal
from handforhand.v1.tournament_pb2 import Entry, Tournament

Envelopes: TypeAlias = Mapping[tuple[EntryId, EntryId], Money]  # won by the first, for the second


@dataclass(frozen=True, slots=True)
class Endings:
    tournament: Tournament
    format: Format
    standings: Mapping[EntryId, Entry]
    envelopes: Envelopes
    currency: Currency

    def of(
        self, played: Played, names: Mapping[Seat, str], last: Collection[Seat]
    ) -> Iterator[str]:
        """`last` are the seats whose entries played no later hand."""
        entries = {seat: self.standings.get(played.seats[seat].entry_id) for seat in last}
        placed = {seat: entry for seat, entry in entries.items() if entry and entry.place}
        in_order = sorted(placed, key=lambda seat: -placed[seat].place)
        heads = {seat: each.bounty for seat, each in played.seats.items()}
        for seat in in_order:
            if not (played.hand.at[seat].stack or placed[seat].disqualified):
                yield from self._bounty(played, names, seat, heads)
        for seat in in_order:
            yield f"{names[seat]} {self._finish(placed[seat])}"

    def _bounty(
        self, played: Played, names: Mapping[Seat, str], victim: Seat, heads: dict[Seat, Money]
    ) -> Iterator[str]:
        """It adds to the hunters' `heads`."""
        pots = [e for e in played.hand.log if isinstance(e, PotAwarded) and victim in e.contenders]
        hunters, cash = [share.seat for share in pots[-1].shares], self.currency.briefly
        parts = apportion(heads[victim], [1] * len(hunters))
        if any(map(self.format.carried, parts)):
            how = "eliminating" if len(hunters) == 1 else "splitting the elimination of"
            for seat, part in zip(hunters, parts, strict=True):
                heads[seat] += (added := self.format.carried(part))
                yield (
                    f"{names[seat]} wins {cash(part - added)} for {how} {names[victim]} and their "
                    f"own bounty increases by {cash(added)} to {cash(heads[seat])}"
                )
        elif worth := heads[victim] or self._envelope(played, hunters, victim):
            who = ", ".join(names[seat] for seat in hunters)
            verb = "wins" if len(hunters) == 1 else "split"
            yield f"{who} {verb} the {cash(worth)} bounty for eliminating {names[victim]}"

    def _envelope(self, played: Played, hunters: list[Seat], victim: Seat) -> Money:
        """0 unless every hunter's part of it is known."""
        entries = [played.seats[seat].entry_id for seat in hunters]
        parts = [self.envelopes.get((each, played.seats[victim].entry_id), 0) for each in entries]
        return sum(parts) if all(parts) else 0

    def _finish(self, entry: Entry) -> str:
        prize = self.currency.exactly(entry.prize)
        progress = self.tournament.progress
        if progress.registration_open or progress.full:  # a later entry would change the place
            return "finished the tournament"
        if entry.place == 1:
            receives = f" and receives {prize}" * bool(entry.prize)
            return f"wins the tournament{receives} - congratulations!"
        received = f" and received {prize}." * bool(entry.prize)
        return f"finished the tournament in {ordinal(entry.place)} place{received}"
