"""Following each journal once, however many streams want it.

A channel subscribes, and then reads the log. It reads the log again after a gap, a reconnection or
a silence, so its followers get every commit in order whatever pub/sub drops.
"""

import asyncio
from collections.abc import Callable, Iterator
from typing import Final, NamedTuple, Protocol

from handforhand.gateway.streams.bell import Pace, Turns
from handforhand.gateway.streams.conversation import Conversation
from handforhand.runtime.journal.commits import START, Commit, HistoryLost, Position
from handforhand.runtime.journal.store import CHATTED, PAGE, JournalDamaged, read_after
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.failures import Unavailable
from handforhand.store.v1.journal_pb2 import Broadcast
from handforhand.views import ids

SILENCE_SECONDS: Final = 5
_RECENT: Final = 4  # commits remembered, for streams that are only a little behind
_RECENT_IN_A_TOURNAMENT: Final = 4096
# How many streams are woken at once, and the seconds between. News for a whole field can be slow,
# since the next action at each table brings it along anyway.
_FIELDS_PACE: Final = (20, 0.02)
_SPECTATORS_PACE: Final = (10, 0.002)
_PLAYERS_PACE: Final = (100, 0)
_HEARTBEATS_PACE: Final = (20, 0.002)
_LOOKUPS_PACE: Final = (12, 0)
_READY_SECONDS: Final = 10
_RETRY_SECONDS: Final = 0.2


class Move(NamedTuple):
    """A player's stream changes tables."""

    leave_after: int  # the number of the old table's last commit that they are told
    table: int
    join_after: Position
    after_hand: int


class News:
    """A commit's broadcast, decoded once for all who follow it."""

    __slots__ = (
        "at",
        "everyone",
        "hand",
        "last",
        "moves",
        "notices",
        "position",
        "previous",
        "progress",
        "shared",
    )

    def __init__(self, commit: Commit) -> None:
        broadcast = Broadcast.FromString(commit.broadcast)
        self.previous, self.position = commit.previous, commit.position
        self.shared, self.everyone = broadcast.shared, broadcast.everyone
        self.progress, self.last, self.at = broadcast.progress, broadcast.last, broadcast.time
        self.hand = broadcast.hand
        # Copied out, or they would keep the whole decoded broadcast for as long as this is kept.
        self.notices: dict[str, bytes] = {}
        self.moves: dict[str, Move] = {}
        for notice in broadcast.notices:
            self.notices[notice.player] = notice.part
            if notice.HasField("reseat"):
                to = notice.reseat
                leave, join = Position.parse(to.leave_after), Position.parse(to.join_after)
                self.moves[notice.player] = Move(leave.number, to.table, join, to.after_hand)


class Follower(Protocol):
    @property
    def wake(self) -> Callable[[], None]: ...

    def push(self, news: News) -> None: ...

    def fall_behind(self) -> None: ...


class FeedUnavailable(Unavailable):
    def __init__(self) -> None:
        super().__init__("Redis is not answering: resume the stream from its last cursor")


