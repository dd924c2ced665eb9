"""What guests are told of a hand: the server's own messages, read by the SDK's own view."""

from collections.abc import Iterable

from handforhand.client import TableView
from handforhand.client.bots import Spot
from handforhand.engine.table.state import Table
from handforhand.engine.units import Millis, PlayerId
from handforhand.v1.play_service_pb2 import PlayResponse
from handforhand.v1.tournament_pb2 import Progress
from handforhand.views import table_events


class Streams:
    def __init__(
        self, table_id: str, table: Table, guests: Iterable[PlayerId], progress: Progress
    ) -> None:
        self._id, self._table, self._progress = table_id, table, progress
        self._views = {guest: TableView() for guest in guests}

    def tell(self, now: Millis) -> Spot | None:
        """To be called after each command. Gives the spot of a guest who is asked to act."""
        told = table_events.broadcast(self._id, self._table, self._table.take_news(), now)
        private, spot = {notice.player: notice.part for notice in told.notices}, None
        for guest, view in self._views.items():
            message = PlayResponse.FromString(told.shared + private.get(guest, b""))
            view.take_in(message)
            if message.HasField("prompt"):
                spot = Spot.of(view, message.prompt, self._progress)
        return spot
