"""Seeing that nobody but our own gateways listens on the ports that they share.

Linux lets in any program of the same user that asks to share a port, as every gRPC server does
by default, and gives it some of the callers. That cannot be forbidden, so it is looked for.
"""

import struct
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from itertools import takewhile
from pathlib import Path
from typing import Final, NamedTuple

from handforhand.launcher.failure import LaunchFailed
from handforhand.launcher.supervisor import Report

_LOOK_SECONDS: Final = 2.0
_LISTENING: Final = "0A"


class _Listener(NamedTuple):
    host: IPv4Address | IPv6Address
    port: int
    file: str

    def overlaps(self, other: "_Listener") -> bool:
        anywhere = self.host.is_unspecified or other.host.is_unspecified
        return self.port == other.port and (anywhere or self.host == other.host)


class SharedPorts:
    def __init__(self, ports: Collection[int], gateways: Callable[[], Iterable[int]]) -> None:
        """`gateways` gives their process ids."""
        self._ports, self._gateways = ports, gateways
        self._last_seen: set[_Listener] = set()
        self._intruded: set[int] = set()

    @contextmanager
    def watched(self, report: Report) -> Iterator[None]:
        """Refuses to begin if another has one of them already, as when two start at once."""
        if ports := self.intruded():
            raise LaunchFailed(f"Cannot listen on port {min(ports)}: another program does too.")
        stopping = threading.Event()

        def watch() -> None:
            known: set[int] = set()
            while not stopping.wait(_LOOK_SECONDS):
                for port in sorted((ports := self.intruded()) - known):
                    report(
                        f"Another program has begun to listen on port {port}, and takes some of "
                        "this server's callers. Stop it, or give it another port."
                    )
                known = ports

        (thread := threading.Thread(target=watch, name="shared ports", daemon=True)).start()
        try:
            yield
        finally:
            stopping.set()
            thread.join()

    def intruded(self) -> set[int]:
        if (seen := self._listeners()) != self._last_seen:  # a gateway may have 100,000 files
            files = {file for pid in self._gateways() for file in _files_of(pid)}
            self._last_seen = seen = seen & self._listeners()  # less any that has just died
            ours = {each for each in seen if each.file in files}
            self._intruded = {each.port for each in seen - ours if any(map(each.overlaps, ours))}
        return self._intruded

    def _listeners(self) -> set[_Listener]:
        found = set()
        for name in "tcp", "tcp6":
            with suppress(FileNotFoundError), Path("/proc/net", name).open() as table:
                next(table)
                # Listeners come first, so no connection is read.
                for row in takewhile(lambda row: row[3] == _LISTENING, map(str.split, table)):
                    host, _, port = row[1].partition(":")
                    found.add(_Listener(_host(host), int(port, 16), f"socket:[{row[9]}]"))
        return {each for each in found if each.port in self._ports}


def _host(digits: str) -> IPv4Address | IPv6Address:
    """Linux writes an address as 32-bit words in the machine's own order."""
    words = struct.iter_unpack(">I", bytes.fromhex(digits))
    host = ip_address(b"".join(struct.pack("=I", *word) for word in words))
    return getattr(host, "ipv4_mapped", None) or host


def _files_of(pid: int) -> Iterator[str]:
    with suppress(OSError):
        for file in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(OSError):
                yield str(file.readlink())
