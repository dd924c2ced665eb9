"""One journal's state in memory, and the changes that would make the store agree with it."""

import asyncio
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Final, Generic, TypeVar

from handforhand.engine.refusals import NotNow
from handforhand.engine.units import HOUR, Millis
from handforhand.runtime.alarms.firing import Alarms
from handforhand.runtime.journal import upkeep
from handforhand.runtime.journal.commits import FORMAT, START, Commit, HistoryLost, Position
from handforhand.runtime.journal.kind import Kind, S
from handforhand.runtime.journal.store import (
    Changes,
    Head,
    JournalDamaged,
    JournalStore,
    Snapshot,
    read_after,
)
from handforhand.store.v1.journal_pb2 import Alarm

COMPACT: Final = "compact"  # the alarm that each commit after a journal's end sets

_LOG_KEPT: Final[Millis] = HOUR  # after the end, for streams that resume late
_LEAST_BYTES_BETWEEN_SNAPSHOTS: Final = 16_000  # a log is trimmed only at a snapshot
_LARGE_SNAPSHOT: Final = 100_000  # bytes: about 2,000 entries

R = TypeVar("R")


class NewerFormat(NotNow):
    def __init__(self, journal: str, found: int) -> None:
        super().__init__(
            f"{journal} is stored in format {found}, and this version reads up to {FORMAT}: upgrade"
        )


class _CommitsMissing(Exception):
    pass


