"""Running commands on journals.

- A command runs on the copy in memory. Its reply goes out only once the store has its events.
- If the store's head is not the copy's, the copy is dropped and the command is decided again. A
  read or a refusal checks the head too. So any replica may serve any journal, without locks.
- A command that records nothing stores nothing, not even a receipt.
- Commands that queue up for one journal share a round trip.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Final, Generic, TypeAlias, TypeVar

import structlog

from handforhand.engine import labels
from handforhand.engine.refusals import ChipsMiscounted, Missing, Refusal
from handforhand.engine.units import Millis
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.runtime.alarms.firing import Alarms
from handforhand.runtime.journal import labelling, marking, rebuilding, receipts
from handforhand.runtime.journal.allowances import Allowance, allowance
from handforhand.runtime.journal.commits import START, Basis, HistoryLost, Position
from handforhand.runtime.journal.copy import Copy
from handforhand.runtime.journal.kind import Kind, S
from handforhand.runtime.journal.receipts import Once, RequestIdReused
from handforhand.runtime.journal.store import Changes, JournalDamaged, is_lost
from handforhand.runtime.monitoring import metrics
from handforhand.runtime.monitoring.stopwatch import Stage, Stopwatch
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.failures import Unavailable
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
    stopwatch: Stopwatch
    basis: Basis | None
    allowance: Allowance | None


@dataclass(slots=True)
class _Draft(Changes):
    """What has been decided, and not yet stored."""

    events: list[Any] = field(default_factory=list)


@dataclass(slots=True)
class _Mailbox(Generic[S]):
    journal: str
    jobs: list[_Job] = field(default_factory=list)
    copy: Copy[S] | None = None
    busy: bool = False
    last_used: float = 0


def _unsent(copy: Copy[Any], now: Millis) -> HistoryLost:
    return HistoryLost()


def _enter(stage: Stage | None, jobs: list[_Job]) -> None:
    for job in jobs:
        job.stopwatch.enter(stage)


class Journals(Generic[S]):
    def __init__(self, kind: Kind[S, Any], node: Node, alarms: Alarms) -> None:
        self.kind, self.alarms = kind, alarms
        self._node = node
        self._store, self._clock, self._tasks = node.store, node.clock, node.tasks
        self.on_damage: Callable[[JournalDamaged], None] = lambda damage: None
        self._mailboxes: dict[str, _Mailbox[S]] = {}
        node.tasks.repeat(_IDLE_SECONDS / 4, self._forget_the_idle)

    def run(
        self, journal: str, command: Command[S, R], once: Once | None = None, creates: bool = False
    ) -> asyncio.Future[R]:
        """The command may be run more than once, so it must touch nothing but the state.

        Whatever it has recorded is stored, even if it then raises a refusal.
        """
        return self._post(journal, lambda copy, now: command(copy.state, now), once, creates)

    async def id_for(
        self, once: Once | None, form: Callable[[str | None], str], external_id: str = ""
    ) -> str:
        """For the journal that this request is to create."""
        if external_id:
            return await labelling.id_for(self._node, external_id, form)
        return await marking.id_for(self._node, once.digest if once else None, form)

    async def create(
        self, journal: str, command: Command[S, R], once: Once | None, request: Any = None
    ) -> R:
        """Begin a journal. Its id derives from the request's, so that can begin only one.

        A `request` gives it its `external_id` and its `metadata`.
        """
        external_id = request.external_id if request else ""
        metadata = labels.merged((), request.metadata if request else {})

        def taken(how: str) -> Refusal:
            if external_id:
                return labelling.ExternalIdTaken(external_id, journal)
            return RequestIdReused(f"to create {journal}, {how}: give a new one")

        def begin(copy: Copy[S], now: Millis) -> R:
            if copy.position != START:
                raise taken("over 24 hours ago")
            reply = command(copy.state, now)
            if external_id or metadata:
                copy.state.record(labels.Labelled(metadata, external_id=external_id))
            marking.mark_new(self._node, self.kind, copy.state)
            return reply

        try:
            return await self._post(journal, begin, once, creates=True)
        except Missing:
            raise taken("since deleted") from None

    def run_upon(self, basis: Basis, journal: str, command: Command[S, R]) -> asyncio.Future[R]:
        """For another journal's message. Raises HistoryLost if a failover has since unsent it."""
        return self._post(journal, lambda copy, now: command(copy.state, now), basis=basis)

    def read(self, journal: str, look: Command[S, R]) -> asyncio.Future[tuple[R, Position]]:
        """What `look` saw, and the position at which it saw it."""
        return self._post(journal, lambda copy, now: (look(copy.state, now), copy.position))

    def answer(
        self, journal: str, request: Any, caller: Caller, command: Command[S, R]
    ) -> Awaitable[R]:
        """Run a client's command: once for its request id, or as a preview."""
        if getattr(request, "metadata", None):
            labelling.require_staff(caller.role)
            command = labelling.labelling_purchase(self.kind, request, command)
        if getattr(request, "validate_only", False):
            return self._preview(journal, command)
        return self._post(
            journal,
            lambda copy, now: command(copy.state, now),
            receipts.once(request, caller),
            allowance=allowance(request, caller),
        )

    async def fallback(self, journal: str) -> S | None:
        """None if there is none, or if that is damaged too."""
        with suppress(JournalDamaged):
            if copy := await Copy.fallback(self._store, journal, self.kind):
                return copy.state
        return None

    async def salvage(self, journal: str, suits: Callable[[S], bool]) -> bool:
        """Put a damaged journal back to its fallback state, if it has one that suits."""
        for attempt in range(_MOST_ATTEMPTS):
            copy = await Copy.fallback(self._store, journal, self.kind)
            if attempt:  # another commit came first, and may have been a rival's salvage
                with suppress(JournalDamaged, HistoryLost):
                    await self._load(journal)
                    return True
            if copy is None or not suits(copy.state):
                return False
            changes = copy.with_snapshot(Changes(self.kind.name))
            if await self._store.commit(journal, copy.position, changes):
                logger.warning("journal salvaged", **ids.for_logs(journal))
                return True
        raise Contended(journal)

    async def preview_salvaged(self, journal: str, command: Command[S, R]) -> R | None:
        """What the command would give after `salvage`, if that can be done. Nothing is stored."""
        state = await self.fallback(journal)
        return None if state is None else command(state, self._clock.now())

    async def compact(self, journal: str) -> None:
        """Keep only a snapshot, and the last commits, which tell a stream that it has ended."""
        head, changes = await self._post(
            journal, lambda copy, _: (copy.position, copy.with_snapshot(Changes(self.kind.name), 1))
        )
        if not await self._store.commit(journal, head, changes):
            raise Contended(journal)

    async def _preview(self, journal: str, command: Command[S, R]) -> R:
        """On a copy of its own, for which no other command waits."""
        for _ in range(_MOST_ATTEMPTS):
            with suppress(HistoryLost):
                copy = await self._load(journal)
                if copy.position == START:
                    raise self.kind.missing(journal)
                now = self._clock.now()
                marking.mark_restored(self._node, self.kind, copy.state, now)
                copy.state.take_news()
                return await copy.aside(partial(command, copy.state, now))
        raise Contended(journal)

    def _post(
        self,
        journal: str,
        command: Callable[[Copy[S], Millis], R],
        once: Once | None = None,
        creates: bool = False,
        basis: Basis | None = None,
        allowance: Allowance | None = None,
    ) -> asyncio.Future[R]:
        mailbox = self._mailboxes.get(journal)
        if mailbox is None:
            mailbox = self._mailboxes[journal] = _Mailbox(journal)
        reply = asyncio.get_running_loop().create_future()
        stopwatch = Stopwatch(self._clock.elapsed)
        mailbox.jobs.append(_Job(command, once, creates, reply, stopwatch, basis, allowance))
        if not mailbox.busy:
            mailbox.busy = True
            self._tasks.spawn(self._work_through(mailbox))
        return reply

    async def _work_through(self, mailbox: _Mailbox[S]) -> None:
        while jobs := mailbox.jobs[:_MOST_IN_A_BATCH]:
            del mailbox.jobs[: len(jobs)]
            try:
                outcomes = await self._despite_damage(mailbox, jobs)
            except Exception as error:
                mailbox.copy = None
                outcomes = [error] * len(jobs)
            _enter(None, jobs)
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
        mailbox.busy, mailbox.last_used = False, self._clock.elapsed()
        if mailbox.copy is None or mailbox.copy.position == START:
            del self._mailboxes[mailbox.journal]

    async def _despite_damage(self, mailbox: _Mailbox[S], jobs: list[_Job]) -> list[Any]:
        """A warm copy may meet damage that loading the journal mends."""
        was_warm = mailbox.copy is not None
        try:
            return await self._see_through(mailbox, jobs)
        except JournalDamaged:
            if not (was_warm and self.kind.is_rebuilt):
                raise
        mailbox.copy = None
        return await self._see_through(mailbox, jobs)

    async def _see_through(self, mailbox: _Mailbox[S], jobs: list[_Job]) -> list[Any]:
        for _ in range(_MOST_ATTEMPTS):
            try:
                copy = mailbox.copy = mailbox.copy or await self._load(mailbox.journal)
            except HistoryLost:  # another replica took a snapshot meanwhile
                continue
            digests = [job.once.digest for job in jobs if job.once]
            digests += [job.allowance.digest for job in jobs if job.allowance]
            stored = await self._store.receipts(copy.journal, digests) if digests else {}
            head, draft = copy.position, _Draft(self.kind.name)
            try:
                outcomes = [self._decide(copy, job, stored, draft) for job in jobs]
            except Exception:
                if len(jobs) == 1:
                    raise
                mailbox.copy = None
                _enter("journal", jobs)
                return [await self._alone(mailbox, job) for job in jobs]
            _enter("commit", jobs)
            if await self._store_draft(copy, head, draft):
                return outcomes
            _enter("journal", jobs)
            metrics.COMMIT_CONFLICTS.inc()
            logger.debug("commit conflict", journal=mailbox.journal)
            mailbox.copy = None if draft.commits else await self._caught_up(copy)
            for job in jobs:
                if job.basis and job.basis in draft.rests_on:
                    job.command = _unsent if await is_lost(self._store, job.basis) else job.command
        raise Contended(mailbox.journal)

    async def _alone(self, mailbox: _Mailbox[S], job: _Job) -> Any:
        """A command that breaks must not take those queued beside it down too."""
        try:
            return (await self._see_through(mailbox, [job]))[0]
        except Exception as error:
            mailbox.copy = None
            return error

    def _decide(self, copy: Copy[S], job: _Job, stored: dict[str, bytes], draft: _Draft) -> Any:
        job.stopwatch.enter("engine")
        now = self._clock.now()
        if self._node.lineage.mark and copy.position != START:
            marking.mark_restored(self._node, self.kind, copy.state, now)
            draft.events += copy.add_news(draft, self.alarms, now, now + self._clock.set_back)
        try:
            if job.once and job.once.digest in stored:
                return job.once.first_reply(stored[job.once.digest])
            if copy.position == START and not job.creates:
                return self.kind.missing(copy.journal)
            to_keep = self._charge(copy.state, job.allowance, stored) if job.allowance else {}
            outcome = job.command(copy, now)
        except Refusal as refusal:
            outcome = refusal
        events = copy.add_news(draft, self.alarms, now, now + self._clock.set_back)
        draft.events += events
        if events and not isinstance(outcome, Refusal):
            if job.once:
                to_keep[job.once.digest] = job.once.receipt(outcome)
            stored |= to_keep
            draft.receipts |= to_keep
            if job.basis and job.basis not in draft.rests_on:
                draft.rests_on.append(job.basis)
        return outcome

    def _charge(self, state: S, player: Allowance, stored: dict[str, bytes]) -> dict[str, bytes]:
        hands, tables = self.kind.keeper(state).hands, self.kind.tables(state)
        was = stored.get(player.digest, b"")
        return {player.digest: player.charged(was, self._clock.steady(), hands, tables)}

    async def _store_draft(self, copy: Copy[S], head: Position, draft: _Draft) -> bool:
        # With replicas to wait for, even a read is a write: what it saw may not have reached them.
        must_write = self._store.waits_for_replicas and head != START
        if not (draft.commits or draft.receipts or must_write):
            return (await self._store.head(copy.journal)).position == head
        began = self._clock.elapsed()
        if copy.snapshot_is_due:
            await copy.aside(partial(copy.with_snapshot, draft))
        if not await self._store.commit(copy.journal, head, draft):
            return False
        metrics.COMMIT_SECONDS.observe(self._clock.elapsed() - began)
        for alarm, _ in draft.alarms.values():
            self.alarms.committed(alarm)
        self.kind.report(copy.journal, copy.state, draft.events)
        return True

    async def _load(self, journal: str) -> Copy[S]:
        return await rebuilding.load_and_mend(self._store, journal, self.kind)

    async def _caught_up(self, copy: Copy[S]) -> Copy[S] | None:
        try:
            await copy.catch_up(self._store)
        except HistoryLost:
            return None
        return copy

    async def _forget_the_idle(self) -> None:
        long_ago = self._clock.elapsed() - _IDLE_SECONDS
        for journal, mailbox in list(self._mailboxes.items()):
            if not mailbox.busy and mailbox.last_used < long_ago:
                del self._mailboxes[journal]
