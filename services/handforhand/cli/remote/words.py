"""The API's messages, put in a dealer's words."""

from collections.abc import Iterator
from typing import Any

from google.protobuf.timestamp_pb2 import Timestamp

from handforhand.cli import times
from handforhand.cli.printing import blinds, counted, money
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1.ledger_pb2 import Purchase
from handforhand.v1.settings_pb2 import Step
from handforhand.v1.table_pb2 import Seat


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


def who(player: pb.Entry | pb.DealShare | Seat | Purchase) -> dict[str, str]:
    name = "" if player.display_name == player.player_id else player.display_name
    return {"Player": player.player_id, "Name": name}


def step(of: Step) -> str:
    length = times.countdown(of.duration.ToMilliseconds())
    return f"{'a break' if of.is_break else blinds(of.blinds)} for {length}"


def level(clock: pb.Clock) -> str:
    if clock.on_break:
        return f"the break after level {clock.level}"
    return f"level {clock.level} ({blinds(clock.blinds)})"


def status(progress: pb.Progress) -> str:
    state = word(pb.TournamentState, progress.state).capitalize()
    state += f" ({progress.reason})" * bool(progress.reason)
    entries = counted(progress.entries, "entry", "entries")
    if progress.state not in (pb.TOURNAMENT_STATE_RUNNING, pb.TOURNAMENT_STATE_PAUSED):
        return f"{state}, with {entries}."
    left = times.countdown(progress.clock.time_left.ToMilliseconds())
    if progress.state == pb.TOURNAMENT_STATE_RUNNING and not progress.clock.HasField("end_time"):
        state += ", with the clock stopped"
    standing = (
        f"{state}{', hand-for-hand' * progress.hand_for_hand}: {left} left of "
        f"{level(progress.clock)}. {progress.players_left:,} of {entries} left, at "
        f"{counted(progress.tables, 'table')}."
    )
    return " ".join([standing, *_alerts(progress)])


def _alerts(progress: pb.Progress) -> Iterator[str]:
    if progress.HasField("resume_time"):
        yield f"It resumes by {when(progress.resume_time)}."
    if stopped := progress.stopped_tables:
        yield f"{counted(stopped, 'table is', 'tables are')} stopped: see `tournament tables`."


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


def waiting(purchase: Purchase) -> str:
    cost, lapses = money(purchase.cost, purchase.currency), when(purchase.expire_time)
    return f"purchase {purchase.id} ({cost}) waits for approval until {lapses}"
