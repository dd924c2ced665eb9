"""Who goes out in which order, and what they take with them."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, takewhile
from typing import Final

from handforhand.engine import purchases
from handforhand.engine.chance import Chance
from handforhand.engine.ledger import LineKind
from handforhand.engine.money.split import apportion
from handforhand.engine.tournament import bounties, hands, prizes, seating, windows
from handforhand.engine.tournament.entry import Entry, Finish, SeatPrize
from handforhand.engine.tournament.events.awards import PrizesSet, SeatPrizeChanged
from handforhand.engine.tournament.events.entries import DropCause, MoveDropped, Placed
from handforhand.engine.tournament.formats.format import Onward
from handforhand.engine.tournament.state import Phase, Tournament
from handforhand.engine.units import EntryId, Millis, Money

PLACED_AT_ONCE: Final = 400  # between stages


def place(t: Tournament, entry: Entry) -> int | None:
    """Entries that tie all have the best of their places. Final once registration has closed."""
    return entry.finish.place_among(len(t.entries)) if entry.finish else None


def standings(t: Tournament, start: int = 0) -> Iterator[Entry]:
    """Those still in by their stacks, then the others by their places, from index `start`."""
    for _, entry in t.by_stack.islice(start):
        yield t.entries[entry]
    for index in range(len(t.out) - 1 - max(0, start - t.left), -1, -1):
        yield t.entries[t.out[index]]


def won(t: Tournament, entry: Entry) -> Money:
    """By its place, a deal or a settlement, with the value of any seat."""
    claimed = _claimed_by(t, entry)
    return entry.account.prize + entry.account.seat + (claimed.value if claimed else 0)


def paid(t: Tournament) -> int:
    """How many places win a prize. A settlement may pay more than the list of prizes has."""
    if not (t.amendments or paid_off_the_list(t)):
        return prizes.paid_places(t)
    places = range(1, len(t.out) + 1)
    return bisect(places, False, lo=len(t.prizes), key=lambda n: not won(t, t.entries[t.out[-n]]))


def payouts(t: Tournament) -> PrizesSet:
    """The prizes as they stand, or what each place was paid if the list did not decide that."""
    if not (t.amendments or paid_off_the_list(t)):
        return prizes.as_they_stand(t)
    return PrizesSet(tuple(won(t, entry) for entry in islice(standings(t), paid(t))), 0)


def expel(t: Tournament, chance: Chance) -> None:
    """Put out the disqualified, as soon as they are not in a hand."""
    if not t.to_expel:
        return
    entries = [t.entries[entry] for entry in sorted(t.to_expel)]
    others_with_chips = t.left - len(t.busted) - sum(not entry.bust for entry in entries)
    for entry in entries:
        if others_with_chips < 2 and entry.table:  # the hand could leave nobody to win
            hands.void(t, t.layout.tables[entry.table])
        if not t.is_lent(entry):
            windows.close_if_money_is_reached(t, 1)
            bounties.forfeit(t, entry, chance)
            prizes.forfeit_next_place(t)
            award(t, [entry], [0])


def eliminate(t: Tournament, now: Millis, chance: Chance) -> None:
    """Those who go out together rank by the stacks that they started the hand with."""
    if going := _out_of_time(t, now):
        windows.close_if_money_is_reached(t, sum(map(len, going)))
        bounties.publish_envelopes(t)  # a small field may have been in the money all along
        going = _out_of_time(t, now)
    if going and sum(map(len, going)) == t.left and win_by_default(t, going[-1]):
        going = going[:-1]
    for tied in going:
        for entry in tied:
            bounties.knock_out(t, entry, chance)
    for tied in going:
        share_next_places(t, tied)


def win_by_default(t: Tournament, last: Sequence[Entry]) -> bool:
    """Having outlasted only the disqualified. Nobody goes on to another stage with no chips."""
    return t.format.next_stage() is None or t.format.stack_sent(t, last[0]) > 0


def share_next_places(t: Tournament, tied: Sequence[Entry]) -> None:
    amounts = apportion(prizes.next_places(t, len(tied)), [1] * len(tied))
    seat = t.format.onward()
    if seat and t.left <= t.seats_to_win and min(amounts) >= seat.value:
        amounts = [amount - seat.value for amount in amounts]
        for entry in tied:
            t.record(SeatPrizeChanged(entry.id, SeatPrize.CLAIMED))
    award(t, tied, amounts)


def place_some(t: Tournament, some: Sequence[Entry], tied: int) -> None:
    """Of the `tied` who share the next places, or of the tie that has been placed in part."""
    finish = unfinished_tie(t) or Finish(len(t.out), tied)
    worst, done = len(t.entries) - finish.outlasted, len(t.out) - finish.outlasted
    each, odd = divmod(sum(t.prizes[worst - finish.tied : worst]), finish.tied)
    award(t, some, [each + (done + n < odd) for n in range(len(some))], finish)


def unfinished_tie(t: Tournament) -> Finish | None:
    last = t.entries[t.out[-1]].finish if t.out else None
    return last if last and last.outlasted + last.tied > len(t.out) else None


def award(
    t: Tournament, tied: Sequence[Entry], amounts: Sequence[Money], finish: Finish | None = None
) -> None:
    for entry, amount in zip(tied, amounts, strict=True):
        purchases.lapse_for(t, entry.player)
        if entry.move_due:
            t.record(MoveDropped(entry.id, entry.move_due.table, DropCause.PLAYER_OUT))
        seating.unseat(t, entry)
        prizes.pay(t, entry, LineKind.PRIZE, amount)
    t.record(Placed(tuple(entry.id for entry in tied), finish))


def settle_seat(t: Tournament, entry_id: EntryId, accepted: bool) -> None:
    """The target has answered. A seat that it refused becomes its value."""
    entry = t.entries[entry_id]
    if seat := _claimed_by(t, entry):
        kind = LineKind.SEAT if accepted else LineKind.PRIZE
        prizes.pay(t, entry, kind, seat.value, f"seat in {seat.target}")
        t.record(
            SeatPrizeChanged(entry.id, SeatPrize.TAKEN if accepted else SeatPrize.PAID_IN_CASH)
        )


def _claimed_by(t: Tournament, entry: Entry) -> Onward | None:
    """A seat that it has won, and for which the target has not answered yet."""
    return t.format.onward() if entry.seat_prize is SeatPrize.CLAIMED else None


def paid_off_the_list(t: Tournament) -> bool:
    """A deal's amounts leave the list when it is struck, whatever deals are proposed later."""
    if t.phase is Phase.CANCELLED:
        return not t.refunded
    return t.over and t.deal is not None and sum(t.prizes) != t.account.prize


def _out_of_time(t: Tournament, now: Millis) -> list[list[Entry]]:
    """The busted who will not rebuy, in groups that tie, the worst first."""
    due = iter(t.busted)
    if windows.rebuys_open(t):
        cutoff = 0 if t.paused.on else now
        due = takewhile(lambda bust: bust[0] <= cutoff, due)
    return [
        [t.entries[entry] for *_, entry in tied] for _, tied in groupby(due, lambda bust: bust[:2])
    ]
