"""A table's events as its audiences get them. Hole cards go only into their owner's notice."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeAlias, assert_never

from google.protobuf.internal.containers import RepeatedCompositeFieldContainer

from handforhand.engine import ranking
from handforhand.engine.directives import Directed
from handforhand.engine.hand import events as hand_events
from handforhand.engine.hand.state import Hand, OfHand
from handforhand.engine.labels import Labelled
from handforhand.engine.ledger import Booked
from handforhand.engine.marks import Marked
from handforhand.engine.purchases import PurchaseAsked, PurchaseDecided, PurchasesPutOff
from handforhand.engine.review.reviewers import ReviewStarted
from handforhand.engine.room import events as room
from handforhand.engine.room.state import Room
from handforhand.engine.silences import SilenceSet
from handforhand.engine.table import events as table_events
from handforhand.engine.table.events import TableEvent
from handforhand.engine.table.host import room_of
from handforhand.engine.table.state import Table
from handforhand.engine.units import Millis, PlayerId
from handforhand.store.v1.journal_pb2 import Broadcast
from handforhand.v1 import table_pb2 as pb
from handforhand.v1.play_service_pb2 import PlayResponse
from handforhand.views import books, guests, ids, tables, terms, wire

# Events are written in place: to make a message and copy it there costs three times as much.
Told: TypeAlias = "RepeatedCompositeFieldContainer[pb.TableEvent]"


def broadcast(table_id: str, table: Table, events: Sequence[TableEvent], now: Millis) -> Broadcast:
    """`table` is as it stands after the events, which are all of one command."""
    response = PlayResponse()
    told = response.table.events
    if _mend_a_stopped_table(events):
        told.add(state_changed=pb.TABLE_STATE_WAITING)
    for event in events:
        tell(told, table_id, table, event)
    if table.room:
        told.extend(_changed_seats(table_id, table, table.room, events))
        told.extend(_changed_places(table.room, events))
    shared = _update(response, table_id, now) if told else b""
    whole = Broadcast(shared=shared, last=table.closed, hand=table.last_hand)
    for player, part in _private(table_id, table, events).items():
        whole.notices.add(player=player, part=part.SerializeToString())
    return whole


def stopped(table_id: str, now: Millis) -> Broadcast:
    response = PlayResponse()
    response.table.events.add(state_changed=pb.TABLE_STATE_STOPPED)
    return Broadcast(shared=_update(response, table_id, now), time=now)


def _update(response: PlayResponse, table_id: str, now: Millis) -> bytes:
    update = response.table
    update.table_id = table_id
    wire.set_time(update.time, now)
    return response.SerializeToString()


def _mend_a_stopped_table(events: Sequence[TableEvent]) -> bool:
    """Only a table that stopped between hands can be told to void one, and have none to void."""
    return (
        isinstance(events[0], Directed)
        and events[0].command == "void_hand"
        and not any(isinstance(event, table_events.Recalled) for event in events)
    )


def tell(told: Told, table_id: str, table: Table, event: TableEvent) -> None:
    """Adds what anyone may see of the event."""
    match event:
        case OfHand():
            if table.hand:
                _tell_of_hand(told, table_id, table, table.hand, event)
        case table_events.TurnTimed(turn):
            tables.set_turn(told.add().turn_started, turn)
        case table_events.Contributed() | table_events.DeckSealed():
            pass
        case table_events.OrderTaken():
            dealt = tables.as_dealt(table_id, event)
            if table.room:
                guests.add_to_deal(dealt, table.room)
            told.add(hand_started=dealt)
        case table_events.TimeBankUsed(entry, left):
            used = pb.TimeBankUsed(seat=table.seat_of(entry), time_bank=wire.duration(left))
            told.add(time_bank_used=used)
        case table_events.PresenceChanged(entry, away, timed_out):
            change = pb.PresenceChanged(
                seat=table.seat_of(entry), away=away.on, timed_out=timed_out
            )
            told.add(presence_changed=change)
        case table_events.PauseChanged(paused):
            state = pb.TABLE_STATE_PAUSED if paused.on else pb.TABLE_STATE_PLAYING
            told.add(state_changed=state)
        case table_events.Recalled(_, voided, closed, restored):
            if voided:
                stacks = [pb.SeatStack(seat=stake.seat, stack=stake.stack) for stake in restored]
                void = pb.HandVoided(hand_id=ids.within(table_id, voided), stacks=stacks)
                told.add(hand_voided=void)
            if closed:
                told.add(state_changed=pb.TABLE_STATE_CLOSED)
        case room.GuestLeft():
            told.add(seat_left=guests.seat_left(event))
        case table_events.Revealed():
            told.add(revealed=tables.revealed(table_id, event))
        case room.TermsPromised(settings, paths) | room.TermsChanged(settings, paths):
            pending = isinstance(event, room.TermsPromised)
            edit = pb.TableSettingsChanged(
                paths=paths, settings=terms.table(settings), pending=pending
            )
            told.add(settings_changed=edit)
        case room.WaiterLeft():
            told.add(alternate_changed=guests.waiter_left(event))
        case room.GuestChanged() | PurchaseAsked() | PurchaseDecided() | PurchasesPutOff():
            pass  # told by `_changed_seats` and `_private`
        case room.WaiterChanged() | room.NameChanged():
            pass  # told by `_changed_places` and `_changed_seats`
        case Marked() | Labelled() | SilenceSet() | ReviewStarted():
            pass
        case room.DealScheduled() | room.SeatsLent() | room.SeatsReturned() | room.ClosingCalled():
            pass  # watchers hear of the hand, or of the close, when it comes
        case table_events.RoomOpened() | table_events.ResultRepeated() | Booked() | Directed():
            pass
        case _:
            assert_never(event)


def _changed_seats(
    table_id: str, table: Table, its: Room, events: Sequence[TableEvent]
) -> list[pb.TableEvent]:
    """A standalone table's. They come last, since each is as all of the events have left it."""
    changed = {event.guest.seat for event in events if isinstance(event, room.GuestChanged)}
    # A void hand gives time banks back too, and closing or new terms change what anyone may buy.
    for_all = table_events.Recalled | room.ClosingCalled | room.TermsChanged | room.NameChanged
    if any(isinstance(event, for_all) for event in events):
        changed.update(its.guests)
    seats = tables.seen_by(table_id, table, "").seats if changed else ()
    return [pb.TableEvent(seat_changed=seat) for seat in seats if seat.seat in changed]


