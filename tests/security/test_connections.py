"""Connections that do nothing, or do it slowly, to real gRPC and HTTP ports in this process."""

import asyncio
import gc
import ssl
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass

import grpc
import pytest
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from uvicorn.protocols.http.httptools_impl import RequestResponseCycle
from websockets.frames import Frame, Opcode

from handforhand.gateway.http.call_checks import checking_form
from handforhand.gateway.http.codecs import Json
from handforhand.gateway.http.connect import Connect
from handforhand.gateway.http.sockets import SocketApi
from handforhand.gateway.security.tokens import Grant
from handforhand.runtime.process.settings import Tls
from handforhand.runtime.rpc import arriving, connections, methods, serving, tls
from handforhand.runtime.rpc.connections import Connection, Connections
from handforhand.runtime.rpc.failures import Unauthenticated
from handforhand.runtime.rpc.gathering import Gathering
from handforhand.runtime.rpc.http import server
from handforhand.runtime.rpc.http.websocket import WebSocket
from handforhand.v1.table_service_pb2 import WatchTableRequest, WatchTableResponse

WATCH = methods.taking(WatchTableRequest)
TOKEN = (("authorization", "good"),)
POST = (
    f"POST {WATCH.path} HTTP/1.1\r\ncontent-type: application/connect+proto\r\n"
    "authorization: %s\r\ncontent-length: %d\r\n\r\n"
).encode()
UPGRADE = (
    f"GET {WATCH.path} HTTP/1.1\r\nconnection: upgrade\r\nupgrade: websocket\r\n"
    f"sec-websocket-version: 13\r\nsec-websocket-key: {'A' * 22}==\r\n\r\n"
).encode()
PING = Frame(Opcode.PING, bytes(125)).serialize(mask=True)
HTTP2 = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + bytes.fromhex("000000040000000000")


class Table:
    """Its stream says one thing, and then nothing until there is news."""

    def __init__(self):
        self.news, self.floods = asyncio.Event(), False

    async def let_in(self, arrival):
        if arrival.metadata.get("authorization") != "good":
            raise Unauthenticated("no token")
        return Grant.public("")

    async def watch_table(self, request, grant):
        yield WatchTableResponse(cursor="first")
        while self.floods:
            yield WatchTableResponse(cursor="x" * 10_000)
        await self.news.wait()
        yield WatchTableResponse(cursor="news")


@dataclass
class Ports:
    table: Table
    grpc: int
    http: int
    closing: AsyncExitStack
    host: str

    async def connect(self, port, sent=b"", **options):
        reader, writer = await asyncio.open_connection(self.host, port, **options)
        self.closing.callback(writer.close)
        writer.write(sent)
        return reader, writer

    async def upgrade(self, *messages):
        reader, writer = await self.connect(self.http, UPGRADE)
        assert b" 101 " in await reader.readuntil(b"\r\n\r\n")
        writer.writelines(Frame(Opcode.TEXT, text).serialize(mask=True) for text in messages)
        return reader, writer

    async def channel(self):
        address, alone = serving.address(self.host, self.grpc), "grpc.use_local_subchannel_pool"
        options = [(alone, 1), ("grpc.enable_http_proxy", 0)]
        return await self.closing.enter_async_context(grpc.aio.insecure_channel(address, options))

    async def watch_both_ways(self):
        """Gives what checks that the streams are still open."""
        stream = (await self.channel()).unary_stream(WATCH.path)(b"", metadata=TOKEN)
        reader, _ = await self.connect(self.http, POST % (b"good", 5) + bytes(5))
        socket, _ = await self.upgrade(b'{"authorization": "good"}', b"{}")
        await socket.readuntil(b"first")
        assert b"first" in await stream.read()
        await reader.readuntil(b"first")

        async def hear_the_news():
            self.table.news.set()
            assert b"news" in await stream.read()
            await reader.readuntil(b"news")
            await socket.readuntil(b"news")

        return hear_the_news


@pytest.fixture
async def listen(monkeypatch):
    monkeypatch.setattr(connections, "_SWEEP_SECONDS", 0.05)
    async with AsyncExitStack() as closing:

        async def listen(secure=Tls(), host="127.0.0.1"):  # noqa: B008
            table = Table()
            handlers = serving.handlers_of(table)
            rpc, listener = serving.create(handlers, table.let_in), server.listen(host, 0)
            checks = health.aio.HealthServicer()
            health_pb2_grpc.add_HealthServicer_to_server(checks, rpc)
            port = serving.listen(rpc, host, 0, tls.server_credentials(secure))
            await rpc.start()
            closing.push_async_callback(rpc.stop, None)
            app = checking_form(handlers, Connect(handlers, table, json := Json(handlers)))
            sockets = SocketApi(handlers, table, json, (), Gathering())
            await closing.enter_async_context(server.serve(app, listener, secure, sockets=sockets))
            return Ports(table, port, listener.getsockname()[1], closing, host)

        yield listen


