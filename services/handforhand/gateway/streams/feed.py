"""The stream of the back office's feed."""

import asyncio
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from typing import Final

from handforhand.gateway.security.auth import Auth
from handforhand.gateway.security.tokens import Grant
from handforhand.gateway.streams import heartbeat
from handforhand.gateway.streams.stream import QUIET_SECONDS
from handforhand.runtime.journal.feed import Reader
from handforhand.runtime.process.node import Node
from handforhand.v1.feed_service_pb2 import WatchFeedRequest, WatchFeedResponse

_LOOK_SECONDS: Final = 0.2


@dataclass(frozen=True)
class BackOffice:
    node: Node
    auth: Auth

    async def watch_feed(
        self, request: WatchFeedRequest, grant: Grant
    ) -> AsyncGenerator[WatchFeedResponse, None]:
        reader = Reader(self.node.history)
        clock = self.node.clock
        if request.cursor:
            await reader.go_to(request.cursor)
        caught_up, sent_at = False, clock.elapsed()
        while True:
            self.auth.require_still_valid(grant)
            message = await reader.read()
            news = bool(message.items) or not caught_up
            if news or clock.elapsed() - sent_at >= QUIET_SECONDS:
                if not news:
                    message.heartbeat.CopyFrom(heartbeat.now(self.node))
                yield message
                caught_up, sent_at = message.caught_up, clock.elapsed()
            if message.caught_up:
                await asyncio.sleep(_LOOK_SECONDS)
