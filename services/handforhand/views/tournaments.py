"""A tournament as anyone may see it. It holds no cards."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import lru_cache
from itertools import groupby
from typing import Final

from handforhand.engine import fairness, structure
from handforhand.engine.phrases import Text
from handforhand.engine.purchases import PurchaseDecided, Verdict
from handforhand.engine.tournament import bounties, edits, places, prizes, schedule, windows
from handforhand.engine.tournament.entry import Entry, Fate
from handforhand.engine.tournament.events import TournamentEvent
from handforhand.engine.tournament.events.course import SettingsChanged
from handforhand.engine.tournament.events.entries import AlternateLeft, Unregistered
from handforhand.engine.tournament.layout import Seating
from handforhand.engine.tournament.stages import goes_on
from handforhand.engine.tournament.state import (
    Adjournment,
    AdjournmentStage,
    Clock,
    Deal,
    Phase,
    Tournament,
    Window,
)
from handforhand.engine.units import Millis, Money
from handforhand.v1 import (
    director_service_pb2,
    settings_pb2,
    table_pb2,
    table_service_pb2,
    tournament_service_pb2,
)
from handforhand.v1 import tournament_pb2 as pb
from handforhand.views import alternates, books, ids, stages, tables, terms, wire
from handforhand.views.phrases import worded

_LEADERS: Final = 3
_MOST_IN_AN_EFFECT: Final = 1000


def tournament(id: str, t: Tournament, now: Millis) -> pb.Tournament:
    return pb.Tournament(
        id=id,
        settings=terms.tournament(t.settings),
        progress=progress(t, now),
        create_time=wire.timestamp(t.created_at),
        start_time=wire.timestamp(t.started_at),
        end_time=wire.timestamp(t.ended_at),
        deal=deal(t, t.deal) if t.deal else None,
        announcements=[
            pb.Announcement(text=each.text, time=wire.timestamp(each.at or None))
            for each in t.announcements
        ],
        recurrence_id=t.origin.recurrence if t.origin else "",
        revision=t.revision,
        amendments=t.amendments,
        draw_seal=fairness.draw_seal(t.draw_key),
        draw_key=t.draw_key if t.over else b"",
        stage=stages.stage(id, t) if t.settings.stages else None,
    )


def fixed_settings(t: Tournament) -> list[settings_pb2.FixedSetting]:
    return terms.fixed_settings(t.settings, edits.reached(t), edits.shared(t))


def progress(t: Tournament, now: Millis) -> pb.Progress:
    left = 0 if t.over else t.left - t.staging.unplaced
    leaders = [t.entries[entry] for _, entry in t.by_stack.islice(0, min(left, _LEADERS))]
    selling = Window.REGISTRATION not in t.closed
    reason = t.paused_because or t.cancelled_because or (t.adjournment and t.adjournment.reason)
    figures = pb.Progress(
        state=stages.state(t),
        reason=worded(reason or ""),
        reason_phrase=_phrase(reason or ""),
        entries=len(t.entries),
        players_left=left,
        tables=len(t.layout.tables),
        chips=t.chips if left else 0,
        average_stack=t.chips // left if left else 0,
        prize_pool=0 if t.refunded else prizes.pool(t),
        bounty_pool=0 if t.over else bounties.pool(t),
        paid_places=0 if t.refunded or t.settings.stage else places.paid(t),
        prizes_final=(bool(t.prizes) or t.over) and not t.settings.stage,
        hand_for_hand=t.hand_for_hand,
        registration_open=selling and not t.full,
        full=selling and t.full,
        alternates=len(t.line.waiting),
        start_missed=schedule.has_missed_its_start(t, now),
        rebuys_open=windows.rebuys_open(t),
        add_on_open=windows.add_on_open(t),
        resume_time=wire.timestamp(t.absence.resume_at if t.absence else None),
        adjournment=_adjournment(t.adjournment) if t.adjournment else None,
        synchronised_break_end_time=wire.timestamp(t.shared_break_until),
        stopped_tables=len(t.layout.tables) - t.layout.working,
        hands=t.hands,
        actions=t.actions,
    )
    for leader in leaders:
        figures.leaders.add(player_id=leader.player, display_name=leader.name, stack=leader.stack)
    if t.started_at is not None:
        following = structure.step_at(t.settings.steps, t.clock.step + 1)
        figures.clock.MergeFromString(_clock_as_last_read(t.clock, following))
        time_left, millis = figures.clock.time_left, t.clock.left_at(now)
        time_left.seconds, time_left.nanos = millis // 1000, millis % 1000 * 1_000_000
    return figures


def entry(id: str, t: Tournament, of: Entry) -> pb.Entry:
    return pb.Entry(
        id=of.id,
        player_id=of.player,
        display_name=of.name,
        state=_entry_state(t, of),
        stack=of.stack,
        table_id=ids.within(id, of.table),
        table_number=of.table,
        seat=of.seat,
        away=of.away.on,
        time_bank=wire.duration(of.time_bank),
        place=0 if t.refunded else places.place(t, of) or 0,
        prize=places.won(t, of),
        bounty=0 if t.over and not goes_on(t, of) else bounties.on_head(t, of),
        bounties_won=of.account.bounty,
        knockouts=of.knockouts,
        rebuys=of.rebuys,
        added_on=of.added_on,
        rebuy_deadline=wire.timestamp((of.bust and of.bust.rebuy_by) or None),
        pending_chips=of.chips_due,
        pending_table_id=ids.within(id, of.move_due.table if of.move_due else 0),
        disqualified=of.disqualified,
        seat_prize=wire.enum(pb.SeatPrize, of.seat_prize),
        by_seat=of.id in t.by_seat,
        tied_with=of.finish.tied - 1 if of.finish and not t.refunded else 0,
        next_tournament_id=stages.id_of(id, t.format.next_stage() or 0) if goes_on(t, of) else "",
        from_tournament_id=stages.id_of(id, of.came.stage) if of.came else "",
        paid_earlier=of.account.paid if of.came else 0,
        second_stack=of.came is not None and of.came.fate is Fate.SECOND_STACK,
        penalty_hands=0 if of.finish else of.penalty,
        warnings=of.warnings,
        first_result=pb.FirstResult(**asdict(of.first_result)) if of.first_result else None,
        adjustment=of.account.adjustment,
    )


def ranked(id: str, t: Tournament, of: Entry) -> pb.Entry:
    message = entry(id, t, of)
    if not t.refunded:
        message.rank = message.place or t.by_stack.bisect_left((-of.stack, 0)) + 1
    return message


def withdrawn(event: Unregistered) -> pb.Entry:
    return pb.Entry(
        id=event.entry,
        player_id=event.player,
        display_name=event.name,
        state=pb.ENTRY_STATE_REFUNDED,
    )


def deal(t: Tournament, of: Deal) -> pb.Deal:
    return pb.Deal(
        id=of.number,
        kind=wire.enum(pb.DealKind, of.kind),
        state=wire.enum(pb.DealState, of.stage),
        left_to_play_for=of.left_to_play_for,
        expire_time=wire.timestamp(of.expires_at),
        shares=[
            pb.DealShare(
                player_id=t.entries[share.entry].player,
                display_name=t.entries[share.entry].name,
                stack=share.stack,
                amount=share.amount,
                accepted=share.accepted,
            )
            for share in of.shares
        ],
    )


def table(id: str, t: Tournament, of: Seating) -> table_pb2.Table:
    """As the tournament knows it: without what has happened in the hand under way."""
    table_id = ids.within(id, of.number)
    message = tables.empty(table_id, t.settings.table_size)
    named = tables.named_positions(of.hand.positions, list(of.hand.dealt_in)) if of.hand else {}
    for seat, sitting in sorted(of.seats.items()):
        message.seats.add(
            seat=seat,
            player_id=sitting.player,
            display_name=sitting.name,
            entry_id=sitting.id,
            stack=sitting.stack,
            away=sitting.away.on,
            time_bank=wire.duration(sitting.time_bank),
            bounty=bounties.on_head(t, sitting),
            dealt_in=t.is_lent(sitting),
            position=named.get(seat),
            penalised=of.hand is not None and seat in of.hand.penalised,
        )
    if of.hand:
        message.hand.CopyFrom(tables.hand(table_id, of.hand))
    message.state = _table_state(t, of)
    return message


def table_summary(id: str, t: Tournament, of: Seating) -> table_service_pb2.TableSummary:
    table_id, seats = ids.within(id, of.number), sorted(of.seats)
    return table_service_pb2.TableSummary(
        id=table_id,
        number=of.number,
        state=_table_state(t, of),
        seats=seats,
        stacks=[of.seats[seat].stack for seat in seats],
        players_away=sum(sitting.away.on for sitting in of.seats.values()),
        hand_id=ids.within(table_id, of.hand.number if of.hand else 0),
        hand_start_time=wire.timestamp(of.hand.ordered_at if of.hand else None),
        last_hand_id=ids.within(table_id, of.last_hand.number if of.last_hand else 0),
    )


def bands(amounts: Sequence[Money]) -> Iterator[pb.PrizeBand]:
    place = 0
    for amount, band in groupby(amounts):
        first, place = place + 1, place + len(list(band))
        yield pb.PrizeBand(first_place=first, last_place=place, amount=amount)


def prize_list(t: Tournament) -> tournament_service_pb2.GetPrizesResponse:
    message = tournament_service_pb2.GetPrizesResponse(final=bool(t.prizes) or t.over)
    if t.refunded:
        return message
    standing = places.payouts(t)
    message.seats_to_win = standing.seats_to_win
    message.prizes.extend(bands(standing.prizes))
    left = Counter(() if t.over else t.envelopes)
    for amount, count in Counter(t.envelopes_published).items():
        message.envelopes.add(amount=amount, count=count, left=left[amount])
    return message


def effect(
    id: str, t: Tournament, events: Sequence[TournamentEvent], now: Millis
) -> director_service_pb2.Effect:
    lines = books.lines_among(events)
    named = [line.entry for line in lines]
    for event in events:
        named += getattr(event, "entries", None) or [getattr(event, "entry", 0)]
    changed = [t.entries[number] for number in dict.fromkeys(named) if number in t.entries]
    decided = (event for event in events if isinstance(event, PurchaseDecided))
    lapsed = [each for each in decided if each.verdict is Verdict.LAPSED]
    return director_service_pb2.Effect(
        tournament=tournament(id, t, now),
        entries=[entry(id, t, each) for each in changed[:_MOST_IN_AN_EFFECT]],
        ledger_lines=[
            books.line(id, t.settings.currency, line, now) for line in lines[:_MOST_IN_AN_EFFECT]
        ],
        lapsed_purchases=[
            books.purchase(id, t.settings.currency, each) for each in lapsed[:_MOST_IN_AN_EFFECT]
        ],
        changed_settings=[p for e in events if isinstance(e, SettingsChanged) for p in e.paths],
        alternates=[alternates.gone(e) for e in events if isinstance(e, AlternateLeft)],
        truncated=max(len(lines), len(changed), len(lapsed)) > _MOST_IN_AN_EFFECT,
    )


def _phrase(text: Text) -> pb.Phrase | None:
    if isinstance(text, str):
        return None
    return pb.Phrase(code=text.code, values={name: str(it) for name, it in text.by_name().items()})


def _adjournment(of: Adjournment) -> pb.Adjournment:
    drawn = of.stage is AdjournmentStage.WAITING
    return pb.Adjournment(resume_time=wire.timestamp(of.resume_at), drawn=drawn, missed=of.missed)


@lru_cache(maxsize=256)
def _clock_as_last_read(clock: Clock, following: structure.Step) -> bytes:
    """Every hand's result shows it, and it changes only once in many seconds."""
    return pb.Clock(
        level=clock.level,
        blinds=terms.blinds(clock.blinds),
        on_break=clock.on_break,
        end_time=None if clock.since is None else wire.timestamp(clock.since + clock.left),
        next=terms.step(following),
        step=clock.step,
        read_time=wire.timestamp(clock.since),
    ).SerializeToString()


def _entry_state(t: Tournament, of: Entry) -> "pb.EntryState.ValueType":
    if t.refunded:
        return pb.ENTRY_STATE_REFUNDED
    if of.finish or of.came_out:
        return pb.ENTRY_STATE_OUT
    if t.phase is Phase.REGISTERING:
        return pb.ENTRY_STATE_REGISTERED
    return pb.ENTRY_STATE_BUSTED if of.bust else pb.ENTRY_STATE_PLAYING


def _table_state(t: Tournament, of: Seating) -> "table_pb2.TableState.ValueType":
    if of.stopped:
        return table_pb2.TABLE_STATE_STOPPED
    if of.hand is None:
        return table_pb2.TABLE_STATE_WAITING
    return table_pb2.TABLE_STATE_PAUSED if t.paused.on else table_pb2.TABLE_STATE_PLAYING
