"""A player at the web app's Play page, with all that the page asks for beside its stream.

It follows `web/play/page.js`, `play/lookups.js`, `play/standing.js`, `fairness/witness.js`,
`felt/elsewhere.js` and `api/socket.js`.
"""

import asyncio
import secrets
from typing import Final

from handforhand.load.meter import Meter
from handforhand.load.player import Calls, Habits, Player
from handforhand.load.websocket import Sockets
from handforhand.v1.auth_service_pb2 import GetCallerRequest, GetCallerResponse
from handforhand.v1.play_service_pb2 import PlayRequest, PlayResponse
from handforhand.v1.table_service_pb2 import GetTableRequest, ListTablesRequest
from handforhand.v1.tournament_service_pb2 import (
    GetEntryRequest,
    ListTournamentsRequest,
    ListTournamentsResponse,
)

_ANSWER_SECONDS: Final = 3  # after which an action goes again, by request
_LOOK_SECONDS: Final = 0.05  # on average, until the page notices that it must ask
_LIST_SECONDS: Final = 15
_LIST_SECONDS_A_PLAYER: Final = 0.03
_LARGE_FIELD: Final = 1000
_MOST_HANDS: Final = 3
_TELLING_SHARE: Final = 0.05


class Standing:
    """Which hands are worth a new look at the player's rank."""

    def __init__(self) -> None:
        self._hands = self._stack = 0

    def may_have_moved(self, stack: int, players_left: int) -> bool:
        self._hands += 1
        is_slight = abs(stack - self._stack) < self._stack * _TELLING_SHARE
        if self._hands < _MOST_HANDS and is_slight and players_left > _LARGE_FIELD:
            return False
        self._hands, self._stack = 0, stack
        return True


class Page(Player):
    def __init__(
        self, connection: Calls, token: str, event_id: str, habits: Habits, meter: Meter
    ) -> None:
        super().__init__(connection, token, event_id, habits, meter)
        self._asks_for_proofs = self._join.chat = True
        self._join.device_id, self._join.browser_id = secrets.token_hex(16), secrets.token_hex(16)
        self._table = self._table_seen = ""
        self._is_hand_over = False  # by the latest message
        self._standing, self._players_left = Standing(), 0
        self._looking: asyncio.Task[None] | None = None
        self._repeating: asyncio.Task[bytes | None] | None = None

    async def play(self) -> None:
        listing = asyncio.create_task(self._list_other_events())
        try:
            await super().play()
        finally:
            listing.cancel()

    def _take_in(self, message: PlayResponse) -> None:
        ends = [event.hand_ended for event in message.table.events if event.HasField("hand_ended")]
        self._is_hand_over = bool(ends)
        super()._take_in(message)
        if self._repeating and not self._unanswered:  # the socket's answer has come first
            self._repeating.cancel()
            self._repeating = None
        if is_stale := message.HasField("snapshot"):
            self._table = message.snapshot.entry.table_id
            self._players_left = message.snapshot.tournament.progress.players_left
        if message.HasField("progress"):
            self._players_left = message.progress.players_left
        self._table_seen = message.table.table_id or message.snapshot.table.id or self._table_seen
        for end in ends:
            stack = next((each.stack for each in end.stacks if each.seat == self._seat), 0)
            is_stale |= self._standing.may_have_moved(stack, self._players_left)
        for event in message.tournament.events:
            if event.HasField("entry_changed"):
                self._table, is_stale = event.entry_changed.entry.table_id, True
        if is_stale and (self._looking is None or self._looking.done()):
            self._looking = asyncio.create_task(self._look_up())

    def _must_witness(self, message: PlayResponse) -> bool:
        return self._is_hand_over or super()._must_witness(message)

    def _act(self, table_id: str, request: bytes, due: float) -> None:
        super()._act(table_id, request, due)
        if isinstance(self._connection, Sockets):
            way = self._connection.by_request
            asyncio.get_running_loop().call_later(_ANSWER_SECONDS, self._repeat, request, way)

    def _repeat(self, request: bytes, way: Calls) -> None:
        if self._unanswered is request:
            self._meter.repeated += 1
            act = PlayRequest.FromString(request).act
            self._repeating = asyncio.create_task(self._call(act, way))

    async def _look_up(self) -> None:
        await asyncio.sleep(_LOOK_SECONDS)
        await self._call(GetEntryRequest(tournament_id=self._join.event_id))
        if self._table not in ("", self._table_seen):
            await self._call(GetTableRequest(table_id=self._table))

    async def _list_other_events(self) -> None:
        caller = GetCallerResponse.FromString(await self._call(GetCallerRequest()) or b"")
        who, has_others = caller.subject, True  # the page first asks before it knows its event
        while has_others:
            entered, _ = await asyncio.gather(
                self._call(ListTournamentsRequest(entered_by=who, open_only=True)),
                self._call(ListTablesRequest(entered_by=who, open_only=True)),
            )
            listed = ListTournamentsResponse.FromString(entered or b"").tournaments
            field = max((each.progress.players_left for each in listed), default=0)
            await asyncio.sleep(max(_LIST_SECONDS, field * _LIST_SECONDS_A_PLAYER))
            has_others = caller.event_id != self._join.event_id