def _changed_places(its: Room, events: Sequence[TableEvent]) -> list[pb.TableEvent]:
    """On the waiting list, which is told afresh when somebody leaves it."""
    if not its.line:
        return []
    changed = {event.waiter.player for event in events if isinstance(event, room.WaiterChanged)}
    if any(isinstance(event, room.WaiterLeft | room.NameChanged) for event in events):
        changed.update(its.line)
    waiting = guests.waiting_list(its) if changed else ()
    return [pb.TableEvent(alternate_changed=each) for each in waiting if each.player_id in changed]


def _tell_of_hand(
    told: Told, table_id: str, table: Table, hand: Hand, event: hand_events.HandEvent
) -> None:
    match event:
        case hand_events.Acted():
            acted = told.add().acted
            acted.seat, acted.bet, acted.stack = event.seat, event.bet, event.stack
            acted.decision = wire.enum(pb.Decision, event.move)
        case hand_events.TurnPassed() | hand_events.HoleCardsDealt() | hand_events.DeckShuffled():
            pass  # a turn is told once it is timed, and cards never to everyone
        case hand_events.Posted(seat, kind, amount):
            posted = pb.Posted(seat=seat, kind=wire.enum(pb.PostKind, kind), amount=amount)
            told.add(posted=posted)
        case hand_events.BetReturned(seat, amount):
            told.add(bet_returned=pb.BetReturned(seat=seat, amount=amount))
        case hand_events.BoardDealt(cards):
            dealt = pb.BoardDealt(cards=wire.cards(cards), pots=_pots(table, hand))
            told.add(board_dealt=dealt)
        case hand_events.Shown(seat, cards):
            told.add(shown=pb.Shown(seat=seat, cards=wire.cards(cards)))
        case hand_events.Mucked(seat):
            told.add(mucked=pb.Mucked(seat=seat))
        case hand_events.PotAwarded():
            told.add(pot_awarded=_award(hand, event))
        case hand_events.HandEnded():
            ended = told.add().hand_ended
            ended.hand_id, ended.rake = ids.within(table_id, table.last_hand), hand.raked
            for seat, player in hand.at.items():
                ended.stacks.add(seat=seat, stack=player.stack)
        case _:
            assert_never(event)


