"""The API's messages, put in a dealer's words."""

from collections.abc import Iterator
from typing import Any, Final

from google.protobuf.timestamp_pb2 import Timestamp

from handforhand.cli import times
from handforhand.cli.printing import blinds, counted, money
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1.ledger_pb2 import Goods, Purchase
from handforhand.v1.settings_pb2 import Step
from handforhand.v1.table_pb2 import LEAVE_CAUSE_ABSENT, LEAVE_CAUSE_BROKE, LEAVE_CAUSE_CLOSED, Seat

_DROP_CAUSES: Final = {
    pb.DROP_CAUSE_TABLE_CLOSED: "it has been broken",
    pb.DROP_CAUSE_TABLE_FULL: "it has filled",
    pb.DROP_CAUSE_PLAYER_OUT: "they went out first",
}
_LEAVE_CAUSES: Final = {
    LEAVE_CAUSE_ABSENT: ", after sitting out for too long",
    LEAVE_CAUSE_BROKE: ", after having no chips for too long",
    LEAVE_CAUSE_CLOSED: ", as the table closes",
}


def word(kind: Any, value: int) -> str:
    """`word(Goods, GOODS_TOP_UP)` is "top-up". A value from a newer server is just its number."""
    names = {each.number: each.name for each in kind.DESCRIPTOR.values}
    name: str = names.get(value, str(value)).removeprefix(names[0].removesuffix("UNSPECIFIED"))
    spelt = name.lower().replace("_", " ")
    for compound in "add-on", "buy-in", "cash-out", "top-up", "hand-for-hand", "cut-off":
        spelt = spelt.replace(compound.replace("-", " "), compound)
    return spelt


def when(at: Timestamp) -> str:
    return times.local(at.ToMilliseconds()) if at.seconds else ""


def figure(number: int) -> str:
    """Empty for 0, so that a column of nothing is left out."""
    return f"{number:,}" if number else ""


def cash(amount: int, currency: str) -> str:
    return money(amount, currency) if amount else ""


def table_number(table_id: str) -> str:
    return table_id.rpartition("-")[2]


def who(player: pb.Entry | pb.Alternate | pb.DealShare | Seat | Purchase) -> dict[str, str]:
    name = "" if player.display_name == player.player_id else player.display_name
    return {"Player": player.player_id, "Name": name}


def step(of: Step) -> str:
    length = times.countdown(of.duration.ToMilliseconds())
    return f"{'a break' if of.is_break else blinds(of.blinds)} for {length}"


def level(clock: pb.Clock) -> str:
    if clock.on_break:
        return f"the break after level {clock.level}"
    return f"level {clock.level} ({blinds(clock.blinds)})"


def state(progress: pb.Progress) -> str:
    waits = progress.full and progress.state == pb.TOURNAMENT_STATE_REGISTERING
    return "full" if waits else word(pb.TournamentState, progress.state)


def stage_state(stage: pb.Stage) -> str:
    """Empty unless it waits for earlier stages, or for its start after them."""
    if stage.cancelling:
        return "being cancelled"
    is_later = stage.number > 1 and stage.kind != pb.STAGE_KIND_FLIGHT
    return "waiting" * (is_later and stage.state == pb.TOURNAMENT_STATE_REGISTERING)


def status(progress: pb.Progress) -> str:
    now = state(progress).capitalize()
    now += f" ({progress.reason})" * bool(progress.reason)
    entries = counted(progress.entries, "entry", "entries")
    if progress.state not in (pb.TOURNAMENT_STATE_RUNNING, pb.TOURNAMENT_STATE_PAUSED):
        return " ".join([f"{now}, with {entries}.", *_alerts(progress)])
    left = times.countdown(progress.clock.time_left.ToMilliseconds())
    if progress.state == pb.TOURNAMENT_STATE_RUNNING and not progress.clock.HasField("end_time"):
        now += ", with the clock stopped"
    standing = (
        f"{now}{', hand-for-hand' * progress.hand_for_hand}: {left} left of "
        f"{level(progress.clock)}. {progress.players_left:,} of {entries} left, at "
        f"{counted(progress.tables, 'table')}."
    )
    return " ".join([standing, *_alerts(progress)])


def alternate(of: pb.Alternate) -> str:
    if of.state == pb.ALTERNATE_STATE_WAITING:
        return f"number {of.position} in the line"
    return (
        "off the line"
        if of.state == pb.ALTERNATE_STATE_WITHDRAWN
        else word(pb.AlternateState, of.state)
    )


