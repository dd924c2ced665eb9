"""A relay on loopback that can lose a reply or a request and cut the line, or let it go dead."""

import asyncio
import re
import threading
from contextlib import suppress

from handforhand.launcher.ports import LOOPBACK

_TIME = re.compile(rb"(?<=\*2\r\n\$10\r\n)\d{10}(?=\r\n)")  # as Redis tells it


class Wire:
    """It has a thread of its own, so it works while a test blocks."""

    def __init__(self):
        self.replies_to_lose = 0
        self.request_to_lose = b""  # the next that holds these bytes
        self.clock_shift = 0  # seconds, added to the time that Redis tells
        self._deaths = 0
        self._muting, self._cuts = b"", True
        self.muted, self._answered = threading.Event(), False
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def to(self, port):
        """The port that leads there."""
        start = asyncio.start_server(lambda r, w: self._relay(r, w, port), LOOPBACK, 0)
        server = asyncio.run_coroutine_threadsafe(start, self._loop).result()
        return server.sockets[0].getsockname()[1]

    def go_dead(self):
        """The connections that are open stay so, and carry nothing more. New ones work."""
        self._deaths += 1

    def mute_after(self, request):
        """Requests go on arriving, but once one has held these bytes, no reply comes back."""
        self._muting, self._cuts = request, True

    def hold_after(self, request):
        """The same, but the line stays open, so the client goes on waiting."""
        self._muting, self._cuts = request, False

    def mend(self):
        self._muting, self._answered = b"", False
        self.muted.clear()

    async def _relay(self, from_client, to_client, port):
        with suppress(OSError):
            from_server, to_server = await asyncio.open_connection(LOOPBACK, port)
            await asyncio.gather(
                self._pump(from_client, to_server, replies=False),
                self._pump(from_server, to_client, replies=True),
            )
        to_client.close()

    async def _pump(self, source, sink, replies):
        born = self._deaths
        with suppress(OSError):
            while data := await source.read(65536):
                if self._deaths > born:
                    continue
                if not replies and self._muting and self._muting in data:
                    self.muted.set()
                # Cut any sooner, as at a ping, the server might give the call up before it acts.
                if replies and self.muted.is_set() and (self._answered or _holds_an_answer(data)):
                    self._answered = True
                    if self._cuts:
                        break
                    continue
                if replies and self.replies_to_lose:
                    self.replies_to_lose -= 1
                    break
                if not replies and self.request_to_lose and self.request_to_lose in data:
                    self.request_to_lose = b""
                    break
                if replies and self.clock_shift:
                    data = _TIME.sub(lambda time: b"%d" % (int(time[0]) + self.clock_shift), data)
                sink.write(data)
                await sink.drain()
        if self._deaths == born:
            sink.close()


def _holds_an_answer(frames):
    """HTTP/2's frames of data and of headers are of types 0 and 1."""
    while len(frames) >= 9:
        if frames[3] in (0, 1):
            return True
        frames = frames[9 + int.from_bytes(frames[:3]) :]
    return False