@pytest.fixture
def hurry(monkeypatch):
    """From when it is called, there is little time."""

    def hurry():
        monkeypatch.setattr(connections, "REQUEST_SECONDS", 0.5)
        monkeypatch.setattr(connections, "IDLE_SECONDS", 0.5)

    return hurry


async def last_words(reader):
    said = b""
    with suppress(ConnectionError, ssl.SSLError):
        async with asyncio.timeout(15):  # sooner than any library would give up
            while more := await reader.read(2**16):
                said += more
    return said


async def test_silent_connections_are_closed_and_quiet_streams_are_not(listen, hurry):
    ports = await listen()
    hear_the_news = await ports.watch_both_ways()
    for connection in list(connections.of_this_process()._in_use):
        connection.due = 0
    hurry()
    sent = [
        (ports.http, b""),
        (ports.http, b"GET / HTTP/1.1\r\n\r\n\r\n"),
        (ports.grpc, b""),
        (ports.grpc, HTTP2[:10]),
        (ports.grpc, HTTP2),
    ]
    for reader, _ in [await ports.connect(*each) for each in sent]:
        await last_words(reader)
    await hear_the_news()


async def test_a_stream_over_ipv6_is_known_to_be_in_use(listen, hurry):
    try:
        ports = await listen(host="::1")
    except serving.CannotListen:
        pytest.skip("this machine has no IPv6")
    hear_the_news = await ports.watch_both_ways()
    hurry()
    await last_words((await ports.connect(ports.grpc))[0])
    await hear_the_news()


@pytest.mark.parametrize("start", [b"GET / HTTP/1.1\r\nx-slow: ", POST % (b"good", 10_000)])
async def test_a_request_that_trickles_is_told_the_limit(listen, hurry, start):
    ports = await listen()
    hurry()
    reader, writer = await ports.connect(ports.http, start + b"\0\0\0\x10\0" * (b"POST" in start))
    ending = asyncio.create_task(last_words(reader))
    while not ending.done():
        writer.write(b"x")
        await asyncio.wait([ending], timeout=0.05)
    assert ending.result().startswith(b"HTTP/1.1 408")
    assert ending.result().endswith(b"within 0.5 s.")


async def test_an_unfinished_tls_handshake_is_closed(listen, hurry, certificates):
    ports = await listen(Tls(cert=certificates.cert, key=certificates.key))
    hurry()
    begun = [
        await ports.connect(port, b"\x16\x03\x01\x02\x00") for port in (ports.http, ports.grpc)
    ]
    assert [await last_words(reader) for reader, _ in begun] == [b"", b""]


async def test_a_call_that_sends_no_request_is_ended(listen, hurry):
    ports = await listen()
    channel = await ports.channel()
    watching = channel.unary_stream(WATCH.path)(b"", metadata=TOKEN)
    await watching.read()  # so the connection stays, as a proxy's would
    hurry()
    silent = [
        channel.stream_stream(WATCH.path)(metadata=TOKEN),
        channel.stream_stream("/grpc.health.v1.Health/Check")(),
    ]
    for call in silent:
        assert await call.details() == "a call must send its request within 0.5 s of opening"


async def test_a_health_watch_does_not_keep_a_connection(listen, hurry):
    ports = await listen()
    hurry()
    call = health_pb2_grpc.HealthStub(await ports.channel()).Watch(health_pb2.HealthCheckRequest())
    assert await call.code() == grpc.StatusCode.UNAVAILABLE


async def test_an_address_has_so_many_calls_with_no_token(listen, monkeypatch):
    monkeypatch.setattr(arriving, "MOST_OPEN_CALLS", 3)
    ports = await listen()
    stub, request = health_pb2_grpc.HealthStub(await ports.channel()), health_pb2.HealthCheckRequest
    watches = [stub.Watch(request()) for _ in range(3)]
    for watch in watches:
        await watch.read()
    assert "3 calls under way" in await stub.Check(request()).details()
    watches[0].cancel()
    while await stub.Check(request()).code() != grpc.StatusCode.OK:
        pass


async def test_a_stranger_is_refused_before_the_request_is_read(listen):
    ports = await listen()
    reader, _ = await ports.connect(ports.http, POST % (b"bad", 4_000_000))
    await reader.readuntil(b"unauthenticated")
    call = (await ports.channel()).stream_stream(WATCH.path)()
    assert await call.code() == grpc.StatusCode.UNAUTHENTICATED