class Copy(Generic[S]):
    def __init__(self, journal: str, kind: Kind[S, Any], state: S) -> None:
        self.journal, self.kind, self.state = journal, kind, state
        self.position = START
        self._snapshot_size = 0
        self._bytes_since_snapshot = 0

    @classmethod
    async def load(cls, store: JournalStore, journal: str, kind: Kind[S, Any]) -> "Copy[S]":
        """Commits are missing only if two readings say so: a failover may come between pages."""
        with suppress(_CommitsMissing):
            return await cls._read(store, journal, kind)
        try:
            return await cls._read(store, journal, kind)
        except _CommitsMissing:
            raise JournalDamaged(journal, "commits are missing") from None

    @classmethod
    async def _read(cls, store: JournalStore, journal: str, kind: Kind[S, Any]) -> "Copy[S]":
        if not kind.has_id(journal):  # or another kind's records would pass for damaged ones
            raise kind.missing(journal)
        # The head is read last, so that it covers the snapshot.
        snapshot, head = await asyncio.gather(store.snapshot(journal), store.head(journal))
        if head.deleted:
            raise kind.missing(journal)
        require_readable(journal, head)
        copy = cls(journal, kind, kind.new())
        if snapshot:
            await copy.begin_at(snapshot)
        if kind.is_rebuilt and not (head.format and head.position != START):
            await _require_absent(store, journal, snapshot)
        try:
            if head.format:
                await copy.catch_up(store)
        except HistoryLost:
            if await store.snapshot(journal) != snapshot or (await store.head(journal)).deleted:
                raise  # another replica has just done that
            raise _CommitsMissing from None
        return copy

    @classmethod
    async def fallback(
        cls, store: JournalStore, journal: str, kind: Kind[S, Any]
    ) -> "Copy[S] | None":
        """The last fallback state, standing at the journal's head."""
        head, stored = await asyncio.gather(store.head(journal), store.fallback(journal))
        if stored is None:
            return None
        with _checked(journal, "its fallback"):
            copy = cls(journal, kind, kind.decode_state(unsealed(stored)))
        copy.position = head.position
        return copy

    async def begin_at(self, snapshot: Snapshot) -> None:
        with _checked(self.journal, "its snapshot"):
            self._snapshot_size = len(snapshot.state)
            self.state = await self.aside(lambda: self.kind.decode_state(unsealed(snapshot.state)))
            self.position = snapshot.position

    async def catch_up(self, store: JournalStore) -> None:
        while commits := await self._next_commits(store):
            self.replay(commits)

    def replay(self, commits: list[Commit]) -> None:
        for commit in commits:
            with _checked(self.journal, f"commit {commit.position.number}"):
                if commit.previous != self.position:
                    raise ValueError("the one before it is missing")
                for event in self.kind.decode_events(unsealed(commit.events)):
                    self.state.record(event)
            self.state.take_news()
            self._pass(commit)

    async def aside(self, work: Callable[[], R]) -> R:
        """Work on the whole state. If that is large, other journals go on meanwhile."""
        return await asyncio.to_thread(work) if self._snapshot_size > _LARGE_SNAPSHOT else work()

    def add_news(self, changes: Changes, alarms: Alarms, now: Millis, steady: Millis) -> list[Any]:
        """Whatever the state has recorded since the last call becomes the next commit."""
        self.kind.before_commit(self.state)
        events = self.state.take_news()
        if not events:
            return events
        after = self.kind.consequences(self.journal, self.state, events, now)
        after.broadcast.time = steady
        commit = Commit(
            self.position,
            self.position.next(),
            sealed(self.kind.encode_events(events)),
            after.broadcast.SerializeToString(),
        )
        self._pass(commit)
        changes.commits.append(commit)
        changes.kept += after.kept
        changes.kept += upkeep.to_keep(self.kind, self.state, events, now, commit.previous == START)
        position = str(commit.position)

        def set_alarm(name: str, due: Millis, message: bytes) -> None:
            alarm = Alarm(
                journal=self.journal, name=name, due=due, position=position, message=message
            )
            changes.alarms[name] = alarms.to_set(alarm)

        for alarm in after.alarms:
            message = self.kind.encode_message(alarm.message) if alarm.message else b""
            set_alarm(alarm.name, alarm.due or now, message)
        if self.kind.has_ended(self.state):
            set_alarm(COMPACT, now + _LOG_KEPT, COMPACT.encode())
            changes.even_if_full = True  # so it can still be ended, exported and deleted
        if after.fallback:
            changes.fallback = sealed(self.kind.encode_state(after.fallback))
        return events

    @property
    def snapshot_is_due(self) -> bool:
        """So that snapshots cost a fixed part of the log's bytes, however large the state is."""
        due_after = max(_LEAST_BYTES_BETWEEN_SNAPSHOTS, 2 * self._snapshot_size)
        return self._bytes_since_snapshot > due_after

    def with_snapshot(self, changes: Changes, commits_kept: int | None = None) -> Changes:
        changes.snapshot = Snapshot(self.position, sealed(self.kind.encode_state(self.state)))
        kept = commits_kept or self.kind.commits_kept
        changes.oldest_commit = max(0, self.position.number - kept)
        if self.kind.is_rebuilt and changes.oldest_commit > 1:  # the log no longer has its start
            changes.fallback = sealed(f"{self.position} ".encode() + changes.snapshot.state)
        self._snapshot_size, self._bytes_since_snapshot = len(changes.snapshot.state), 0
        return changes

    async def _next_commits(self, store: JournalStore) -> list[Commit]:
        """A newer version may have written to the journal since this copy was loaded."""
        commits = await read_after(store, self.journal, self.position)
        require_readable(self.journal, await store.head(self.journal))
        return commits

    def _pass(self, commit: Commit) -> None:
        self.position = commit.position
        self._bytes_since_snapshot += len(commit.events) + len(commit.broadcast)


def spare_from(fallback: bytes | None) -> Snapshot | None:
    """A kind that is rebuilt keeps its snapshot a second time, in place of a fallback."""
    with suppress(ValueError):
        position, state = unsealed(fallback or b"").split(b" ", 1)
        return Snapshot(Position.parse(position), state)
    return None


async def _require_absent(store: JournalStore, journal: str, snapshot: Snapshot | None) -> None:
    """A journal that has lost its head must not pass for one that never was."""
    if snapshot or await store.last_commit(journal):
        head = await store.head(journal)
        if head.deleted or (head.format and head.position != START):
            raise HistoryLost  # it has just been created, mended or deleted
        raise JournalDamaged(journal, "its head is missing")


def require_readable(journal: str, head: Head) -> None:
    if head.format > FORMAT:
        raise NewerFormat(journal, head.format)


def sealed(record: bytes) -> bytes:
    return zlib.crc32(record).to_bytes(4) + record


def unsealed(stored: bytes) -> bytes:
    if stored != sealed(stored[4:]):
        raise ValueError("its checksum is wrong")
    return stored[4:]


@contextmanager
def _checked(journal: str, part: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise JournalDamaged(journal, f"{part}: {error}") from error
