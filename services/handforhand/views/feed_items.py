"""What a commit tells the back office."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final

from handforhand.engine.ledger import Booked
from handforhand.engine.purchases import PurchaseAsked, PurchaseDecided
from handforhand.engine.room.state import Room
from handforhand.engine.table.events import Recalled, RoomOpened
from handforhand.engine.tournament.events import course, entries
from handforhand.engine.tournament.state import Tournament, Window
from handforhand.engine.units import Millis
from handforhand.v1 import feed_service_pb2 as pb
from handforhand.v1.tournament_pb2 import TournamentState
from handforhand.views import books, tournaments, wire

_MONEY: Final = {Booked, PurchaseAsked, PurchaseDecided}
_OF_A_TOURNAMENT: Final = {
    *_MONEY,
    *(course.Created, course.Ended, entries.Registered, entries.Unregistered, entries.Placed),
}
_OF_A_ROOM: Final = {*_MONEY, RoomOpened, Recalled}


def of_tournament(id: str, t: Tournament, events: Sequence[Any], now: Millis) -> list[pb.FeedItem]:
    def items(event: Any) -> Iterator[pb.FeedItem]:
        match event:
            case course.Created():
                yield pb.FeedItem(event_opened=_summary(t))
            case course.Ended():
                yield pb.FeedItem(event_ended=_summary(t))
            case entries.Registered(entry):
                yield pb.FeedItem(registered=tournaments.entry(id, t, t.entries[entry]))
            case entries.Unregistered():
                yield pb.FeedItem(unregistered=tournaments.withdrawn(event))
            case entries.Placed(tied):
                final = Window.REGISTRATION in t.closed
                for each in tied:
                    placed = tournaments.entry(id, t, t.entries[each])
                    result = pb.Result(entry=placed, entries=len(t.entries), final=final)
                    yield pb.FeedItem(result=result)
            case _:
                yield _money(id, t.settings.currency, event, now)

    return _among(events, _OF_A_TOURNAMENT, items)


def of_room(id: str, room: Room, events: Sequence[Any], now: Millis) -> list[pb.FeedItem]:
    def items(event: Any) -> Iterator[pb.FeedItem]:
        summary = pb.EventSummary(name=room.settings.name, currency=room.settings.currency)
        if isinstance(event, RoomOpened):
            yield pb.FeedItem(event_opened=summary)
        elif not isinstance(event, Recalled):
            yield _money(id, room.settings.currency, event, now)
        elif event.closed:
            yield pb.FeedItem(event_ended=summary)

    return _among(events, _OF_A_ROOM, items)


def _among(
    events: Sequence[Any], kinds: set[Any], items: Callable[[Any], Iterator[pb.FeedItem]]
) -> list[pb.FeedItem]:
    return [item for event in events if type(event) in kinds for item in items(event)]


def _money(id: str, currency: str, event: Any, now: Millis) -> pb.FeedItem:
    if isinstance(event, Booked):
        return pb.FeedItem(ledger_line=books.line(id, currency, event.line, now))
    return pb.FeedItem(purchase=books.purchase(id, currency, event))


def _summary(t: Tournament) -> pb.EventSummary:
    return pb.EventSummary(
        name=t.settings.name,
        currency=t.settings.currency,
        state=wire.enum(TournamentState, t.phase),
        entries=len(t.entries),
        refunded=t.refunded,
    )
