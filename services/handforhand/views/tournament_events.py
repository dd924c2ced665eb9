"""A tournament's events as its audiences get them.

Watchers get them all. A player gets those for everyone and those about their own entry, so an
elimination sends nothing to the rest of the field.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, Final, TypeAlias

from handforhand.engine.directives import Directed
from handforhand.engine.purchases import PurchaseAsked, PurchaseDecided
from handforhand.engine.tournament.events import awards, course, entries, tables
from handforhand.engine.tournament.state import Clock, Phase, Tournament, Window
from handforhand.engine.units import EntryId, Millis, PlayerId
from handforhand.store.v1.journal_pb2 import Broadcast, Notice
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1.play_service_pb2 import PlayResponse
from handforhand.views import books, ids, tournaments, wire

Audience: TypeAlias = Sequence[PlayerId] | None  # besides the watchers

_EVERYONE: Final = None
_WATCHERS_ONLY: Final = ()
_AFTER_THE_END: Final = ("read_all_cards", "delete")  # when there is no audience
_CLOSED: Final = {
    Window.REGISTRATION: pb.MILESTONE_REGISTRATION_CLOSED,
    Window.REBUYS: pb.MILESTONE_REBUYS_CLOSED,
    Window.ADD_ON: pb.MILESTONE_ADD_ON_CLOSED,
}
_CHANGES: Final = {
    entries.Registered: pb.ENTRY_CHANGE_REGISTERED,
    entries.Wished: pb.ENTRY_CHANGE_PRESENCE,
    entries.ChipsPromised: pb.ENTRY_CHANGE_CHIPS,
    entries.ChipsDelivered: pb.ENTRY_CHANGE_CHIPS,
    entries.MoveCalled: pb.ENTRY_CHANGE_PENDING,
    entries.Disqualified: pb.ENTRY_CHANGE_PENDING,
    awards.SeatPrizeChanged: pb.ENTRY_CHANGE_SEAT_PRIZE,
}


def broadcast(id: str, t: Tournament, events: Sequence[Any], now: Millis) -> Broadcast:
    """`t` is as it stands after the events, which are all of one command."""
    all_told = [each for event in events for each in told(id, t, event)]
    for_everyone: list[int] = []
    own: dict[PlayerId, list[int]] = defaultdict(list)
    for index, (_, audience) in enumerate(all_told):
        if audience is _EVERYONE:
            for_everyone.append(index)
        for player in audience or ():
            own[player].append(index)

    def part(indexes: Sequence[int]) -> bytes:
        if not indexes:
            return b""
        chosen = [all_told[index][0] for index in sorted(indexes)]
        update = pb.TournamentUpdate(tournament_id=id, time=wire.timestamp(now), events=chosen)
        return PlayResponse(tournament=update).SerializeToString()

    progress = PlayResponse(progress=tournaments.progress(t, now)).SerializeToString()
    notices = _notices(id, t, events)
    for player in own.keys() | notices.keys():
        notice = notices[player]
        notice.player = player
        notice.part += part(own[player] + for_everyone) + (progress if for_everyone else b"")
    return Broadcast(
        shared=part(range(len(all_told))),
        everyone=part(for_everyone) + (progress if for_everyone else b""),
        progress=progress,
        notices=notices.values(),
        last=t.over,
    )


def _notices(id: str, t: Tournament, events: Sequence[Any]) -> dict[PlayerId, Notice]:
    """What is for one player and for no watcher: their purchases, and which table to follow."""
    notices: dict[PlayerId, Notice] = defaultdict(Notice)
    for event in events:
        match event:
            case PurchaseAsked(bought) | PurchaseDecided(bought):
                purchase = books.purchase(id, t.settings.currency, event)
                notices[bought.player].part = PlayResponse(purchase=purchase).SerializeToString()
            case tables.Unseated(entry, _, bookmark):
                notice = notices[t.entries[entry].player]
                if not notice.HasField("reseat"):
                    notice.reseat.leave_after = bookmark
                notice.reseat.table = 0
            case tables.Seated(entry, table):
                reseat = notices[t.entries[entry].player].reseat
                reseat.table, reseat.join_after = table, event.bookmark
    return notices


def told(id: str, t: Tournament, event: Any) -> Iterator[tuple[pb.TournamentEvent, Audience]]:
    for changed in _entry_changes(id, t, event):
        yield pb.TournamentEvent(entry_changed=changed), [changed.entry.player_id]
    if milestone := _milestone(t, event):
        yield pb.TournamentEvent(milestone=milestone), _EVERYONE
    match event:
        case tables.HandRecorded(table, result):
            recorded = pb.HandRecorded(
                table_id=ids.within(id, table),
                hand_id=ids.within(ids.within(id, table), result.hand),
                stacks={outcome.entry: outcome.stack for outcome in result.outcomes},
            )
            yield pb.TournamentEvent(hand_recorded=recorded), _WATCHERS_ONLY
        case tables.HandVoided(table, hand):
            hand_id = ids.within(ids.within(id, table), hand)
            yield pb.TournamentEvent(hand_voided=hand_id), _WATCHERS_ONLY
        case tables.TableStopped(table):
            yield pb.TournamentEvent(table_stopped=ids.within(id, table)), _WATCHERS_ONLY
        case tables.TableOpened(table):
            yield pb.TournamentEvent(table_opened=ids.within(id, table)), _WATCHERS_ONLY
        case tables.TableBroken(table):
            yield pb.TournamentEvent(table_closed=ids.within(id, table)), _WATCHERS_ONLY
        case awards.KnockedOut(victim, shares):
            out = t.entries[victim]
            knockout = pb.Knockout(player_id=out.player, display_name=out.name)
            for share in shares:
                by = t.entries[share.entry]
                knockout.shares.add(
                    player_id=by.player, display_name=by.name, paid=share.paid, added=share.added
                )
            concerned = [knockout.player_id, *(share.player_id for share in knockout.shares)]
            yield pb.TournamentEvent(knockout=knockout), concerned
        case awards.DealChanged(deal):
            yield pb.TournamentEvent(deal_changed=tournaments.deal(t, deal)), _EVERYONE
        case course.Announced(text):
            yield pb.TournamentEvent(announcement=text), _EVERYONE
        case Directed() if event.command not in _AFTER_THE_END:
            yield pb.TournamentEvent(directed=event.command), _WATCHERS_ONLY


def _entry_changes(id: str, t: Tournament, event: Any) -> list[pb.EntryChanged]:
    def changed(entry: EntryId, change: Any, **more: Any) -> pb.EntryChanged:
        now = tournaments.entry(id, t, t.entries[entry])
        return pb.EntryChanged(change=change, entry=now, **more)

    if type(event) in _CHANGES:
        return [changed(event.entry, _CHANGES[type(event)])]
    match event:
        case entries.Busted(entry) if t.entries[entry].bust:
            return [changed(entry, pb.ENTRY_CHANGE_BUSTED)]
        case entries.Placed(tied):
            return [changed(entry, pb.ENTRY_CHANGE_PLACED) for entry in tied]
        case entries.Unregistered():
            gone = tournaments.withdrawn(event)
            return [pb.EntryChanged(change=pb.ENTRY_CHANGE_UNREGISTERED, entry=gone)]
        case entries.MoveDropped(entry, table, cause):
            dropped = pb.DroppedMove(
                to_table_id=ids.within(id, table),
                to_table_number=table,
                cause=wire.enum(pb.DropCause, cause),
            )
            return [changed(entry, pb.ENTRY_CHANGE_PENDING, dropped_move=dropped)]
        case tables.Seated(entry, table, seat, reason, from_table):
            move = pb.SeatChange(
                from_table_id=ids.within(id, from_table),
                to_table_id=ids.within(id, table),
                from_table_number=from_table,
                to_table_number=table,
                seat=seat,
                reason=wire.enum(pb.MoveReason, reason),
            )
            return [changed(entry, pb.ENTRY_CHANGE_SEATED, seat_change=move)]
    return []


def _milestone(t: Tournament, event: Any) -> "pb.Milestone.ValueType | None":
    match event:
        case course.StartMissed(missed):
            return pb.MILESTONE_START_MISSED if missed else pb.MILESTONE_CLOCK_CHANGED
        case course.Started():
            return pb.MILESTONE_STARTED
        case course.ClockSet(Clock(on_break=on_break), course.ClockCause.NEW_STEP):
            return pb.MILESTONE_BREAK_BEGAN if on_break else pb.MILESTONE_LEVEL_BEGAN
        case course.ClockSet(_, cause) if cause is not course.ClockCause.TICK:
            return pb.MILESTONE_CLOCK_CHANGED
        case course.StepsChanged():
            return pb.MILESTONE_STEPS_CHANGED
        case course.PauseSet(paused):
            return pb.MILESTONE_PAUSED if paused.on else pb.MILESTONE_RESUMED
        case course.AbsenceSet(absence) if absence.back:
            return pb.MILESTONE_COUNTDOWN_BEGAN
        case course.WindowClosed(window) if _was_ever_open(t, window):
            return _CLOSED[window]
        case awards.PrizesSet() | awards.EnvelopesPublished():
            return pb.MILESTONE_PRIZES_SET
        case course.HandForHandSet(on):
            return pb.MILESTONE_HAND_FOR_HAND_BEGAN if on else pb.MILESTONE_HAND_FOR_HAND_ENDED
        case course.Ended(phase):
            return pb.MILESTONE_FINISHED if phase is Phase.FINISHED else pb.MILESTONE_CANCELLED
    return None


def _was_ever_open(t: Tournament, window: Window) -> bool:
    terms = {Window.REBUYS: t.settings.rebuy, Window.ADD_ON: t.settings.add_on}
    return terms.get(window, True) is not None
