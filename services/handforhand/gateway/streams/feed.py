"""Following each journal once, however many streams want it.

A feed subscribes, and then reads the log. It reads the log again after a gap, a reconnection or a
silence, so its followers get every commit in order whatever pub/sub drops.
"""

import asyncio
from collections import deque
from collections.abc import Iterator
from typing import Final, Protocol

from handforhand.gateway.streams.subscriber import Subscriber
from handforhand.runtime.failures import Unavailable
from handforhand.runtime.journal import log
from handforhand.runtime.journal.log import START, Commit, HistoryLost, Position
from handforhand.runtime.keys import JournalKeys
from handforhand.runtime.node import Node
from handforhand.store.v1.journal_pb2 import Broadcast

SILENCE_SECONDS: Final = 5
_RECENT: Final = 16  # commits kept, so that a crowd that arrives together need not read the log
_READY_SECONDS: Final = 10
_RETRY_SECONDS: Final = 0.2


class News:
    """A commit's broadcast, decoded once for all who follow it."""

    __slots__ = ("at", "everyone", "last", "notices", "position", "previous", "progress", "shared")

    def __init__(self, commit: Commit) -> None:
        broadcast = Broadcast.FromString(commit.broadcast)
        self.previous, self.position = commit.previous, commit.position
        self.shared, self.everyone = broadcast.shared, broadcast.everyone
        self.progress, self.last, self.at = broadcast.progress, broadcast.last, broadcast.time
        self.notices = {notice.player: notice for notice in broadcast.notices}


class Follower(Protocol):
    def push(self, news: News) -> None: ...

    def fall_behind(self) -> None: ...


class FeedUnavailable(Unavailable):
    def __init__(self) -> None:
        super().__init__("Redis is not answering: resume the stream from its last cursor")


class Feed:
    def __init__(self, node: Node, journal: str) -> None:
        self.journal, self.keys = journal, JournalKeys(journal)
        self.position = START
        self.recent: deque[News] = deque(maxlen=_RECENT)
        # By the player whose notices alone they want. Those under "" want all that is shared.
        self.followers: dict[str, set[Follower]] = {}
        self._node = node
        self._ready = asyncio.Event()
        self._reading = self._read_again = False
        self._silent = True

    @property
    def latest(self) -> News | None:
        return self.recent[-1] if self.recent else None

    async def read_after(self, position: Position, from_log: bool = False) -> list[News]:
        """A page of what follows. Every later commit will be pushed, unless the page is full."""
        if not self._ready.is_set():
            try:
                await asyncio.wait_for(self._ready.wait(), _READY_SECONDS)
            except TimeoutError:
                raise FeedUnavailable from None
        known = [*(news.previous for news in self.recent), self.position]
        if position in known and not from_log:
            return list(self.recent)[known.index(position) :]
        return list(map(News, await log.read_after(self._node.store, self.keys, position)))

    def subscribed(self) -> None:
        self.refresh()

    def heard(self, message: bytes) -> None:
        commit = Commit.from_announcement(message)
        if commit.previous == self.position and self._ready.is_set():
            self._spread(News(commit))
        else:
            self.refresh()

    def check_if_silent(self) -> None:
        if self._silent and self._ready.is_set():
            self.refresh()
        self._silent = True

    def refresh(self) -> None:
        self._read_again = True
        if not self._reading:
            self._reading = True
            self._node.tasks.spawn(self._read_while_asked())

    async def _read_while_asked(self) -> None:
        try:
            while self._read_again and self.followers:
                self._read_again = False
                try:
                    await self._read()
                except Unavailable:
                    self._read_again = True
                    await asyncio.sleep(_RETRY_SECONDS)
        finally:
            self._reading = False

    async def _read(self) -> None:
        if not self._ready.is_set():
            await self._start_from_head()
            return
        try:
            commits = await log.read_after(self._node.store, self.keys, self.position)
        except HistoryLost:
            await self._start_from_head()
            return
        self._read_again |= len(commits) == log.PAGE
        for commit in commits:
            if commit.previous == self.position:
                self._spread(News(commit))

    async def _start_from_head(self) -> None:
        store = self._node.store
        head, last = await asyncio.gather(
            log.read_head(store, self.keys), log.read_last(store, self.keys)
        )
        for follower in self._all_followers():
            follower.fall_behind()
        self.recent.clear()
        self.recent.extend([News(last)] if last and last.position >= head else [])
        self.position = self.recent[0].position if self.recent else head
        self._read_again |= self._ready.is_set()  # what was heard meanwhile may have been dropped
        self._ready.set()

    def _spread(self, news: News) -> None:
        if news.everyone or news.last:
            followers = list(self._all_followers())
        else:
            followers = [f for key in ("", *news.notices) for f in self.followers.get(key, ())]
        for follower in followers:
            follower.push(news)
        self.position, self._silent = news.position, False
        self.recent.append(news)

    def _all_followers(self) -> Iterator[Follower]:
        return (follower for group in self.followers.values() for follower in group)


class Feeds:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._feeds: dict[str, Feed] = {}
        self._subscriber = Subscriber(node.store)
        node.tasks.spawn(self._subscriber.run())
        node.tasks.repeat(SILENCE_SECONDS / 2, self._check_the_silent)

    def follow(self, journal: str, key: str, follower: Follower) -> Feed:
        feed = self._feeds.get(journal)
        if feed is None:
            feed = self._feeds[journal] = Feed(self._node, journal)
            self._subscriber.subscribe(feed.keys.channel, feed)
        feed.followers.setdefault(key, set()).add(follower)
        return feed

    def leave(self, feed: Feed, key: str, follower: Follower) -> None:
        feed.followers[key].remove(follower)
        if not feed.followers[key]:
            del feed.followers[key]
        if not feed.followers:
            del self._feeds[feed.journal]
            self._subscriber.unsubscribe(feed.keys.channel)

    async def _check_the_silent(self) -> None:
        for feed in self._feeds.values():
            feed.check_if_silent()