def _pots(table: Table, hand: Hand) -> list[pb.Pot]:
    """A street that comes with the end of its hand has no betting, so its pots are those won."""
    if not hand.over:
        return tables.pots_of(hand)
    return [
        pb.Pot(amount=award.size, seats=award.contenders)
        for award in table.history
        if isinstance(award, hand_events.PotAwarded)
    ]


def _award(hand: Hand, event: hand_events.PotAwarded) -> pb.PotAwarded:
    award = pb.PotAwarded(rake=event.rake)
    for share in event.shares:
        told, winner = award.shares.add(seat=share.seat, amount=share.amount), hand.at[share.seat]
        if event.rank is not None and winner.shown:
            told.best_five.extend(wire.cards(ranking.best_five(winner.cards + hand.board)))
            award.category = wire.enum(pb.HandCategory, ranking.category(event.rank))
    if award.category:
        shown = [hand.at[seat] for seat in event.contenders if hand.at[seat].shown]
        kicker = ranking.kicker([player.cards + hand.board for player in shown])
        award.kicker = "" if kicker is None else wire.cards((kicker,))[0]
    return award


def _private(
    table_id: str, table: Table, events: Sequence[TableEvent]
) -> dict[PlayerId, PlayResponse]:
    parts: dict[PlayerId, PlayResponse] = defaultdict(PlayResponse)
    for event in events:
        match event:
            case hand_events.Acted() | hand_events.TurnPassed() | table_events.Contributed():
                pass
            case table_events.TurnTimed():
                if asked := tables.prompt(table_id, table):
                    parts[asked[0]].prompt.CopyFrom(asked[1])
            case hand_events.HoleCardsDealt(entry):
                if table.order:
                    owner = next(sitter for sitter in table.order.sitters if sitter.entry == entry)
                    cards = tables.hole_cards(table_id, table, owner)
                    parts[owner.player].hole_cards.CopyFrom(cards)
            case PurchaseAsked() | PurchaseDecided() | PurchasesPutOff():
                for told in books.purchases_in(table_id, room_of(table).currency, event):
                    parts[told.player_id].purchase.CopyFrom(told)
            case (
                hand_events.Posted()
                | hand_events.BoardDealt()
                | hand_events.DeckShuffled()
                | hand_events.BetReturned()
                | hand_events.Shown()
                | hand_events.Mucked()
                | hand_events.PotAwarded()
                | hand_events.HandEnded()
                | table_events.OrderTaken()
                | table_events.DeckSealed()
                | table_events.TimeBankUsed()
                | table_events.PresenceChanged()
                | table_events.PauseChanged()
                | table_events.ResultRepeated()
                | table_events.Recalled()
                | table_events.RoomOpened()
                | table_events.Revealed()
                | room.GuestChanged()
                | room.GuestLeft()
                | room.DealScheduled()
                | room.SeatsLent()
                | room.SeatsReturned()
                | room.ClosingCalled()
                | room.WaiterChanged()
                | room.WaiterLeft()
                | room.NameChanged()
                | room.TermsPromised()
                | room.TermsChanged()
                | SilenceSet()
                | ReviewStarted()
                | Booked()
                | Directed()
                | Marked()
                | Labelled()
            ):
                pass  # whatever a player hears of these, so does everyone
            case _:
                assert_never(event)
    return parts
