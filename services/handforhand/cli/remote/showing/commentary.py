"""Events, told a line at a time. Those that a person would not care for are passed over."""

from collections.abc import Iterable, Iterator
from typing import Final

from handforhand.cli.printing import blinds, money
from handforhand.cli.remote.showing import listings, words
from handforhand.cli.remote.showing.words import word
from handforhand.client import TableView
from handforhand.v1 import chat_pb2
from handforhand.v1 import table_pb2 as tables
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1.tournament_service_pb2 import LogLine

_CLOCK_MILESTONES: Final = (
    pb.MILESTONE_START_MISSED,
    pb.MILESTONE_LEVEL_BEGAN,
    pb.MILESTONE_BREAK_BEGAN,
    pb.MILESTONE_CLOCK_CHANGED,
    pb.MILESTONE_PAUSED,
    pb.MILESTONE_RESUMED,
    pb.MILESTONE_ADJOURNMENT_CALLED,
    pb.MILESTONE_ADJOURNED,
    pb.MILESTONE_SYNCHRONISED_BREAK_BEGAN,
    pb.MILESTONE_FINISHED,
    pb.MILESTONE_CANCELLED,
)
_RULINGS: Final = {
    pb.PENALTY_CHANGE_WARNED: "is warned",
    pb.PENALTY_CHANGE_GIVEN: "is penalised, with hands to serve: {}",
    pb.PENALTY_CHANGE_LIFTED: "has their penalty lifted",
}
_DECISIONS: Final = {
    tables.DECISION_FOLD: "folds",
    tables.DECISION_CHECK: "checks",
    tables.DECISION_CALL: "calls {:,}",
    tables.DECISION_BET: "bets {:,}",
    tables.DECISION_RAISE: "raises to {:,}",
}


def in_tournament(
    events: Iterable[pb.TournamentEvent], progress: pb.Progress, currency: str
) -> Iterator[str]:
    """`progress` is as it stands after them all, so it is told once."""
    status = words.status(progress)
    lines = [line for event in events for line in _of_tournament(event, progress, currency)]
    last = max((n for n, line in enumerate(lines) if line == status), default=0)
    return (line for n, line in enumerate(lines) if line != status or n == last)


def in_the_log(line: LogLine, currency: str) -> Iterator[str]:
    """Of the past, where the present figures would mislead."""
    if line.HasField("directive"):
        order = line.directive
        why = f" ({order.reason})" * bool(order.reason)
        yield f"{order.by}: {f'{order.command} {line.named_detail or order.detail}'.strip()}{why}"
    elif line.event.HasField("directed"):
        yield f"Staff: {line.event.directed}"
    elif line.event.HasField("milestone"):
        level = f", at level {line.level}" * bool(line.level)
        yield f"{word(pb.Milestone, line.event.milestone).capitalize()}{level}."
    else:
        yield from _of_tournament(line.event, pb.Progress(), currency)


def _of_tournament(
    event: pb.TournamentEvent, progress: pb.Progress, currency: str
) -> Iterator[str]:
    match event.WhichOneof("kind"):
        case "milestone" if event.milestone in _CLOCK_MILESTONES:
            yield words.status(progress)
        case "milestone" if event.milestone == pb.MILESTONE_COUNTDOWN_BEGAN:
            yield f"Most players are back. Play resumes at {words.when(progress.resume_time)}."
        case "milestone":
            yield f"{word(pb.Milestone, event.milestone).capitalize()}."
        case "entry_changed":
            news = event.entry_changed
            yield f"{news.entry.display_name} {_change(news, currency)}."
        case "knockout":
            for share in event.knockout.shares:
                prize = f", for {money(share.paid, currency)}" * bool(share.paid)
                yield f"{share.display_name} knocks out {event.knockout.display_name}{prize}."
        case "deal_changed":
            deal = event.deal_changed
            yeses = f"{sum(share.accepted for share in deal.shares)} of {len(deal.shares)}"
            yield f"Deal {deal.id}: {word(pb.DealState, deal.state)}; {yeses} have accepted."
        case "penalty":
            ruled = event.penalty
            what = _RULINGS.get(ruled.change, "has a ruling").format(ruled.hands)
            yield f"{ruled.display_name} {what}{f' ({ruled.reason})' * bool(ruled.reason)}."
        case "hand_voided":
            yield f"Hand {event.hand_voided} is void."
        case "table_closed":
            yield f"Table {words.table_number(event.table_closed)} is closed."
        case "table_stopped":
            id = event.table_stopped
            yield f"Table {words.table_number(id)} is stopped. {words.mending(id)}"
        case "announcement":
            yield f"Announcement: {event.announcement}"
        case "settings_changed":
            yield f"Settings changed: {', '.join(event.settings_changed.paths)}."
        case "alternate_changed":
            yield _waiting(event.alternate_changed)


