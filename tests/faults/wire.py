"""A relay on loopback that can lose replies: the request gets through, and then the line is cut."""

import asyncio
import threading
from contextlib import suppress

from handforhand.cli.local.ports import LOOPBACK


class Wire:
    """It has a thread of its own, so it works while a test blocks."""

    def __init__(self):
        self.replies_to_lose = 0
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def to(self, port):
        """The port that leads there."""
        start = asyncio.start_server(lambda r, w: self._relay(r, w, port), LOOPBACK, 0)
        server = asyncio.run_coroutine_threadsafe(start, self._loop).result()
        return server.sockets[0].getsockname()[1]

    async def _relay(self, from_client, to_client, port):
        with suppress(OSError):
            from_server, to_server = await asyncio.open_connection(LOOPBACK, port)
            await asyncio.gather(
                self._pump(from_client, to_server, replies=False),
                self._pump(from_server, to_client, replies=True),
            )
        to_client.close()

    async def _pump(self, source, sink, replies):
        with suppress(OSError):
            while data := await source.read(65536):
                if replies and self.replies_to_lose:
                    self.replies_to_lose -= 1
                    break
                sink.write(data)
                await sink.drain()
        sink.close()
