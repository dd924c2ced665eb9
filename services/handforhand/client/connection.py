"""The connection to a gateway, with one token."""

import codecs
import copy
import math
import ssl
import time
import uuid
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Awaitable, Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, Final, Self, TypeVar, cast

import grpc

from handforhand.client import errors
from handforhand.client.intents import Unanswered, caller_of
from handforhand.client.retries import Backoff
from handforhand.client.seat import PlayerSeat
from handforhand.client.streams import Resuming
from handforhand.v1.archive_service_pb2_grpc import ArchiveServiceStub
from handforhand.v1.auth_service_pb2_grpc import AuthServiceStub
from handforhand.v1.broadcast_service_pb2_grpc import BroadcastServiceStub
from handforhand.v1.calendar_service_pb2_grpc import CalendarServiceStub
from handforhand.v1.chat_service_pb2_grpc import ChatServiceStub
from handforhand.v1.director_service_pb2_grpc import DirectorServiceStub
from handforhand.v1.feed_service_pb2 import WatchFeedRequest, WatchFeedResponse
from handforhand.v1.feed_service_pb2_grpc import FeedServiceStub
from handforhand.v1.invitation_service_pb2_grpc import InvitationServiceStub
from handforhand.v1.ledger_service_pb2_grpc import LedgerServiceStub
from handforhand.v1.metadata_service_pb2_grpc import MetadataServiceStub
from handforhand.v1.monitor_service_pb2_grpc import MonitorServiceStub
from handforhand.v1.planning_service_pb2_grpc import PlanningServiceStub
from handforhand.v1.play_service_pb2_grpc import PlayServiceStub
from handforhand.v1.player_service_pb2_grpc import PlayerServiceStub
from handforhand.v1.receipt_service_pb2_grpc import ReceiptServiceStub
from handforhand.v1.recurrence_service_pb2_grpc import RecurrenceServiceStub
from handforhand.v1.review_service_pb2_grpc import ReviewServiceStub
from handforhand.v1.series_service_pb2_grpc import SeriesServiceStub
from handforhand.v1.table_service_pb2 import WatchTableRequest, WatchTableResponse
from handforhand.v1.table_service_pb2_grpc import TableServiceStub
from handforhand.v1.tournament_service_pb2 import WatchTournamentRequest, WatchTournamentResponse
from handforhand.v1.tournament_service_pb2_grpc import TournamentServiceStub
from handforhand.v1.webhook_service_pb2_grpc import WebhookServiceStub

Request = TypeVar("Request")
Response = TypeVar("Response")

LARGEST_CA_FILE: Final = 2**20