async def test_a_crowd_of_idle_connections_makes_way_for_callers(listen, monkeypatch):
    ports = await listen()
    hear_the_news = await ports.watch_both_ways()
    monkeypatch.setattr(connections, "MOST_IDLE", 10)
    crowd = [await ports.connect(port) for port in (ports.http, ports.grpc) for _ in range(30)]
    endings = [asyncio.create_task(last_words(reader)) for reader, _ in crowd]
    while sum(not ending.done() for ending in endings) > 10:
        await asyncio.wait([e for e in endings if not e.done()], return_when="FIRST_COMPLETED")
    for ending in endings:
        assert ending.cancel() or ending.exception() is None
    await ports.watch_both_ways()
    await hear_the_news()


async def test_whoever_opened_the_most_loses_them_and_players_behind_a_proxy_all_fit(monkeypatch):
    monkeypatch.setattr(connections, "room", lambda: 10_240 - connections.OWN_FILES)
    everyone, cut = Connections(), []

    def arrive(host):
        everyone.add(connection := Connection(host, lambda overdue: cut.append(host)))
        everyone.make_room()
        return connection

    for _ in range(10_000):
        everyone.use(arrive("192.0.2.1"))
    arrive("192.0.2.2")
    assert cut == []
    for number in range(1000):
        arrive(f"2001:db8::{number:x}")
    assert len(cut) > 900
    assert all(host.startswith("2001") for host in cut)


@pytest.mark.parametrize(
    ("sent", "limit"),
    [
        (b"GET / HTTP/1.1\r\n" + b"a: b\r\n" * 101 + b"\r\n", b"100 headers"),
        (b"GET / HTTP/1.1\r\n" + (b"a: %s\r\n" % (b"b" * 1000)) * 66 + b"\r\n", b"65,536 bytes"),
    ],
    ids=["count", "size"],
)
async def test_a_request_with_too_much_head_is_told_the_limit(listen, sent, limit):
    ports = await listen()
    assert limit in await last_words((await ports.connect(ports.http, sent))[0])


async def test_requests_sent_ahead_are_all_answered_and_few_are_held(listen):
    ports = await listen()
    request = b"GET / HTTP/1.1\r\n\r\n"
    reader, _ = await ports.connect(ports.http, request * 2000)
    await reader.readuntil(b"HTTP/1.1 404")
    assert sum(type(each) is RequestResponseCycle for each in gc.get_objects()) < 500
    for _ in range(1999):
        await reader.readuntil(b"HTTP/1.1 404")


async def test_a_trailer_cannot_go_on_for_ever(listen):
    ports = await listen()
    head = POST.replace(b"content-length: %d", b"transfer-encoding: chunked") % b"good"
    reader, _ = await ports.connect(ports.http, head + b"0\r\nx: " + b"x" * 2**20)
    await last_words(reader)
    assert not connections.of_this_process()._in_use


def open_sockets():
    return [each for each in gc.get_objects() if type(each) is WebSocket]


async def test_a_socket_that_shows_no_token_is_idle_and_leaves_nothing_behind(listen, hurry):
    ports = await listen()
    hurry()
    gc.collect()
    gc.disable()
    try:
        reader, writer = await ports.upgrade()
        writer.write(PING)
        assert len(await last_words(reader)) == 127  # only its pong
        assert open_sockets() == []
    finally:
        gc.enable()


@pytest.mark.parametrize("floods", ["the server", "the client"])
async def test_a_socket_holds_little_for_a_client_that_does_not_read(listen, floods):
    ports = await listen()
    ports.table.floods = floods == "the server"
    reader, writer = await ports.upgrade(b'{"authorization": "good"}', b"{}")
    await reader.readuntil(b"first")
    (socket,) = (each for each in open_sockets() if not each.transport.is_closing())
    while socket.transport.is_reading():
        writer.write(PING * 1000)
        await asyncio.sleep(0)
        while not (socket.backlog or socket.transport.is_reading()):  # noqa: ASYNC110
            await asyncio.sleep(0)
    assert socket.backlog and socket.transport.get_write_buffer_size() < 2**17
    ports.table.floods = False
    ports.table.news.set()
    heard = b""
    while b"news" not in heard:
        heard = heard[-4:] + await reader.read(2**20)
    writer.transport.abort()


async def test_a_socket_is_not_opened_in_the_middle_of_another_answer(listen):
    ports = await listen()
    reader, _ = await ports.connect(ports.http, POST % (b"good", 5) + bytes(5) + UPGRADE)
    assert b" 101 " not in await last_words(reader)