class Channel:
    def __init__(self, node: Node, journal: str, pace: Pace) -> None:
        self.journal = journal
        self.position = START
        self.latest: News | None = None
        self.conversation = Conversation(node, journal)
        self._recent: dict[Position, News] = {}  # by the position that each follows
        self._most_recent = _RECENT_IN_A_TOURNAMENT if ids.is_tournament(journal) else _RECENT
        self._reading_log = asyncio.Lock()
        # By the player whose notices alone they want. Those under "" want all that is shared.
        # Not sets, whose order would differ from one run of a simulation's seed to the next.
        self.followers: dict[str, dict[Follower, None]] = {}
        self._field = Turns(pace, *_FIELDS_PACE)
        self._node = node
        self._ready = asyncio.Event()
        self._reading = self._read_again = False
        self._heard_at = node.clock.elapsed()

    async def read_after(self, position: Position, from_log: bool = False) -> list[News]:
        """A page of what follows. Every later commit will be pushed, unless the page is full."""
        if not self._ready.is_set():
            try:
                await asyncio.wait_for(self._ready.wait(), _READY_SECONDS)
            except TimeoutError:
                raise FeedUnavailable from None
        if not from_log and (page := self._remembered_after(position)) is not None:
            return page
        async with self._reading_log:  # so that a crowd that arrives together reads it once
            if not from_log and (page := self._remembered_after(position)) is not None:
                return page
            page = list(map(News, await read_after(self._node.store, self.journal, position)))
            for news in page:
                self._remember(news)
            return page

    def subscribed(self) -> None:
        self.refresh()
        self.conversation.refresh()

    def heard(self, commit: Commit) -> None:
        if commit == CHATTED:
            self.conversation.refresh()
        elif commit.previous == self.position and self._ready.is_set():
            self._spread(News(commit))
        else:
            self.refresh()

    def check_if_silent(self, now: float) -> None:
        if now - self._heard_at >= SILENCE_SECONDS and self._ready.is_set():
            self._heard_at = now
            self.refresh()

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
                except JournalDamaged:  # its followers read the log themselves, and are refused
                    self._recent.clear()
                    self._ready.set()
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
            commits = await read_after(self._node.store, self.journal, self.position)
        except HistoryLost:
            await self._start_from_head()
            return
        self._read_again |= len(commits) == PAGE
        for commit in commits:
            if commit.previous == self.position:
                self._spread(News(commit))

    async def _start_from_head(self) -> None:
        store, journal = self._node.store, self.journal
        (head, *_), last = await asyncio.gather(store.head(journal), store.last_commit(journal))
        for follower in self._all_followers():
            follower.fall_behind()
        self._recent.clear()
        self.latest = News(last) if last and last.position >= head else None
        self.position = self.latest.position if self.latest else head
        self._read_again |= self._ready.is_set()  # what was heard meanwhile may have been dropped
        self._ready.set()

    def _spread(self, news: News) -> None:
        if self.latest and not news.progress:  # a commit that only deals leaves the figures out
            news.progress = self.latest.progress
        lateness = self._node.replicas.lateness
        lateness.note("news", seconds := (self._node.clock.steady() - news.at) / 1000)
        if news.notices:  # any of which may be a prompt
            lateness.note_delay(seconds)
        for key in "", *news.notices:
            for follower in self.followers.get(key, ()):
                follower.push(news)
                follower.wake()
        if news.everyone or news.last:
            for key, followers in self.followers.items():
                if key and key not in news.notices:
                    for follower in followers:
                        follower.push(news)
                        self._field.add(follower.wake)
        self.position, self.latest, self._heard_at = news.position, news, self._node.clock.elapsed()
        self._remember(news)

    def _remember(self, news: News) -> None:
        self._recent[news.previous] = news
        if len(self._recent) > self._most_recent:
            del self._recent[next(iter(self._recent))]

    def _remembered_after(self, position: Position) -> list[News] | None:
        page: list[News] = []
        while position != self.position and len(page) < PAGE:
            if (news := self._recent.get(position)) is None:
                return None
            page.append(news)
            position = news.position
        return page

    def _all_followers(self) -> Iterator[Follower]:
        return (follower for group in self.followers.values() for follower in group)


class Channels:
    def __init__(self, node: Node) -> None:
        self.pace = Pace()
        self.players = Turns(self.pace, *_PLAYERS_PACE, waited=self._players_waited)
        self.spectators = Turns(self.pace, *_SPECTATORS_PACE, waited=self._spectators_waited)
        self.heartbeats = Turns(self.pace, *_HEARTBEATS_PACE)
        self.lookups = Turns(self.pace, *_LOOKUPS_PACE)
        self._node = node
        self._channels: dict[str, Channel] = {}
        node.tasks.repeat(1, self._check_the_silent)

    def follow(self, journal: str, key: str, follower: Follower) -> Channel:
        channel = self._channels.get(journal)
        if channel is None:
            channel = self._channels[journal] = Channel(self._node, journal, self.pace)
            self._node.store.follow(journal, channel)
        channel.followers.setdefault(key, {})[follower] = None
        return channel

    def leave(self, channel: Channel, key: str, follower: Follower) -> None:
        del channel.followers[key][follower]
        if not channel.followers[key]:
            del channel.followers[key]
        if not channel.followers:
            del self._channels[channel.journal]
            self._node.store.unfollow(channel.journal)

    def _players_waited(self, seconds: float) -> None:
        self._node.replicas.lateness.note("players' messages", seconds)
        self._node.replicas.lateness.note_delay(seconds)

    def _spectators_waited(self, seconds: float) -> None:
        if self.pace.is_slow:  # otherwise they are only many
            self._node.replicas.lateness.note("spectators' messages", seconds)

    async def _check_the_silent(self) -> None:
        now = self._node.clock.elapsed()
        for channel in self._channels.values():
            channel.check_if_silent(now)