_CALL_SECONDS: Final = 30
_OPTIONS: Final = [
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.keepalive_time_ms", 10_000),  # with the next two, this notices a frozen gateway
    ("grpc.http2.ping_timeout_ms", 5000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.bdp_probe", 0),  # or most small messages are followed by a ping and its answer
    ("grpc.max_receive_message_length", 64 * 2**20),
    ("grpc.use_local_subchannel_pool", 1),  # or every client in a process shares one connection
]
# One for the process, since a program that gets no answer may well make a new client.
_UNANSWERED: Final = Unanswered()


class Client:
    """Has a stub for each service: `await client.tournaments.Register(RegisterRequest(...))`.

    A unary call gets a request id if it has none, is retried for `patience` seconds while the
    server is unavailable or limits its rate, and raises a `ServerError`. A call's own `timeout`
    takes the place of `patience`. If it ends with no answer, the same call again has the same id.

    With `tls` it trusts the public authorities, and with `ca` only those in that PEM file. With no
    token it can watch a server that is open to the public.

    `address` may list gateways, as "ipv4:10.0.0.1:50051,10.0.0.2:50051". gRPC expects one name in
    all their certificates: `tls_name`, or else the first address.
    """

    def __init__(
        self,
        address: str,
        token: str = "",
        *,
        patience: float = 60,
        tls: bool = False,
        ca: str | Path | None = None,
        tls_name: str = "",
    ) -> None:
        local = address.startswith(("127.", "ipv4:127.", "localhost:", "[::1]"))
        options: list[tuple[str, int | str]] = [
            *_OPTIONS,
            ("grpc.enable_http_proxy", int(not local)),
        ]
        if tls or ca or tls_name:
            if address.startswith(("ipv4:", "ipv6:")):  # or gRPC takes the whole list for a name
                tls_name = tls_name or address.partition(":")[2].partition(",")[0]
            if tls_name:
                options.append(("grpc.default_authority", tls_name))
            trusted = grpc.ssl_channel_credentials(_certificates_in(Path(ca)) if ca else None)
            self._channel = grpc.aio.secure_channel(address, trusted, options)
        else:
            self._channel = grpc.aio.insecure_channel(address, options)
        self._patience, self._device = patience, str(uuid.uuid4())
        self._use(token)

    def with_token(self, token: str, *, patience: float | None = None) -> Self:
        """A client for someone else, on the same connection."""
        other = copy.copy(self)
        other._patience = self._patience if patience is None else patience
        other._use(token)
        return other

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._channel.close(None)

    def seat(self, event_id: str, cursor: str = "", *, chat: bool = False) -> PlayerSeat:
        """The stream of this token's player in a tournament or at a standalone table."""
        return PlayerSeat(
            self.play.Play,
            self.tournaments.GetEntry,
            self.play.GetDealProof,
            event_id,
            cursor,
            self._patience,
            self._device,
            chat,
        )

    def watch_table(
        self, table_id: str, cursor: str = "", *, chat: bool = False
    ) -> AsyncGenerator[WatchTableResponse, None]:
        request = WatchTableRequest(table_id=table_id, cursor=cursor, chat=chat)
        return self._watch(self.tables.WatchTable, request)

    def watch_tournament(
        self, tournament_id: str, cursor: str = ""
    ) -> AsyncGenerator[WatchTournamentResponse, None]:
        request = WatchTournamentRequest(tournament_id=tournament_id, cursor=cursor)
        return self._watch(self.tournaments.WatchTournament, request)

    def watch_feed(self, cursor: str = "") -> AsyncGenerator[WatchFeedResponse, None]:
        """Every event's registrations, results, purchases and ledger lines. It never ends."""
        return self._watch(self.feed.WatchFeed, WatchFeedRequest(cursor=cursor))

    async def _watch(
        self, stream_call: Callable[[Request], AsyncIterable[Response]], request: Request
    ) -> AsyncGenerator[Response, None]:
        """Any stream that has cursors, resumed whenever it breaks."""
        asked: Any = copy.deepcopy(request)

        async def open(cursor: str) -> Any:
            again = copy.deepcopy(asked)
            again.cursor = cursor
            return stream_call(again)

        with closing(Resuming[Response](open, asked.cursor, self._patience)) as stream:
            while message := await stream.read():
                yield message

    async def pages(
        self, list_call: Callable[[Request], Awaitable[Response]], request: Request
    ) -> AsyncIterator[Response]:
        """Every page of a list."""
        asked: Any = copy.deepcopy(request)
        while True:
            page: Any = await list_call(asked)
            yield page
            if not page.next_page_token:
                return
            asked.page_token = page.next_page_token

    def _use(self, token: str) -> None:
        channel = cast(grpc.aio.Channel, _Authorised(self._channel, token, self._patience))
        self.archive = ArchiveServiceStub(channel)
        self.auth = AuthServiceStub(channel)
        self.broadcasts = BroadcastServiceStub(channel)
        self.calendars = CalendarServiceStub(channel)
        self.chat = ChatServiceStub(channel)
        self.director = DirectorServiceStub(channel)
        self.feed = FeedServiceStub(channel)
        self.invitations = InvitationServiceStub(channel)
        self.ledger = LedgerServiceStub(channel)
        self.metadata = MetadataServiceStub(channel)
        self.monitor = MonitorServiceStub(channel)
        self.planning = PlanningServiceStub(channel)
        self.play = PlayServiceStub(channel)
        self.players = PlayerServiceStub(channel)
        self.receipts = ReceiptServiceStub(channel)
        self.recurrences = RecurrenceServiceStub(channel)
        self.reviews = ReviewServiceStub(channel)
        self.series = SeriesServiceStub(channel)
        self.tables = TableServiceStub(channel)
        self.tournaments = TournamentServiceStub(channel)
        self.webhooks = WebhookServiceStub(channel)


def _certificates_in(file: Path) -> bytes:
    """Checked here, since gRPC would only fail to connect."""
    try:
        if file.stat().st_size > LARGEST_CA_FILE or not file.is_file():
            raise ValueError(f"{file} is not a file of up to {LARGEST_CA_FILE // 2**20} MiB")
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(file)
    except ssl.SSLError:
        raise ValueError(f"{file} holds no certificate in PEM form") from None
    except OSError as error:
        raise ValueError(f"{file}: {str(error.strerror).lower()}") from None
    return file.read_bytes().replace(codecs.BOM_UTF8, b"")  # which OpenSSL skips, and gRPC does not


class _Authorised:
    """Stands where the generated stubs expect a channel."""

    def __init__(self, channel: Any, token: str, patience: float) -> None:
        self._channel, self._patience, self._caller = channel, patience, caller_of(token)
        self._metadata = (("authorization", f"Bearer {token}"),) if token else ()

    def unary_unary(self, *method: Any, **codecs: Any) -> Callable[..., Awaitable[Any]]:
        async def call(request: Any, **options: Any) -> Any:
            if not hasattr(request, "request_id") or getattr(request, "validate_only", False):
                return await retried(request, **options)
            return await _UNANSWERED.send(self._caller, request, partial(retried, **options))

        async def retried(request: Any, *, timeout: float | None = None, **options: Any) -> Any:
            send, options = self._channel.unary_unary(*method, **codecs), self._signed(**options)
            backoff = Backoff(self._patience if timeout is None else math.inf)
            deadline = time.monotonic() + (math.inf if timeout is None else timeout)
            while True:
                try:
                    seconds = min(_CALL_SECONDS, deadline - time.monotonic())
                    return await send(request, timeout=seconds, **options)
                except grpc.aio.AioRpcError as error:
                    await backoff.after(errors.from_status(error), deadline)

        return call

    def unary_stream(self, *method: Any, **codecs: Any) -> Callable[..., Any]:
        return self._streaming(self._channel.unary_stream, method, codecs)

    def stream_stream(self, *method: Any, **codecs: Any) -> Callable[..., Any]:
        return self._streaming(self._channel.stream_stream, method, codecs)

    def _streaming(self, kind: Any, method: Any, codecs: Any) -> Callable[..., Any]:
        return lambda *request, **more: kind(*method, **codecs)(*request, **self._signed(**more))

    def _signed(self, metadata: Any = None, **options: Any) -> dict[str, Any]:
        return {"metadata": (*self._metadata, *(metadata or ())), **options}
