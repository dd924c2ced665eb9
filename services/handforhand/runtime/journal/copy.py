"""One journal's state in memory, and the writes that would make Redis agree with it."""

import asyncio
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Final, Generic, TypeVar

from handforhand.engine.refusals import NotNow
from handforhand.engine.units import Millis
from handforhand.runtime import alarms, directories
from handforhand.runtime.journal import log
from handforhand.runtime.journal.game import CHRONICLE, Game, S
from handforhand.runtime.journal.log import FORMAT, START, Commit, HistoryLost, Position
from handforhand.runtime.keys import JournalKeys
from handforhand.runtime.store import Command, Store
from handforhand.store.v1.journal_pb2 import Alarm

_LEAST_BYTES_BETWEEN_SNAPSHOTS: Final = 16_000  # a log is trimmed only at a snapshot
_LARGE_SNAPSHOT: Final = 100_000  # bytes: about 2,000 entries

R = TypeVar("R")


class NewerFormat(NotNow):
    def __init__(self, journal: str, found: int) -> None:
        super().__init__(
            f"{journal} is stored in format {found}, and this version reads up to {FORMAT}: upgrade"
        )


class JournalDamaged(NotNow):
    def __init__(self, journal: str, cause: object) -> None:
        super().__init__(f"{journal} is stopped, because its record failed a check: {cause}")
        self.journal = journal


@dataclass(slots=True)
class Draft:
    """Commits that have been decided and not yet stored."""

    commits: list[Commit] = field(default_factory=list)
    events: list[Any] = field(default_factory=list)
    alarms: dict[str, Alarm] = field(default_factory=dict)  # one without a message clears
    writes: list[Command] = field(default_factory=list)


class Copy(Generic[S]):
    def __init__(self, journal: str, keys: JournalKeys, game: Game[S], state: S) -> None:
        self.journal, self.keys, self.game, self.state = journal, keys, game, state
        self.position = START
        self._snapshot_size = 0
        self._bytes_since_snapshot = 0

    @classmethod
    async def load(cls, store: Store, journal: str, keys: JournalKeys, game: Game[S]) -> "Copy[S]":
        (position, snapshot), (found, deleted) = await asyncio.gather(
            store.call("HMGET", keys.snapshot, "position", "state"),
            store.call("HMGET", keys.head, "format", "deleted"),  # last, to cover what was read
        )
        if deleted:
            raise game.missing(journal)
        _require_readable(journal, found)
        copy = cls(journal, keys, game, game.new())
        if position:
            with _checked(journal, "its snapshot"):
                copy.position, copy._snapshot_size = Position.parse(position), len(snapshot)
                copy.state = await copy.aside(lambda: game.decode_state(_unsealed(snapshot)))
        try:
            if found:
                await copy.catch_up(store)
        except HistoryLost:
            trimmed = await store.call("HGET", keys.snapshot, "position") != position
            if trimmed or await store.call("HEXISTS", keys.head, "deleted"):
                raise  # another replica has just done that
            raise JournalDamaged(journal, "commits are missing") from None
        return copy

    @classmethod
    async def fallback(cls, store: Store, journal: str, game: Game[S]) -> "Copy[S] | None":
        """The game's last fallback state, standing at the journal's head."""
        keys = JournalKeys(journal)
        head, stored = await asyncio.gather(
            log.read_head(store, keys), store.call("HGET", keys.head, "fallback")
        )
        if stored is None:
            return None
        with _checked(journal, "its fallback"):
            copy = cls(journal, keys, game, game.decode_state(_unsealed(stored)))
        copy.position = head
        return copy

    async def catch_up(self, store: Store) -> None:
        while commits := await self._next_commits(store):
            for commit in commits:
                with _checked(self.journal, f"commit {commit.position.number}"):
                    if commit.previous != self.position:
                        raise ValueError("the one before it is missing")
                    for event in self.game.decode_events(_unsealed(commit.events)):
                        self.state.record(event)
                self.state.take_news()
                self._pass(commit)

    async def aside(self, work: Callable[[], R]) -> R:
        """Work on the whole state. If that is large, other journals go on meanwhile."""
        return await asyncio.to_thread(work) if self._snapshot_size > _LARGE_SNAPSHOT else work()

    def add_news(self, draft: Draft, now: Millis) -> None:
        """Whatever the state has recorded since the last call becomes the next commit."""
        events = self.state.take_news()
        if not events:
            return
        after = self.game.consequences(self.journal, self.state, events, now)
        after.broadcast.time = now
        commit = Commit(
            self.position,
            self.position.next(),
            sealed(self.game.encode_events(events)),
            after.broadcast.SerializeToString(),
        )
        self._pass(commit)
        draft.commits.append(commit)
        draft.events += events
        for alarm in after.alarms:
            draft.alarms[alarm.name] = Alarm(
                journal=self.journal,
                name=alarm.name,
                due=alarm.due or now,
                position=str(commit.position),
                message=self.game.encode_message(alarm.message) if alarm.message else b"",
            )
        draft.writes += [
            ("HSET", self.keys.shelf(s.shelf), s.number, s.record) for s in after.shelved
        ]
        draft.writes += [directories.write(self.journal, listing) for listing in after.listings]
        draft.writes += after.writes
        if after.chapter:
            draft.writes.append(("RPUSH", self.keys.shelf(CHRONICLE), after.chapter))
        if after.fallback:
            fallback = sealed(self.game.encode_state(after.fallback))
            draft.writes.append(("HSET", self.keys.head, "fallback", fallback))

    async def writes(self, draft: Draft) -> Sequence[Command]:
        """The log comes first: if anything is amiss with the journal, that is what fails."""
        keys = self.keys
        writes = [commit.addition(keys) for commit in draft.commits]
        writes += draft.writes
        for alarm in draft.alarms.values():
            writes += alarms.writes(self.game.name, alarm)
        # So that snapshots cost a fixed part of the log's bytes, however large the state is.
        due_after = max(_LEAST_BYTES_BETWEEN_SNAPSHOTS, 2 * self._snapshot_size)
        if self._bytes_since_snapshot > due_after:
            writes += await self.aside(self.snapshot)
        return writes + [commit.announcement(keys) for commit in draft.commits]

    def snapshot(self, commits_kept: int | None = None) -> list[Command]:
        snapshot = sealed(self.game.encode_state(self.state))
        self._snapshot_size, self._bytes_since_snapshot = len(snapshot), 0
        oldest_kept = max(0, self.position.number - (commits_kept or self.game.commits_kept))
        return [
            ("HSET", self.keys.snapshot, "position", str(self.position), "state", snapshot),
            ("XTRIM", self.keys.log, "MINID", oldest_kept),
        ]

    async def _next_commits(self, store: Store) -> list[Commit]:
        """A newer version may have written to the journal since this copy was loaded."""
        commits = await log.read_after(store, self.keys, self.position)
        _require_readable(self.journal, await store.call("HGET", self.keys.head, "format"))
        return commits

    def _pass(self, commit: Commit) -> None:
        self.position = commit.position
        self._bytes_since_snapshot += len(commit.events) + len(commit.broadcast)


def _require_readable(journal: str, format: bytes | None) -> None:
    if format and int(format) > FORMAT:
        raise NewerFormat(journal, int(format))


def sealed(record: bytes) -> bytes:
    return zlib.crc32(record).to_bytes(4) + record


def _unsealed(stored: bytes) -> bytes:
    if stored != sealed(stored[4:]):
        raise ValueError("its checksum is wrong")
    return stored[4:]


@contextmanager
def _checked(journal: str, part: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise JournalDamaged(journal, f"{part}: {error}") from error