def at_table(event: tables.TableEvent, view: TableView) -> Iterator[str]:
    """`view` has the table as it was before the event."""
    kind = event.WhichOneof("kind")
    seat = getattr(getattr(event, kind), "seat", 0) if kind else 0
    name = view.seat(seat).display_name
    match kind:
        case "hand_started":
            table = event.hand_started
            stacks = ", ".join(f"{s.display_name} {s.stack:,}" for s in table.seats if s.dealt_in)
            yield f"Hand {table.hand.number}, at {blinds(table.hand.blinds)}: {stacks}."
        case "posted":
            post = word(tables.PostKind, event.posted.kind)
            yield f"{name} posts the {post}, {event.posted.amount:,}."
        case "acted":
            decision = _DECISIONS.get(event.acted.decision, "acts").format(event.acted.bet)
            yield f"{name} {decision}{', all-in' * (not event.acted.stack)}."
        case "bet_returned":
            yield f"{name} takes back {event.bet_returned.amount:,}."
        case "board_dealt":
            yield f"Board: {' '.join([*view.table.hand.board, *event.board_dealt.cards])}."
        case "shown":
            yield f"{name} shows {' '.join(event.shown.cards)}."
        case "mucked":
            yield f"{name} mucks."
        case "pot_awarded":
            category = event.pot_awarded.category
            made = f" ({word(tables.HandCategory, category)})" * bool(category)
            for share in event.pot_awarded.shares:
                yield f"{view.seat(share.seat).display_name} wins {share.amount:,}{made}."
        case "hand_ended" if event.hand_ended.rake:
            yield f"The rake is {event.hand_ended.rake:,}."
        case "hand_voided":
            yield "The hand is void."
        case "presence_changed":
            change = event.presence_changed
            away = "ran out of time, and sits out" if change.timed_out else "sits out"
            yield f"{name} {away if change.away else 'is back'}."
        case "state_changed":
            yield f"The table is {word(tables.TableState, event.state_changed)}."
            if event.state_changed == tables.TABLE_STATE_STOPPED:
                yield words.mending(view.table.id)
        case "seat_changed":
            now, notes = event.seat_changed, listings.seat(event.seat_changed)["Notes"]
            yield f"Seat {seat}: {now.display_name}, {now.stack:,}{f', {notes}' * bool(notes)}."
        case "seat_left":
            yield f"{event.seat_left.display_name} {words.departure(event.seat_left)}."
        case "revealed":
            shown = event.revealed
            names = {each.player_id: each.display_name for each in view.table.seats}
            late = " from the hand before" * (shown.hand_id != view.table.hand.id)
            who = names.get(shown.player_id, shown.player_id)
            yield f"{who} shows {' '.join(shown.cards)}{late}."
        case "settings_changed":
            edit = event.settings_changed
            when = "change when this hand ends" if edit.pending else "changed"
            what = f"Settings {when}: {', '.join(edit.paths)}" if edit.paths else "Settings stay"
            yield f"{what}. {listings.stakes(edit.settings)}"
        case "alternate_changed":
            yield _waiting(event.alternate_changed)


def in_chat(line: chat_pb2.ChatLine) -> str:
    """It starts with a mark, so that nobody's name and words can pass for the dealer's."""
    return (
        f"> {word(chat_pb2.Voice, line.voice)} {line.display_name or line.speaker_id}: {line.text}"
    )


def _waiting(alternate: pb.Alternate) -> str:
    return f"{alternate.display_name} is {words.alternate(alternate)}."


def _change(news: pb.EntryChanged, currency: str) -> str:
    entry, move = news.entry, news.seat_change
    if news.HasField("dropped_move"):
        return words.dropped(news.dropped_move)
    match news.change:
        case pb.ENTRY_CHANGE_REGISTERED | pb.ENTRY_CHANGE_UNREGISTERED:
            return f"is {word(pb.EntryChange, news.change)}"
        case pb.ENTRY_CHANGE_SEATED:
            reason = word(pb.MoveReason, move.reason)
            return f"takes table {words.table_number(move.to_table_id)} seat {move.seat} ({reason})"
        case pb.ENTRY_CHANGE_PRESENCE:
            return "sits out" if entry.away else "is back"
        case pb.ENTRY_CHANGE_PLACED:
            prize = f", for {money(entry.prize, currency)}" * bool(entry.prize)
            return f"takes place {entry.place:,}{prize}"
        case pb.ENTRY_CHANGE_RENAMED:
            return f"is the new name of {entry.player_id}"
        case pb.ENTRY_CHANGE_BUSTED:
            return "has no chips left"
        case _:
            return f"is now: {words.position(entry)}"
