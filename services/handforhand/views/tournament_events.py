"""A tournament's events as its audiences get them.

Watchers get them all. A player gets those for everyone and those about their own entry, so an
elimination sends nothing to the rest of the field.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Final, TypeAlias, assert_never

from handforhand.engine.directives import Directed
from handforhand.engine.labels import Labelled
from handforhand.engine.ledger import Booked
from handforhand.engine.marks import Marked
from handforhand.engine.purchases import PurchaseAsked, PurchaseDecided, PurchasesPutOff
from handforhand.engine.review.reviewers import ReviewStarted
from handforhand.engine.silences import SilenceSet
from handforhand.engine.tournament.events import (
    TournamentEvent,
    awards,
    course,
    entries,
    rulings,
    stages,
    tables,
)
from handforhand.engine.tournament.state import AdjournmentStage, Phase, Tournament, Window
from handforhand.engine.units import EntryId, Millis, PlayerId
from handforhand.store.v1.journal_pb2 import Broadcast, Notice
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1.play_service_pb2 import PlayResponse
from handforhand.views import alternates, books, ids, terms, tournaments, wire
from handforhand.views.phrases import worded

Audience: TypeAlias = Sequence[PlayerId] | None  # besides the watchers
Told: TypeAlias = tuple[pb.TournamentEvent, Audience]

_EVERYONE: Final = None
_WATCHERS_ONLY: Final = ()
# These tell nothing and change no figure, so a gateway keeps the figures that it has.
_DEALING: Final = frozenset[type]((tables.HandScheduled, tables.HandOrdered))
_UNTOLD: Final = ("read_all_cards", "delete")  # after the end, or in a review that has been told
_ADJOURNING: Final = {
    AdjournmentStage.FINISHING: pb.MILESTONE_ADJOURNMENT_CALLED,
    AdjournmentStage.WAITING: pb.MILESTONE_ADJOURNED,
}
_CLOSED: Final = {
    Window.REGISTRATION: pb.MILESTONE_REGISTRATION_CLOSED,
    Window.REBUYS: pb.MILESTONE_REBUYS_CLOSED,
    Window.ADD_ON: pb.MILESTONE_ADD_ON_CLOSED,
}


def broadcast(id: str, t: Tournament, events: Sequence[TournamentEvent], now: Millis) -> Broadcast:
    """`t` is as it stands after the events, which are all of one command."""
    if _DEALING.issuperset(map(type, events)):
        return Broadcast(hand=t.last_hand)
    all_told = [each for event in events for each in told(id, t, event)]
    for_everyone: list[int] = []
    own: dict[PlayerId, list[int]] = defaultdict(list)
    for index, (_, audience) in enumerate(all_told):
        if audience is _EVERYONE:
            for_everyone.append(index)
        for player in audience or ():
            own[player].append(index)

    for_watchers = range(len(all_told))
    for moved in alternates.moved_up(t, events):
        own[moved.player_id].append(len(all_told))
        all_told.append((pb.TournamentEvent(alternate_changed=moved), [moved.player_id]))

    def part(indexes: Sequence[int]) -> bytes:
        if not indexes:
            return b""
        response = PlayResponse()
        update = response.tournament
        update.tournament_id, time = id, update.time
        time.seconds, time.nanos = now // 1000, now % 1000 * 1_000_000
        update.events.extend([all_told[index][0] for index in sorted(indexes)])
        return response.SerializeToString()

    progress = PlayResponse(progress=tournaments.progress(t, now)).SerializeToString()
    whole = Broadcast(shared=part(for_watchers), progress=progress, last=t.over, hand=t.last_hand)
    if for_everyone:
        whole.everyone = part(for_everyone) + progress
    notices = _notices(id, t, events)
    for player in own | notices:
        notice = notices[player]
        notice.player = player
        notice.part += part(own[player] + for_everyone) + (progress if for_everyone else b"")
        whole.notices.append(notice)
    return whole


def _notices(id: str, t: Tournament, events: Sequence[TournamentEvent]) -> dict[PlayerId, Notice]:
    """What is for one player and for no watcher: their purchases, and which table to follow."""
    notices: dict[PlayerId, Notice] = defaultdict(Notice)
    for event in events:
        match event:
            case tables.HandScheduled() | tables.HandOrdered() | tables.HandRecorded():
                pass
            case PurchaseAsked() | PurchaseDecided() | PurchasesPutOff():
                for purchase in books.purchases_in(id, t.settings.currency, event):
                    part = PlayResponse(purchase=purchase).SerializeToString()
                    notices[purchase.player_id].part = part
            case tables.Unseated(entry, _, bookmark):
                notice = notices[t.entries[entry].player]
                if not notice.HasField("reseat"):
                    notice.reseat.leave_after = bookmark
                notice.reseat.table = 0
            case tables.Seated(entry, table):
                reseat = notices[t.entries[entry].player].reseat
                reseat.table, reseat.join_after = table, event.bookmark
                there = t.layout.tables.get(table)
                reseat.after_hand = there.hand.number - 1 if there and there.hand else t.last_hand
            case (
                course.WakeSet()
                | course.ClockSet()
                | course.HeadsCounted()
                | course.Created()
                | course.SettingsChanged()
                | course.StartMissed()
                | course.Started()
                | course.StepsChanged()
                | course.WindowClosed()
                | course.PauseSet()
                | course.HandForHandSet()
                | course.Announced()
                | course.Ended()
                | course.AbsenceSet()
                | entries.Registered()
                | entries.Unregistered()
                | entries.Renamed()
                | entries.AlternateJoined()
                | entries.AlternateLeft()
                | entries.TicketPresented()
                | entries.Wished()
                | entries.ChipsPromised()
                | entries.ChipsDelivered()
                | entries.MoveCalled()
                | entries.MoveDropped()
                | entries.Disqualified()
                | entries.Busted()
                | entries.Placed()
                | tables.TableOpened()
                | tables.TableBroken()
                | tables.HandVoided()
                | tables.TableStopped()
                | tables.HandNumbersSkipped()
                | awards.PrizesSet()
                | awards.EnvelopesPublished()
                | awards.EnvelopeDrawn()
                | awards.KnockedOut()
                | awards.BountyForfeited()
                | awards.SeatPrizeChanged()
                | awards.DealChanged()
                | stages.OfStages()
                | rulings.Ruling()
                | Booked()
                | Directed()
                | Marked()
                | Labelled()
                | SilenceSet()
                | ReviewStarted()
            ):
                pass  # whatever a player hears of these, so do the watchers
            case _:
                assert_never(event)
    return notices


def told(id: str, t: Tournament, event: TournamentEvent) -> Iterator[Told]:
    """What comes with every hand is matched first."""
    match event:
        case tables.HandScheduled() | tables.HandOrdered() | course.WakeSet():
            pass
        case tables.HandRecorded(table, result):
            news, table_id = pb.TournamentEvent(), ids.within(id, table)
            recorded, stacks = news.hand_recorded, news.hand_recorded.stacks
            recorded.table_id, recorded.hand_id = table_id, ids.within(table_id, result.hand)
            for outcome in result.outcomes:
                stacks[outcome.entry] = outcome.stack
            yield news, _WATCHERS_ONLY
        case tables.Seated(entry, table, seat, reason, from_table):
            move = pb.SeatChange(
                from_table_id=ids.within(id, from_table),
                to_table_id=ids.within(id, table),
                from_table_number=from_table,
                to_table_number=table,
                seat=seat,
                reason=wire.enum(pb.MoveReason, reason),
            )
            yield _entry(id, t, entry, pb.ENTRY_CHANGE_SEATED, move=move)
        case tables.Unseated() | PurchaseAsked() | PurchaseDecided() | PurchasesPutOff():
            pass  # told by `_notices`
        case Booked() | course.HeadsCounted() | tables.HandNumbersSkipped() | Marked() | Labelled():
            pass
        case SilenceSet() | ReviewStarted():
            pass  # its directive is told
        case tables.HandVoided(table, hand):
            hand_id = ids.within(ids.within(id, table), hand)
            yield pb.TournamentEvent(hand_voided=hand_id), _WATCHERS_ONLY
        case tables.TableStopped(table):
            yield pb.TournamentEvent(table_stopped=ids.within(id, table)), _WATCHERS_ONLY
        case tables.TableOpened(table):
            yield pb.TournamentEvent(table_opened=ids.within(id, table)), _WATCHERS_ONLY
        case tables.TableBroken(table):
            yield pb.TournamentEvent(table_closed=ids.within(id, table)), _WATCHERS_ONLY

        case entries.Registered(entry):
            yield _entry(id, t, entry, pb.ENTRY_CHANGE_REGISTERED)
        case entries.Unregistered():
            gone = tournaments.withdrawn(event)
            changed = pb.EntryChanged(change=pb.ENTRY_CHANGE_UNREGISTERED, entry=gone)
            yield pb.TournamentEvent(entry_changed=changed), [event.player]
        case entries.Renamed(player):
            for each in t.by_player.get(player, ()):
                yield _entry(id, t, each.id, pb.ENTRY_CHANGE_RENAMED)
            if waiting := alternates.of_player(t, player):
                yield pb.TournamentEvent(alternate_changed=waiting), [player]
        case entries.AlternateJoined(alternate):
            joined = alternates.waiting(alternate, t.line.position(alternate.player))
            yield pb.TournamentEvent(alternate_changed=joined), [alternate.player]
        case entries.AlternateLeft(alternate):
            yield pb.TournamentEvent(alternate_changed=alternates.gone(event)), [alternate.player]
        case entries.Wished(entry):
            yield _entry(id, t, entry, pb.ENTRY_CHANGE_PRESENCE)
        case entries.ChipsPromised(entry) | entries.ChipsDelivered(entry):
            yield _entry(id, t, entry, pb.ENTRY_CHANGE_CHIPS)
        case entries.MoveCalled(entry) | entries.Disqualified(entry):
            yield _entry(id, t, entry, pb.ENTRY_CHANGE_PENDING)
        case entries.MoveDropped(entry, table, cause):
            dropped = pb.DroppedMove(
                to_table_id=ids.within(id, table),
                to_table_number=table,
                cause=wire.enum(pb.DropCause, cause),
            )
            yield _entry(id, t, entry, pb.ENTRY_CHANGE_PENDING, dropped=dropped)
        case entries.Busted(entry):
            if t.entries[entry].bust:
                yield _entry(id, t, entry, pb.ENTRY_CHANGE_BUSTED)
        case entries.Placed(tied):
            yield from (_entry(id, t, entry, pb.ENTRY_CHANGE_PLACED) for entry in tied)

        case course.ClockSet():
            if event.cause is course.ClockCause.NEW_STEP:
                rests = event.clock.on_break
                yield _reached(pb.MILESTONE_BREAK_BEGAN if rests else pb.MILESTONE_LEVEL_BEGAN)
            elif event.cause is not course.ClockCause.TICK:
                yield _reached(pb.MILESTONE_CLOCK_CHANGED)
        case course.SettingsChanged(settings, paths):
            edit = pb.SettingsChanged(paths=paths, settings=terms.tournament(settings))
            yield pb.TournamentEvent(settings_changed=edit), _EVERYONE
            if "steps" in paths:
                yield _reached(pb.MILESTONE_STEPS_CHANGED)
        case course.StartMissed():
            yield _reached(pb.MILESTONE_START_MISSED)
        case course.Started():
            yield _reached(pb.MILESTONE_STARTED)
        case course.StepsChanged():
            yield _reached(pb.MILESTONE_STEPS_CHANGED)
        case course.PauseSet(paused):
            yield _reached(pb.MILESTONE_PAUSED if paused.on else pb.MILESTONE_RESUMED)
        case course.AbsenceSet(absence):
            if absence.back:
                yield _reached(pb.MILESTONE_COUNTDOWN_BEGAN)
        case course.WindowClosed(window):
            if _was_ever_open(t, window):
                yield _reached(_CLOSED[window])
        case course.HandForHandSet(on):
            began, ended = pb.MILESTONE_HAND_FOR_HAND_BEGAN, pb.MILESTONE_HAND_FOR_HAND_ENDED
            yield _reached(began if on else ended)
        case course.Announced(text):
            yield pb.TournamentEvent(announcement=text), _EVERYONE
        case course.Ended(phase):
            finished = phase is Phase.FINISHED
            yield _reached(pb.MILESTONE_FINISHED if finished else pb.MILESTONE_CANCELLED)
        case Directed(command=command):
            if command not in _UNTOLD:
                yield pb.TournamentEvent(directed=command), _WATCHERS_ONLY

        case rulings.PenaltyChanged(entry, why):
            yield _entry(id, t, entry, pb.ENTRY_CHANGE_PENALTY)
            if why is not rulings.PenaltyCause.SERVED:
                yield _penalty(t, event)
        case rulings.AdjournmentSet(adjournment):
            if adjournment is None:
                yield _reached(pb.MILESTONE_RESUMED)
            elif adjournment.missed:
                yield _reached(pb.MILESTONE_START_MISSED)
            elif adjournment.stage in _ADJOURNING:
                yield _reached(_ADJOURNING[adjournment.stage])
        case rulings.SharedBreakSet(until):
            began, ended = (
                pb.MILESTONE_SYNCHRONISED_BREAK_BEGAN,
                pb.MILESTONE_SYNCHRONISED_BREAK_ENDED,
            )
            yield _reached(began if until else ended)
        case rulings.Amended() | rulings.Adjusted():
            pass  # the streams ended with the tournament

        case awards.KnockedOut():
            yield _knockout(t, event)
        case awards.PrizesSet() | awards.EnvelopesPublished():
            yield _reached(pb.MILESTONE_PRIZES_SET)
        case awards.SeatPrizeChanged(entry):
            yield _entry(id, t, entry, pb.ENTRY_CHANGE_SEAT_PRIZE)
        case awards.DealChanged(deal):
            yield pb.TournamentEvent(deal_changed=tournaments.deal(t, deal)), _EVERYONE
        case awards.EnvelopeDrawn() | awards.BountyForfeited() | entries.TicketPresented():
            pass  # what follows from them is told
        case stages.Arrived(ticket):
            if not ticket.came_out:
                yield _entry(id, t, ticket.id, pb.ENTRY_CHANGE_REGISTERED)
        case stages.Superseded(entry):
            yield _entry(id, t, entry, pb.ENTRY_CHANGE_CHIPS)
        case stages.StageHeard():
            yield _reached(pb.MILESTONE_STAGE_ENDED)
        case stages.OfStages():
            pass  # what follows from them is told
        case course.Created():
            pass  # nobody is watching yet
        case _:
            assert_never(event)


def _entry(
    id: str,
    t: Tournament,
    entry: EntryId,
    change: "pb.EntryChange.ValueType",
    move: pb.SeatChange | None = None,
    dropped: pb.DroppedMove | None = None,
) -> Told:
    now = tournaments.entry(id, t, t.entries[entry])
    changed = pb.EntryChanged(change=change, entry=now, seat_change=move, dropped_move=dropped)
    # Of the entries that a player brought from earlier stages, their stream follows the best.
    is_theirs = not now.from_tournament_id or t.by_player[now.player_id][-1].id == entry
    return pb.TournamentEvent(entry_changed=changed), [now.player_id] * is_theirs


def _reached(milestone: "pb.Milestone.ValueType") -> Told:
    return pb.TournamentEvent(milestone=milestone), _EVERYONE


def _knockout(t: Tournament, event: awards.KnockedOut) -> Told:
    out = t.entries[event.victim]
    knockout = pb.Knockout(player_id=out.player, display_name=out.name)
    for share in event.shares:
        by = t.entries[share.entry]
        knockout.shares.add(
            player_id=by.player, display_name=by.name, paid=share.paid, added=share.added
        )
    concerned = [knockout.player_id, *(share.player_id for share in knockout.shares)]
    return pb.TournamentEvent(knockout=knockout), concerned


def _penalty(t: Tournament, event: rulings.PenaltyChanged) -> Told:
    entry = t.entries[event.entry]
    penalty = pb.Penalty(
        player_id=entry.player,
        display_name=entry.name,
        change=wire.enum(pb.PenaltyChange, event.why),
        hands=event.hands,
        reason=worded(event.reason),
    )
    at_the_table = t.layout.tables[entry.table].seats.values() if entry.table else [entry]
    return pb.TournamentEvent(penalty=penalty), [each.player for each in at_the_table]


def _was_ever_open(t: Tournament, window: Window) -> bool:
    offers = {Window.REBUYS: t.settings.rebuy, Window.ADD_ON: t.settings.add_on}
    return offers.get(window, True) is not None
