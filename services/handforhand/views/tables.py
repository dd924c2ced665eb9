"""A table as one viewer may see it. The only hidden cards in it are those of `visible` entries."""

from collections.abc import Collection
from dataclasses import replace

from handforhand.engine import button
from handforhand.engine.button import Positions
from handforhand.engine.hand import betting, pots
from handforhand.engine.hand.state import Hand
from handforhand.engine.orders import Order, Sitter
from handforhand.engine.table import showing
from handforhand.engine.table.events import OrderTaken, Revealed
from handforhand.engine.table.state import Table, Turn
from handforhand.engine.tournament.layout import OrderedHand
from handforhand.engine.units import EntryId, PlayerId, Seat
from handforhand.v1 import table_pb2 as pb
from handforhand.views import guests, ids, terms, wire


def seen_by(table_id: str, table: Table, player: PlayerId) -> pb.Table:
    """With an empty `player`, as anyone may see it."""
    sitter = table.sitter(player)
    message = empty(table_id, 0)
    if table.withdrawn:
        message = _after_recall(table_id, table, table.withdrawn)
    elif table.order and table.hand:
        dealt = next(e for e in (*table.news[::-1], *table.history) if isinstance(e, OrderTaken))
        message = as_dealt(table_id, dealt)
        if not (table.decks and table.decks.sealed):  # a restore has withdrawn it
            message.hand.ClearField("next_deal_promise")
            message.hand.ClearField("next_deal_seats")
        _bring_up_to_date(message, table, table.hand, [sitter.entry] if sitter else [])
    if table.room:
        _add_room(message, table)
    message.state = state(table)
    return message


def state(table: Table) -> "pb.TableState.ValueType":
    if table.closed:
        return pb.TABLE_STATE_CLOSED
    if not table.playing:
        return pb.TABLE_STATE_WAITING
    return pb.TABLE_STATE_PAUSED if table.paused.on else pb.TABLE_STATE_PLAYING


def empty(table_id: str, table_size: int) -> pb.Table:
    message = pb.Table(id=table_id, table_size=table_size, state=pb.TABLE_STATE_WAITING)
    if ids.in_tournament(table_id):
        message.tournament_id, message.number = ids.split(table_id)
    return message


def as_dealt(table_id: str, taken: OrderTaken) -> pb.Table:
    """Before the blinds and the cards."""
    order = taken.order
    message = empty(table_id, order.seat_count)
    message.state = pb.TABLE_STATE_PAUSED if order.paused.on else pb.TABLE_STATE_PLAYING
    named = named_positions(order.positions, [s.seat for s in order.sitters if s.dealt_in])
    message.seats.extend(_seat(sitter, named.get(sitter.seat)) for sitter in order.sitters)
    ordered = OrderedHand(order.hand, order.level, order.blinds, order.positions, (), taken.at)
    message.hand.CopyFrom(hand(table_id, ordered))
    message.hand.near_the_money = order.near_the_money
    if promise := taken.next_deal:
        message.hand.next_deal_promise = promise.digest
        message.hand.next_deal_seats.extend(promise.seats)
    return message


def hand(table_id: str, ordered: OrderedHand) -> pb.Hand:
    return pb.Hand(
        id=ids.within(table_id, ordered.number),
        number=ordered.number,
        level=ordered.level,
        blinds=terms.blinds(ordered.blinds),
        button_seat=ordered.positions.button,
        small_blind_seat=ordered.positions.small_blind,
        big_blind_seat=ordered.positions.big_blind,
        start_time=wire.timestamp(ordered.ordered_at),
    )


def pots_of(hand: Hand) -> list[pb.Pot]:
    if hand.over or not hand.board:
        return []
    return [pb.Pot(amount=p.amount, seats=[c.seat for c in p.contenders]) for p in pots.cut(hand)]


def set_turn(field: pb.Turn, to: Turn) -> None:
    field.seat = to.seat
    wire.set_time(field.time_bank_start_time, to.bank_starts_at)
    wire.set_time(field.deadline, to.deadline)


def hole_cards(table_id: str, table: Table, owner: Sitter) -> pb.HoleCards:
    cards = wire.cards(table.hand.at[owner.seat].cards if table.hand else ())
    hand_id = ids.within(table_id, table.order.hand if table.order else 0)
    message = pb.HoleCards(hand_id=hand_id, seat=owner.seat, cards=cards)
    if table.decks and (listed := table.decks.listed(owner.seat)):
        message.next_deal_commitment = listed.commitment
    return message


def revealed(table_id: str, event: Revealed) -> pb.Revealed:
    return pb.Revealed(
        hand_id=ids.within(table_id, event.hand),
        seat=event.seat,
        player_id=event.player,
        cards=wire.cards(event.cards),
    )


