"""Running commands on journals.

- A command runs on the copy in memory. Its reply goes out only once Redis has its events.
- If Redis's head is not the copy's, the copy is dropped and the command is decided again. A read
  or a refusal checks the head too. So any replica may serve any journal, without locks.
- Commands that queue up for one journal share a round trip.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Final, Generic, TypeAlias, TypeVar

import structlog

from handforhand.engine.refusals import ChipsMiscounted, Missing, Refusal
from handforhand.engine.units import Millis
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.runtime import metrics
from handforhand.runtime.alarms import Alarms
from handforhand.runtime.failures import Unavailable
from handforhand.runtime.journal import log, receipts
from handforhand.runtime.journal.copy import Copy, Draft, JournalDamaged
from handforhand.runtime.journal.game import Game, S
from handforhand.runtime.journal.log import START, HistoryLost, Position
from handforhand.runtime.journal.receipts import Once, RequestIdReused
from handforhand.runtime.keys import JournalKeys
from handforhand.runtime.store import Store
from handforhand.runtime.tasks import Tasks
from handforhand.views import ids

R = TypeVar("R")
Command: TypeAlias = Callable[[S, Millis], R]

_MOST_IN_A_BATCH: Final = 64
_MOST_ATTEMPTS: Final = 8
_IDLE_SECONDS: Final = 120

logger = structlog.get_logger()


class Contended(Unavailable):
    def __init__(self, journal: str) -> None:
        super().__init__(f"other replicas keep changing {journal}: try again")


@dataclass(slots=True)
class _Job:
    command: Callable[[Copy[Any], Millis], Any]
    once: Once | None
    creates: bool
    reply: asyncio.Future[Any]


@dataclass(slots=True)
class _Mailbox(Generic[S]):
    journal: str
    keys: JournalKeys
    jobs: list[_Job] = field(default_factory=list)
    copy: Copy[S] | None = None
    busy: bool = False
    last_used: float = 0


class Journals(Generic[S]):
    def __init__(self, game: Game[S], store: Store, alarms: Alarms, tasks: Tasks) -> None:
        self._game, self._store, self._alarms, self._tasks = game, store, alarms, tasks
        self.on_damage: Callable[[JournalDamaged], None] = lambda damage: None
        self._mailboxes: dict[str, _Mailbox[S]] = {}
        tasks.repeat(_IDLE_SECONDS / 4, self._forget_the_idle)

    def run(
        self, journal: str, command: Command[S, R], once: Once | None = None, creates: bool = False
    ) -> asyncio.Future[R]:
        """The command may be run more than once, so it must touch nothing but the state.

        Whatever it has recorded is stored, even if it then raises a refusal.
        """
        return self._post(journal, lambda copy, now: command(copy.state, now), once, creates)

    async def create(self, journal: str, command: Command[S, R], once: Once | None) -> R:
        """Begin a journal. Its id derives from the request's, so that can begin only one."""

        def begin(copy: Copy[S], now: Millis) -> R:
            if copy.position != START:
                raise RequestIdReused(f"to create {journal}, over 24 hours ago: give a new one")
            return command(copy.state, now)

        try:
            return await self._post(journal, begin, once, creates=True)
        except Missing:
            raise RequestIdReused(f"to create {journal}, since deleted: give a new one") from None

    def read(self, journal: str, look: Command[S, R]) -> asyncio.Future[tuple[R, Position]]:
        """What `look` saw, and the position at which it saw it."""
        return self._post(journal, lambda copy, now: (look(copy.state, now), copy.position))

    def answer(
        self, journal: str, request: Any, caller: Caller, command: Command[S, R]
    ) -> Awaitable[R]:
        """Run a client's command: once for its request id, or as a preview."""
        if getattr(request, "validate_only", False):
            return self._preview(journal, command)
        return self.run(journal, command, receipts.once(request, caller))

    async def fallback(self, journal: str) -> S | None:
        """None if there is none, or if that is damaged too."""
        with suppress(JournalDamaged):
            if copy := await Copy.fallback(self._store, journal, self._game):
                return copy.state
        return None

    async def salvage(self, journal: str, suits: Callable[[S], bool]) -> bool:
        """Put a damaged journal back to its fallback state, if it has one that suits."""
        for attempt in range(_MOST_ATTEMPTS):
            copy = await Copy.fallback(self._store, journal, self._game)
            if attempt:  # another commit came first, and may have been a rival's salvage
                with suppress(JournalDamaged, HistoryLost):
                    await Copy.load(self._store, journal, JournalKeys(journal), self._game)
                    return True
            if copy is None or not suits(copy.state):
                return False
            if await log.write_if_head_is(self._store, copy.keys, copy.position, copy.snapshot()):
                logger.warning("journal salvaged", **ids.for_logs(journal))
                return True
        raise Contended(journal)

    async def preview_salvaged(self, journal: str, command: Command[S, R]) -> R | None:
        """What the command would give after `salvage`, if that can be done. Nothing is stored."""
        state = await self.fallback(journal)
        return None if state is None else command(state, self._store.now())

    async def compact(self, journal: str) -> None:
        """Keep only a snapshot, and the last commits, which tell a stream that it has ended."""
        head, writes = await self._post(journal, lambda copy, _: (copy.position, copy.snapshot(1)))
        if not await log.write_if_head_is(self._store, JournalKeys(journal), head, writes):
            raise Contended(journal)

    async def head(self, journal: str) -> Position:
        return await log.read_head(self._store, JournalKeys(journal))

    async def shelved(self, journal: str, shelf: str, numbers: Sequence[int]) -> list[Any]:
        """Each record's bytes, or None where there is none."""
        key = JournalKeys(journal).shelf(shelf)
        return list(await self._store.call("HMGET", key, *numbers)) if numbers else []

    async def _preview(self, journal: str, command: Command[S, R]) -> R:
        """On a copy of its own, for which no other command waits."""
        for _ in range(_MOST_ATTEMPTS):
            with suppress(HistoryLost):
                copy = await Copy.load(self._store, journal, JournalKeys(journal), self._game)
                if copy.position == START:
                    raise self._game.missing(journal)
                return await copy.aside(partial(command, copy.state, self._store.now()))
        raise Contended(journal)

    def _post(
        self,
        journal: str,
        command: Callable[[Copy[S], Millis], R],
        once: Once | None = None,
        creates: bool = False,
    ) -> asyncio.Future[R]:
        mailbox = self._mailboxes.get(journal)
        if mailbox is None:
            mailbox = self._mailboxes[journal] = _Mailbox(journal, JournalKeys(journal))
        reply = asyncio.get_running_loop().create_future()
        mailbox.jobs.append(_Job(command, once, creates, reply))
        if not mailbox.busy:
            mailbox.busy = True
            self._tasks.spawn(self._work_through(mailbox))
        return reply

    async def _work_through(self, mailbox: _Mailbox[S]) -> None:
        while jobs := mailbox.jobs[:_MOST_IN_A_BATCH]:
            del mailbox.jobs[: len(jobs)]
            try:
                outcomes = await self._see_through(mailbox, jobs)
            except Exception as error:
                mailbox.copy = None
                outcomes = [error] * len(jobs)
            for job, outcome in zip(jobs, outcomes, strict=True):
                if isinstance(outcome, ChipsMiscounted):
                    outcome = JournalDamaged(mailbox.journal, outcome)
                if isinstance(outcome, JournalDamaged):
                    logger.error(
                        "journal damaged", cause=str(outcome), **ids.for_logs(mailbox.journal)
                    )
                    metrics.DAMAGE.inc()
                    self.on_damage(outcome)
                if job.reply.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    job.reply.set_exception(outcome)
                else:
                    job.reply.set_result(outcome)
        mailbox.busy, mailbox.last_used = False, time.monotonic()
        if mailbox.copy is None or mailbox.copy.position == START:
            del self._mailboxes[mailbox.journal]

    async def _see_through(self, mailbox: _Mailbox[S], jobs: list[_Job]) -> list[Any]:
        for _ in range(_MOST_ATTEMPTS):
            try:
                copy = mailbox.copy = mailbox.copy or await self._load(mailbox)
            except HistoryLost:  # another replica took a snapshot meanwhile
                continue
            stored = await self._receipts(mailbox.keys, jobs)
            head, draft = copy.position, Draft()
            try:
                outcomes = [self._decide(copy, job, stored, draft) for job in jobs]
            except Exception:
                if len(jobs) == 1:
                    raise
                mailbox.copy = None
                return [await self._alone(mailbox, job) for job in jobs]
            if await self._store_draft(copy, head, draft):
                return outcomes
            metrics.COMMIT_CONFLICTS.inc()
            logger.debug("commit conflict", journal=mailbox.journal)
            mailbox.copy = None if draft.commits else await self._caught_up(copy)
        raise Contended(mailbox.journal)

    async def _alone(self, mailbox: _Mailbox[S], job: _Job) -> Any:
        """A command that breaks must not take those queued beside it down too."""
        try:
            return (await self._see_through(mailbox, [job]))[0]
        except Exception as error:
            mailbox.copy = None
            return error

    def _decide(self, copy: Copy[S], job: _Job, stored: dict[str, bytes], draft: Draft) -> Any:
        now = self._store.now()
        try:
            if job.once and job.once.digest in stored:
                return job.once.first_reply(stored[job.once.digest])
            if copy.position == START and not job.creates:
                return self._game.missing(copy.journal)
            outcome = job.command(copy, now)
        except Refusal as refusal:
            outcome = refusal
        copy.add_news(draft, now)
        if job.once and not isinstance(outcome, Refusal):
            receipt = stored[job.once.digest] = job.once.receipt(outcome)
            key = copy.keys.receipt(job.once.digest)
            draft.writes.append(("SET", key, receipt, "EX", receipts.KEPT_SECONDS))
        return outcome

    async def _store_draft(self, copy: Copy[S], head: Position, draft: Draft) -> bool:
        # With replicas to wait for, even a read is a write: what it saw may not have reached them.
        must_write = self._store.wait_for_replicas and head != START
        if not (draft.commits or draft.writes or must_write):
            return await log.read_head(self._store, copy.keys) == head
        began = time.monotonic()
        writes = await copy.writes(draft)
        if not await log.write_if_head_is(self._store, copy.keys, head, writes, copy.position):
            return False
        metrics.COMMIT_SECONDS.observe(time.monotonic() - began)
        for alarm in draft.alarms.values():
            self._alarms.committed(alarm)
        self._game.report(copy.journal, copy.state, draft.events)
        return True

    async def _load(self, mailbox: _Mailbox[S]) -> Copy[S]:
        return await Copy.load(self._store, mailbox.journal, mailbox.keys, self._game)

    async def _caught_up(self, copy: Copy[S]) -> Copy[S] | None:
        try:
            await copy.catch_up(self._store)
        except HistoryLost:
            return None
        return copy

    async def _receipts(self, keys: JournalKeys, jobs: list[_Job]) -> dict[str, bytes]:
        digests = [job.once.digest for job in jobs if job.once]
        found = await self._store.call("MGET", *map(keys.receipt, digests)) if digests else []
        return {digest: receipt for digest, receipt in zip(digests, found, strict=True) if receipt}

    async def _forget_the_idle(self) -> None:
        long_ago = time.monotonic() - _IDLE_SECONDS
        for journal, mailbox in list(self._mailboxes.items()):
            if not mailbox.busy and mailbox.last_used < long_ago:
                del self._mailboxes[journal]
