"""One stream's place in one journal.

A tap is live, and is pushed each commit, or it is behind, and reads the log at its own pace. One
whose client is slow falls behind, so no client can make the gateway hold more than a page.
"""

from typing import Final

from handforhand.gateway.streams.bell import Bell
from handforhand.gateway.streams.channel import Channels, News
from handforhand.runtime.journal.commits import Position
from handforhand.runtime.journal.store import PAGE

_MOST_PUSHED: Final = 64


class Tap:
    __slots__ = ("_channels", "_key", "_pushed", "_read_to", "behind", "channel", "queue", "wake")

    def __init__(
        self, channels: Channels, journal: str, after: Position, bell: Bell, only_for: str = ""
    ) -> None:
        """With `only_for`, it skips commits that have nothing for that player or for everyone."""
        self._channels, self._key, self.wake = channels, only_for, bell.ring
        self._read_to = after
        self.queue: list[News] = []
        self._pushed: list[News] | None = None  # while a read is under way
        self.behind = True
        self.channel = channels.follow(journal, only_for, self)

    def close(self) -> None:
        self._channels.leave(self.channel, self._key, self)

    @property
    def position(self) -> Position:
        """All that matters up to here has been taken."""
        if self.queue:
            return self.queue[0].previous
        own, channels = self._read_to, self.channel.position
        return own if self.behind or own >= channels else channels

    @property
    def is_dry(self) -> bool:
        """It must `read` to know what is next."""
        return self.behind and not self.queue

    @property
    def exhausted(self) -> bool:
        latest = self.channel.latest
        return latest is not None and latest.last and not (self.behind or self.queue)

    async def read(self, from_log: bool = False) -> None:
        """Raises HistoryLost if the log cannot say what came next."""
        pushed = self._pushed = []
        page = await self.channel.read_after(self._read_to, from_log)
        unbroken, self._pushed = self._pushed is pushed, None
        self.queue.extend(filter(self._matters, page))
        self._read_to = page[-1].position if page else self._read_to
        if unbroken and len(page) < PAGE:
            self.behind = False
            for news in pushed:
                self.push(news)

    async def read_past_the_channel(self) -> None:
        """For commits that are known to exist, and that the channel has not heard of."""
        self.fall_behind()
        await self.read(from_log=True)

    def push(self, news: News) -> None:
        if self.behind:
            if self._pushed is not None:
                self._pushed.append(news)
        elif len(self.queue) >= PAGE + _MOST_PUSHED:
            self.fall_behind()
        elif news.position.number > self._read_to.number:
            self._read_to = news.position
            if self._matters(news):
                self.queue.append(news)

    def fall_behind(self) -> None:
        self._read_to, self._pushed = self.position, None
        self.queue.clear()
        self.behind = True
        self.wake()

    def _matters(self, news: News) -> bool:
        if self._key:
            return bool(news.everyone) or self._key in news.notices
        return bool(news.shared or news.notices)