def _alerts(progress: pb.Progress) -> Iterator[str]:
    if progress.alternates:
        yield f"{counted(progress.alternates, 'alternate waits', 'alternates wait')} for room."
    if progress.start_missed:
        yield "It missed its start time, and waits for a director to start, postpone or cancel it."
    if progress.HasField("resume_time"):
        yield f"It resumes by {when(progress.resume_time)}."
    if progress.adjournment.missed:
        yield "It missed the end of its adjournment, and waits for a director to resume it."
    elif progress.HasField("adjournment"):
        seats = "The new seats are drawn" if progress.adjournment.drawn else "Hands are finishing"
        yield f"It is adjourned until {when(progress.adjournment.resume_time)}. {seats}."
    if progress.HasField("synchronised_break_end_time"):
        yield f"It is on a synchronised break until {when(progress.synchronised_break_end_time)}."
    if stopped := progress.stopped_tables:
        yield f"{counted(stopped, 'table is', 'tables are')} stopped: see `tournament tables`."


def announcements(of: pb.Tournament) -> Iterator[str]:
    for each in of.announcements:
        yield f"Announced{f' at {when(each.time)}' * each.HasField('time')}: {each.text}"


def mending(table_id: str) -> str:
    """What to do about a stopped table."""
    return f"Its record failed a check. To deal again: handforhand table void-hand {table_id}"


def remarks(entry: pb.Entry) -> Iterator[str]:
    is_in = entry.state not in (pb.ENTRY_STATE_OUT, pb.ENTRY_STATE_REFUNDED)
    if entry.state in (pb.ENTRY_STATE_BUSTED, pb.ENTRY_STATE_REFUNDED):
        yield word(pb.EntryState, entry.state)
    if entry.HasField("rebuy_deadline"):
        yield f"may rebuy until {when(entry.rebuy_deadline)}"
    if entry.away and is_in:
        yield "sitting out"
    if entry.pending_chips:
        yield f"{entry.pending_chips:+,} chips when the hand ends"
    if entry.pending_table_id:
        yield f"moves to table {table_number(entry.pending_table_id)} when the hand ends"
    if entry.disqualified:
        yield "disqualified" + " when the hand ends" * is_in
    if entry.warnings and is_in:
        yield counted(entry.warnings, "warning")
    if entry.penalty_hands:
        yield f"penalty of {counted(entry.penalty_hands, 'hand')}"
    if entry.first_result.place not in (0, entry.place):
        yield f"was in place {entry.first_result.place:,}"
    if entry.next_tournament_id:
        yield "goes on"
    if entry.second_stack:
        yield "second stack"
    elif entry.from_tournament_id and entry.state == pb.ENTRY_STATE_OUT and not entry.place:
        yield "out"
    if entry.by_seat:
        yield "won their seat"
    if entry.seat_prize:
        yield f"seat {word(pb.SeatPrize, entry.seat_prize)}"


def position(entry: pb.Entry) -> str:
    """Where an entry stands, after its player's name."""
    where = f"entry {entry.id}"
    if entry.place:
        where += f", finished in place {entry.place:,}"
    elif entry.seat:
        where += f", table {table_number(entry.table_id)} seat {entry.seat}, {entry.stack:,} chips"
    return ", ".join([where, *remarks(entry)])


def owing(seat: Seat) -> str:
    owed = f"{seat.owed_live + seat.owed_dead:,}"
    return (
        f"posts {owed} to come in"
        if seat.will_post
        else f"waits for the big blind, or posts {owed}"
    )


def departure(seat: Seat) -> str:
    return f"leaves with {seat.stack:,}{_LEAVE_CAUSES.get(seat.leave_cause, '')}"


def purchase(of: Purchase) -> str:
    cost = money(of.cost, of.currency)
    return f"Purchase {of.id}: {of.player_id}'s {word(Goods, of.goods)}, for {cost}"


def dropped(move: pb.DroppedMove) -> str:
    cause = _DROP_CAUSES.get(move.cause, word(pb.DropCause, move.cause))
    return f"does not move to table {move.to_table_number}: {cause}"


def waiting(purchase: Purchase) -> str:
    cost, lapses = money(purchase.cost, purchase.currency), when(purchase.expire_time)
    return f"purchase {purchase.id} ({cost}) waits for approval until {lapses}"
