"""Taking orders and actions, and keeping time.

After any of these returns, the hand is over, or paused, or a player who is present has a turn.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from handforhand.engine.chance import Chance
from handforhand.engine.hand import betting, dealer
from handforhand.engine.hand.actions import Action, Call, Check, Fold, OutOfTurn, RaiseTo
from handforhand.engine.hand.events import Acted, Move, PotAwarded
from handforhand.engine.hand.state import Hand, OfHand, Player
from handforhand.engine.orders import Order, Outcome, Recall, Result, Wish
from handforhand.engine.table import decks
from handforhand.engine.table.events import (
    Contributed,
    OrderTaken,
    PauseChanged,
    PresenceChanged,
    Recalled,
    ResultRepeated,
    Revealed,
    TableEvent,
    TimeBankUsed,
    TurnTimed,
)
from handforhand.engine.table.refusals import Paused, StaleTurn
from handforhand.engine.table.sealed import Offering
from handforhand.engine.table.state import Table, Turn
from handforhand.engine.timing import Outage
from handforhand.engine.units import SECOND, EntryId, Millis, PlayerId

# A deadline noticed this late means that the server was down, and the player could not act.
OUTAGE: Final[Millis] = 2 * SECOND
MOST_EXTENSIONS: Final = 3

_WITHIN_A_HAND: Final = (
    OfHand | TurnTimed | Contributed | TimeBankUsed | PresenceChanged | PauseChanged | Revealed
)


def take_order(table: Table, order: Order, now: Millis, chance: Chance) -> None:
    """Even a closed table takes a newer order: only a rolled-back tournament sends one."""
    if order.hand > table.last_hand:
        uncounted = order.last_counted is not None and order.last_counted < table.last_hand
        if table.playing or uncounted:  # the order may have overtaken its recall
            recall(table, Recall(table.last_hand))
        deck = decks.open_hand(table, order, now, chance)
        dealer.deal(_hand(table), deck)
        _carry_on(table, now)
    elif not has_overtaken(table, order):
        if table.playing:
            _heed_wishes(table, order, now)
        else:
            table.record(ResultRepeated())


def has_overtaken(table: Table, order: Order) -> bool:
    """Whether the table is past this order: it is stale, or its tournament was rolled back."""
    ours = table.order
    if ours is None or not order.hand == ours.hand == table.last_hand:
        return True
    return order.ordered_at != ours.ordered_at or (
        table.playing and order.paused.number < table.paused.number
    )


def recall(table: Table, recall: Recall) -> None:
    if table.closed:
        return
    # A hand that has ended is void too if it is recalled: its result came too late.
    on_the_table = table.order.hand if table.order else 0
    void = on_the_table == recall.hand or (table.playing and on_the_table < recall.hand)
    last = max(recall.hand, table.last_hand)
    if void or (recall.close and table.playing):
        table.record(Recalled(last, on_the_table, recall.close, _hand(table).setup.stakes))
    elif table.salvaged and recall.hand == table.last_hand:
        table.record(Recalled(last, last, recall.close, table.salvaged))
    elif recall.close or recall.hand > table.last_hand:
        table.record(Recalled(last, 0, recall.close))


def act(
    table: Table,
    player: PlayerId,
    hand: int,
    turn: int,
    action: Action,
    now: Millis,
    offering: Offering | None = None,
    allowance: Millis = 0,
) -> None:
    """An action that was already taken on that turn succeeds again, and moves no chip.

    Its offering counts even then, since the dealer may have acted in the player's place. The
    `allowance` is for the server's own lateness, and is not taken from the time bank.
    """
    sitter = table.sitter(player)
    if table.order is None or hand != table.order.hand or table.turn is None:
        raise StaleTurn
    to_act = _hand(table).to_act
    if to_act is None or turn != table.turn.number:
        if not (sitter and _taken_on(table, turn) == (sitter.seat, action)):
            raise StaleTurn
    elif sitter is None:
        raise OutOfTurn(to_act.seat)
    elif table.paused.on:
        raise Paused
    else:
        dealer.act(_hand(table), sitter.seat, action)
        _charge_time_bank(table, sitter.entry, now - allowance)
        _carry_on(table, now)
    if offering:
        decks.contribute(table, sitter, turn, offering)


def deadline(table: Table) -> Millis | None:
    running = table.playing and not table.paused.on
    return table.turn.deadline if running and table.turn else None


def allow_for(table: Table, outage: Outage, now: Millis) -> None:
    """Give a turn its time again if the outage fell in it, and would now cost the player.

    So too if the clock has been set back, or the turn would last that much longer.
    """
    turn = table.turn
    if turn is None or table.order is None or deadline(table) is None:
        return
    began = turn.bank_starts_at - table.order.action_time
    cut_off = outage.until > began and (outage.total or turn.extensions < MOST_EXTENSIONS)
    if began > max(now, outage.until) + OUTAGE:
        _time_turn(table, turn.number, max(now, outage.until), turn.extensions)
    elif cut_off and now >= turn.bank_starts_at:
        _time_turn(table, turn.number, max(now, outage.until), turn.extensions + (not outage.total))


def enforce_deadline(table: Table, now: Millis) -> None:
    due = deadline(table)
    if due is None or due > now or table.turn is None:
        return
    player = _to_act(table)
    if _spans_an_outage(table.turn, now):
        _time_turn(table, table.turn.number, now, table.turn.extensions + 1)
        return
    table.record(TimeBankUsed(player.entry, 0))
    table.record(PresenceChanged(player.entry, Wish(True, table.away[player.entry].number), True))
    _carry_on(table, now)


def change_presence(table: Table, entry: EntryId, away: Wish, now: Millis) -> None:
    if table.playing and entry in table.away and away.number > table.away[entry].number:
        table.record(PresenceChanged(entry, away))
        if away.on and _to_act(table).entry == entry:
            _charge_time_bank(table, entry, now)
            _carry_on(table, now)


def result(table: Table) -> Result:
    """Of the latest hand, which must be over."""
    hand, events = _hand(table), _events_of_hand(table)
    last_pot_won_by = {
        seat: tuple(hand.at[share.seat].entry for share in event.shares)
        for event in events
        if isinstance(event, PotAwarded)
        for seat in event.contenders
    }
    outcomes = tuple(
        Outcome(
            player.entry,
            player.stack,
            table.time_banks[player.entry],
            table.away[player.entry],
            () if player.stack else last_pot_won_by[player.seat],
        )
        for player in hand.players
    )
    return Result(
        table.last_hand, outcomes, hand.actions, table.order.ordered_at if table.order else 0
    )


def without_its_hand(table: Table, events: Sequence[TableEvent]) -> Table | None:
    """All that would outlast voiding the hand, if these events changed any of it."""
    if all(isinstance(event, _WITHIN_A_HAND) for event in events):
        return None
    stakes = table.hand.setup.stakes if table.hand else table.salvaged
    lost = Recalled(table.last_hand, 0, table.closed, stakes)
    return Table(replace(table.room) if table.room else None, [lost])


def _heed_wishes(table: Table, order: Order, now: Millis) -> None:
    was_paused = table.paused.on
    if order.paused.number > table.paused.number:
        table.record(PauseChanged(order.paused))
    waiting_for = _to_act(table).entry
    for sitter in order.sitters:
        if sitter.entry in table.away and sitter.away.number > table.away[sitter.entry].number:
            table.record(PresenceChanged(sitter.entry, sitter.away))
    if was_paused:
        _carry_on(table, now)
    elif table.away[waiting_for].on:
        _charge_time_bank(table, waiting_for, now)
        _carry_on(table, now)


def _charge_time_bank(table: Table, entry: EntryId, now: Millis) -> None:
    """However the turn ends: or sitting out at the last second would make the bank endless."""
    turn = table.turn
    if turn and now > turn.bank_starts_at and not _spans_an_outage(turn, now):
        table.record(TimeBankUsed(entry, max(0, turn.deadline - now)))


def _spans_an_outage(turn: Turn, now: Millis) -> bool:
    return now - turn.deadline > OUTAGE and turn.extensions < MOST_EXTENSIONS


def _carry_on(table: Table, now: Millis) -> None:
    """Act for those who are away or penalised, and start the clock of the first who is not."""
    if table.paused.on:
        return
    hand = _hand(table)
    while (player := hand.to_act) and (
        player.entry in table.penalised or table.away[player.entry].on
    ):
        folds = player.entry in table.penalised or betting.legal(hand).to_call
        dealer.act(hand, player.seat, Fold() if folds else Check())
    if hand.to_act:
        _time_turn(table, hand.actions + 1, now)


def _time_turn(table: Table, number: int, now: Millis, extensions: int = 0) -> None:
    player = _to_act(table)
    bank_starts_at = now + (table.order.action_time if table.order else 0)
    ends = bank_starts_at + table.time_banks[player.entry]
    table.record(TurnTimed(Turn(number, player.seat, bank_starts_at, ends, extensions)))


def _taken_on(table: Table, turn: int) -> tuple[int, Action] | None:
    taken = [event for event in _events_of_hand(table) if isinstance(event, Acted)]
    if not 0 < turn <= len(taken):
        return None
    acted = taken[turn - 1]
    plain: dict[Move, Action] = {Move.FOLD: Fold(), Move.CHECK: Check(), Move.CALL: Call()}
    return acted.seat, plain.get(acted.move, RaiseTo(acted.bet))


def _events_of_hand(table: Table) -> list[TableEvent]:
    events = table.history + table.news
    start = max(n for n, event in enumerate(events) if isinstance(event, OrderTaken))
    return events[start:]


def _hand(table: Table) -> Hand:
    if table.hand is None:
        raise StaleTurn
    return table.hand


def _to_act(table: Table) -> Player:
    player = _hand(table).to_act
    if player is None:
        raise StaleTurn
    return player
