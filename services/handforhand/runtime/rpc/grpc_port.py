"""The connections of one gRPC server, as `Connections` needs them.

gRPC accepts them itself, and neither lists nor closes one on request. It would keep one for ever
that has a call with no token. So they are found among the process's open files, and shut down.
"""

import asyncio
import os
import socket
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Final, TypeAlias
from urllib.parse import unquote

import grpc

from handforhand.runtime.rpc import connections
from handforhand.runtime.rpc.connections import Connection

Peer: TypeAlias = tuple[str, int]

_LOOKED_AT_IN_A_TURN: Final = 500


class GrpcPort:
    def __init__(self) -> None:
        self._all = connections.of_this_process()
        self._known: dict[Peer, Connection] = {}
        self._peers: dict[int, Peer | None] = {}  # by inode, as at the last look
        self._numbers: set[int] = set()
        self._watching: asyncio.Task[None] | None = None

    def watch(self, server: grpc.aio.Server, number: int) -> None:
        """Until the server stops."""
        self._numbers.add(number)
        self._watching = self._watching or asyncio.create_task(self._watch(server))

    def use(self, peer: str) -> None:
        """The connection with that name in gRPC is in use until the current task ends."""
        self._all.use(self._connection(peer_named(peer)))

    def _connection(self, peer: Peer) -> Connection:
        if peer not in self._known:
            self._known[peer] = Connection(peer[0], partial(self._cut, peer))
            self._all.add(self._known[peer])
        return self._known[peer]

    async def _watch(self, server: grpc.aio.Server) -> None:
        try:
            while await server.wait_for_termination(self._all.sweep_seconds()):
                await self._look()
                self._all.make_room()
        finally:
            for connection in self._known.values():
                self._all.remove(connection)

    async def _look(self) -> None:
        gone = {peer for peer, connection in self._known.items() if not connection.calls}
        before, self._peers = self._peers, {}
        for count, file in enumerate(sorted(_open_files() - self._all.files_in_use()), 1):
            inode = _inode(file)  # a tenth of the cost of asking a socket
            peer = before[inode] if inode and inode in before else self._peer_of(file)
            self._peers[inode] = peer
            if peer:
                self._connection(peer).file = file
                gone.discard(peer)
            if count % _LOOKED_AT_IN_A_TURN == 0:
                await asyncio.sleep(0)
        for peer in gone:
            if peer in self._known and not self._known[peer].calls:
                self._all.remove(self._known.pop(peer))

    def _peer_of(self, file: int) -> Peer | None:
        with suppress(OSError), _borrowed(file) as connected:
            inet = connected.family in (socket.AF_INET, socket.AF_INET6)
            if inet and connected.getsockname()[1] in self._numbers:
                return _peer(*connected.getpeername()[:2])
        return None

    def _cut(self, peer: Peer, overdue: bool) -> None:
        file = self._known.pop(peer).file
        if file >= 0 and self._peer_of(file) == peer:
            with suppress(OSError), _borrowed(file) as connected:
                connected.shutdown(socket.SHUT_RDWR)


def peer_named(name: str) -> Peer:
    """From such as ipv4:192.0.2.1:50000."""
    host, _, port = unquote(name).partition(":")[2].rpartition(":")
    return _peer(host.strip("[]"), int(port) if port.isdecimal() else 0)


def _peer(host: str, port: int) -> Peer:
    host = host.partition("%")[0]
    return host.removeprefix("::ffff:") if "." in host else host, port


def _open_files() -> set[int]:
    try:
        return set(map(int, os.listdir("/dev/fd")))  # noqa: PTH208 - a Path for each is too slow
    except OSError:  # listing them takes one more
        return set(range(min(connections.room() + connections.OWN_FILES, 2**16)))


def _inode(file: int) -> int:
    """0 for what is no socket, and where sockets have none."""
    try:
        status = os.fstat(file)
    except OSError:
        return 0
    return status.st_ino if stat.S_ISSOCK(status.st_mode) else 0


@contextmanager
def _borrowed(file: int) -> Iterator[socket.socket]:
    """Not a duplicate: to close one of a database's file would drop the locks on it."""
    borrowed = socket.socket(fileno=file)
    try:
        yield borrowed
    finally:
        borrowed.detach()
