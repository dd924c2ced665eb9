"""What becomes of metadata: it goes from a purchase to its entry, to the feed and into lists."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Final

from handforhand.engine.labels import Labelled, Labels
from handforhand.engine.ledger import Booked, LineKind
from handforhand.engine.purchases import PurchaseDecided
from handforhand.engine.room.events import GuestLeft, WaiterLeft
from handforhand.engine.table.host import room_of
from handforhand.engine.table.state import Table
from handforhand.engine.tournament.events.entries import AlternateLeft, Registered, Unregistered
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import Millis, PlayerId
from handforhand.runtime.journal import directories, feed
from handforhand.runtime.journal.history import FeedElement, Listing
from handforhand.runtime.journal.kind import Consequences, E, Kind, S, Traces
from handforhand.views.labels import InCommit

_NONE: Final = Labels()  # of a tournament's table


def labelled(kind: Kind[S, E]) -> Kind[S, E]:
    """For tournaments and tables."""

    def labels_of(state: S) -> Labels:
        return _NONE if kind.created_at(state) is None else kind.keeper(state).till.labels

    def listed_in(id: str, state: S, by: Labels | Labelled) -> Iterator[str]:
        yield from (directories.labelled(kind.directory, p.key, p.value) for p in by.metadata)
        if by.external_id and id == kind.stages(id, state)[-1]:
            yield directories.labelled(kind.directory, "", by.external_id)

    def before_commit(state: Any) -> None:
        if state.news and ((labels := labels_of(state)).purchases or labels.entries):
            _follow(state, labels)

    def consequences(id: str, state: S, events: Sequence[E], now: Millis) -> Consequences[S]:
        after = kind.consequences(id, state, events, now)
        is_fed = FeedElement in map(type, after.kept)
        if is_fed and (commit := InCommit(labels_of(state), events)):
            after.kept = [
                feed.edited(each, commit.put_on) if isinstance(each, FeedElement) else each
                for each in after.kept
            ]
        for event in events:
            if isinstance(event, Labelled) and not event.player:
                after.kept += (
                    Listing(directory, kind.created_at(state) or 0, not event.is_spent)
                    for directory in listed_in(id, state, event)
                )
        return after

    def traces(id: str, state: S) -> Traces:
        own = kind.traces(id, state)
        return replace(own, directories=[*own.directories, *listed_in(id, state, labels_of(state))])

    return replace(kind, before_commit=before_commit, consequences=consequences, traces=traces)


def _follow(state: Tournament | Table, labels: Labels) -> None:
    def copy(player: PlayerId, entry: int, to: int, is_spent: bool = False) -> None:
        if metadata := labels.of(player, entry):
            state.record(Labelled(metadata, player, to, is_spent=is_spent))

    buyers = []
    for event in list[object](state.news):
        match event:
            case Registered(entry, player):
                copy(player, 0, entry)
            case Booked(line) if isinstance(state, Table) and line.kind is LineKind.BUY_IN:
                copy(line.player, 0, line.entry)
            case Unregistered(entry, player):
                copy(player, entry, entry, is_spent=True)
            case GuestLeft(guest):
                copy(guest.player, guest.entry, guest.entry, is_spent=True)
            case Labelled(player=player, entry=0):
                buyers.append(player)
            case PurchaseDecided(who) | AlternateLeft(who) | WaiterLeft(who):
                buyers.append(who.player)
    game = room_of(state) if isinstance(state, Table) else state
    line_up = game.line.waiting if isinstance(game, Tournament) else game.line
    for player in buyers:
        if player in labels.purchases and not (player in game.till.by_player or player in line_up):
            state.record(Labelled(labels.of(player), player, is_spent=True))