def prompt(table_id: str, table: Table) -> tuple[PlayerId, pb.Prompt] | None:
    """Who is asked to act now, and how."""
    if not (table.order and table.hand and table.turn and table.playing) or table.paused.on:
        return None
    legal, turn, message = betting.legal(table.hand), table.turn, pb.Prompt()
    message.turn_id = ids.within(ids.within(table_id, table.last_hand), turn.number)
    message.to_call = legal.to_call
    wire.set_time(message.time_bank_start_time, turn.bank_starts_at)
    wire.set_time(message.deadline, turn.deadline)
    kinds = [pb.ACTION_KIND_FOLD, pb.ACTION_KIND_CALL if legal.to_call else pb.ACTION_KIND_CHECK]
    if legal.raise_to:
        kinds.append(pb.ACTION_KIND_RAISE)
        message.raise_to.min, message.raise_to.max = legal.raise_to
    message.legal_actions.extend(kinds)
    return next(s.player for s in table.order.sitters if s.seat == turn.seat), message


def named_positions(
    positions: Positions, dealt_in: list[Seat]
) -> dict[Seat, "pb.Position.ValueType"]:
    """Where one seat has two names, the later here is the one that it goes by."""
    return {
        button.clockwise(dealt_in, positions.button - 1)[-1]: pb.POSITION_CUT_OFF,
        button.clockwise(dealt_in, positions.big_blind)[0]: pb.POSITION_UNDER_THE_GUN,
        positions.small_blind: pb.POSITION_SMALL_BLIND,
        positions.big_blind: pb.POSITION_BIG_BLIND,
        positions.button: pb.POSITION_BUTTON,
    }


def _seat(sitter: Sitter, position: "pb.Position.ValueType | None") -> pb.Seat:
    return pb.Seat(
        seat=sitter.seat,
        player_id=sitter.player,
        display_name=sitter.name,
        entry_id=sitter.entry,
        stack=sitter.stack,
        away=sitter.away.on,
        time_bank=wire.duration(sitter.time_bank),
        bounty=sitter.bounty,
        penalised=sitter.penalised,
        dealt_in=sitter.dealt_in,
        position=position if sitter.dealt_in and position else pb.POSITION_UNSPECIFIED,
    )


def _after_recall(table_id: str, table: Table, order: Order) -> pb.Table:
    """Until the table closes, everyone sits behind the stack that they brought to the void hand."""
    message = empty(table_id, order.seat_count)
    for sitter in () if table.closed else order.sitters:
        away, time_bank = table.away[sitter.entry], table.time_banks[sitter.entry]
        idle = replace(sitter, away=away, time_bank=time_bank, dealt_in=False)
        message.seats.append(_seat(idle, None))
    return message


def _bring_up_to_date(
    message: pb.Table, table: Table, hand: Hand, visible: Collection[EntryId]
) -> None:
    for seat in message.seats:
        seat.away = table.away[seat.entry_id].on
        seat.time_bank.FromMilliseconds(table.time_banks[seat.entry_id])
        if player := hand.at.get(seat.seat):
            seat.stack, seat.bet = player.stack, player.bet
            seat.folded = player.folded or player in hand.mucked
            if player.shown or player.entry in visible:
                seat.cards.extend(wire.cards(player.cards))
    message.hand.board.extend(wire.cards(hand.board))
    message.hand.pot = hand.dead_money + sum(player.put_in for player in hand.players)
    message.hand.pots.extend(pots_of(hand))
    message.hand.ended = hand.over
    if hand.over:
        history = showing.history_of(table, message.hand.number)
        shown = {event.seat: event for event in history if isinstance(event, Revealed)}
        message.hand.revealed.extend(revealed(message.id, shown[seat]) for seat in sorted(shown))
    if table.turn and table.playing and not table.paused.on:
        set_turn(message.hand.turn, table.turn)


def _add_room(message: pb.Table, table: Table) -> None:
    """The room knows who sits where now. The hand knows more of those who are in it."""
    if table.room is None:
        return
    in_hand = {seat.entry_id: seat for seat in message.seats if seat.dealt_in}
    seats = []
    for _, present in sorted(table.room.guests.items()):
        seat = guests.seat(table.room, present)
        if dealt := in_hand.get(present.entry):
            seat.dealt_in, seat.position, seat.folded = True, dealt.position, dealt.folded
            seat.cards.extend(dealt.cards)
            if table.playing:
                seat.stack, seat.bet, seat.away = dealt.stack, dealt.bet, dealt.away
                seat.time_bank.CopyFrom(dealt.time_bank)
        seats.append(seat)
    del message.seats[:]
    message.seats.extend(seats)
    message.table_size = table.room.settings.seat_count
    guests.add_terms_and_line(message, table.room)
    if table.closed:
        message.draw_key = table.room.draw_key
