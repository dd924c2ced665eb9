"""The JournalStore over both stores: a read tries the live one, and then history.

A commit goes only to the live store. An event's head stays there for good, so a command that comes
after the move is decided and committed as ever, and what it adds is moved in its turn. The heads
of an event's parts do not stay, and those journals never change again.
"""

import asyncio
from collections.abc import Sequence
from typing import Final

from handforhand.engine.refusals import EventOver
from handforhand.history.database import Database
from handforhand.history.refusals import NotInHistory
from handforhand.runtime.journal.commits import START, Commit, Position
from handforhand.runtime.journal.history import Listing
from handforhand.runtime.journal.live import LiveStore
from handforhand.runtime.journal.store import PAGE, Changes, Head, Moved, Snapshot
from handforhand.views.ids import event_of

_DELETED: Final = Head(START, 0, condemned=False, deleted=True)


class WholeStore:
    def __init__(self, live: LiveStore, database: Database) -> None:
        self._live, self._database = live, database
        self.fallback, self.mend = live.fallback, live.mend
        self.follow, self.unfollow, self.condemn = live.follow, live.unfollow, live.condemn
        self.claim_alarms, self.settle_alarm = live.claim_alarms, live.settle_alarm
        self.alarms_to_claim, self.clear_alarms = live.alarms_to_claim, live.clear_alarms

    @property
    def waits_for_replicas(self) -> bool:
        return self._live.waits_for_replicas

    async def commit(self, journal: str, head: Position, changes: Changes) -> bool:
        if await self._live.commit(journal, head, changes):
            return True
        if journal == event_of(journal):
            return False
        found = await self.head(journal)
        if found.moved is not Moved.ALL or found.position != head:
            return False
        if changes.commits:
            raise EventOver(f"{journal} can no longer change")
        return True

    async def head(self, journal: str) -> Head:
        head = await self._live.head(journal)
        if head.format and not head.condemned:
            return head
        if await how_much_moved(self._live, journal, head) is not Moved.ALL:
            return head
        kept = await self._database.ask(lambda sql: sql.head(journal))
        if kept is None:  # a part that was never begun, or a deletion that is all but done
            return _DELETED
        return head if head.format else kept

    async def snapshot(self, journal: str) -> Snapshot | None:
        snapshot = await self._live.snapshot(journal)
        if snapshot or await how_much_moved(self._live, journal) is not Moved.ALL:
            return snapshot
        marker = await marker_of(self._live, journal)
        snapshot = await self._database.ask(lambda sql: sql.snapshot(journal, marker))
        if snapshot is None and not (await self.head(journal)).deleted:
            raise NotInHistory(journal)
        return snapshot

    async def commits(self, journal: str, first: int) -> list[Commit]:
        page = await self._live.commits(journal, first)
        if page and page[0].position.number <= max(1, first):
            return page
        head = await self.head(journal)
        last = page[0].position.number - 1 if page else head.position.number
        if head.moved is not Moved.ALL or first > last:
            return page
        older = await self._database.ask(lambda sql: sql.commits(journal, first, last))
        if page and 0 < len(older) < PAGE and older[-1].position != page[0].previous:
            return page  # the log has begun again, as after an erasure
        return [*older, *page][:PAGE]

    async def last_commit(self, journal: str) -> Commit | None:
        if last := await self._live.last_commit(journal):
            return last
        head = await self.head(journal)
        page = await self.commits(journal, head.position.number) if head.moved is Moved.ALL else []
        return page[-1] if page else None

    async def receipts(self, journal: str, digests: Sequence[str]) -> dict[str, bytes]:
        found, head = await asyncio.gather(
            self._live.receipts(journal, digests), self._live.head(journal)
        )
        if head.moved is not Moved.ALL or found.keys() >= set(digests):
            return found
        return await self._database.ask(lambda sql: sql.receipts(journal, digests)) | found

    async def delete(
        self, journal: str, collections: Sequence[str], listings: Sequence[Listing] = ()
    ) -> None:
        if journal == event_of(journal) and await self._database.is_in_use():
            await self._database.ask(lambda sql: sql.delete(journal))
        await self._live.delete(journal, collections, listings)


async def marker_of(live: LiveStore, event: str) -> Position:
    """Where it stood when it last moved, if the live store has no snapshot of it since."""
    head = await live.head(event)
    since = await live.commits(event, 1)
    return since[0].previous if since else head.position


async def how_much_moved(live: LiveStore, journal: str, head: Head | None = None) -> Moved:
    """Ask after reading the live store, so that the answer covers what that lacked."""
    head = head or await live.head(journal)
    if head.format or head.deleted or journal == event_of(journal):
        return head.moved
    return (await live.head(event_of(journal))).moved
