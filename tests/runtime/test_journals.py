"""The journal, on a real server, with two replicas that know nothing of each other."""

import asyncio
import math
import threading
import uuid

import pytest
from redis import Redis

from handforhand.engine.alarms import Alarm
from handforhand.engine.refusals import Missing, NotNow
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.runtime.journal import commits
from handforhand.runtime.journal.commits import FORMAT
from handforhand.runtime.journal.copy import NewerFormat
from handforhand.runtime.journal.receipts import RequestIdReused
from handforhand.runtime.journal.store import JournalDamaged, read_after
from handforhand.runtime.redis.keys import JournalKeys, alarm_bodies
from handforhand.runtime.redis.pipeline import StoreUnavailable
from handforhand.v1.director_service_pb2 import PauseTournamentRequest
from handforhand.v1.table_service_pb2 import LeaveTableRequest, LeaveTableResponse
from tests.runtime.tally import add, total


async def test_a_journal_that_was_never_created_is_missing(one):
    with pytest.raises(Missing):
        await one.journals.run("never", add(1))


async def test_two_replicas_take_turns_and_lose_no_command(one, other, journal):
    totals = []
    for _ in range(20):
        both = (each.journals.run(journal, add(1)) for each in (one, other) for _ in range(3))
        totals += await asyncio.gather(*both)
    assert sorted(totals) == list(range(2, 122))


async def test_a_stale_copy_neither_reads_nor_refuses(one, other, journal):
    assert await one.journals.run(journal, total) == 1
    await other.journals.run(journal, add(10))
    assert await one.journals.run(journal, total) == 11
    await other.journals.run(journal, add(10))
    assert await one.journals.run(journal, add(-21)) == 0
    with pytest.raises(NotNow):
        await other.journals.run(journal, add(-1))


async def test_a_request_that_reaches_both_replicas_takes_effect_once(one, other, journal):
    def command(tally, now):
        return LeaveTableResponse(cashed_out=add(5)(tally, now))

    request, caller = LeaveTableRequest(request_id="r"), Caller(subject="ann")
    asked = (each.journals.answer(journal, request, caller, command) for each in (one, other, one))
    assert [reply.cashed_out for reply in await asyncio.gather(*asked)] == [6, 6, 6]
    assert await one.journals.run(journal, total) == 6


async def test_a_command_that_breaks_stores_nothing_and_spares_its_neighbours(one, journal):
    def broken(tally, now):
        tally.record(1000)
        raise ZeroDivisionError

    commands = (one.journals.run(journal, command) for command in (add(1), broken, add(1)))
    first, failed, last = await asyncio.gather(*commands, return_exceptions=True)
    assert (first, type(failed), last) == (2, ZeroDivisionError, 3)


async def test_the_log_is_trimmed_behind_a_snapshot_and_the_state_still_loads(one, other, journal):
    assert await other.journals.run(journal, total) == 1
    for _ in range(100):
        await one.journals.run(journal, add(1))
    assert await one.node.redis.call("XLEN", JournalKeys(journal).log) < 50
    assert await other.journals.run(journal, total) == 101
    with pytest.raises(commits.HistoryLost):
        await read_after(one.node.store, journal, commits.START)


async def test_a_large_state_is_stored_loaded_and_previewed_in_a_thread(
    one, other, journal, monkeypatch
):
    monkeypatch.setattr("handforhand.runtime.journal.copy._LARGE_SNAPSHOT", 0)
    for _ in range(100):
        await one.journals.run(journal, add(1))

    def preview(tally, now):
        return add(5)(tally, now), threading.current_thread() is threading.main_thread()

    asked = PauseTournamentRequest(validate_only=True)
    assert await one.journals.answer(journal, asked, Caller(), preview) == (106, False)
    assert await one.journals.run(journal, total) == await other.journals.run(journal, total) == 101
    with pytest.raises(Missing):
        await one.journals.answer("nowhere", asked, Caller(), preview)


async def test_a_copy_that_is_ahead_of_a_rolled_back_server_is_dropped(
    one, other, journal, redis_url
):
    keys = JournalKeys(journal)
    with Redis.from_url(redis_url) as redis:
        saved = {key: redis.dump(key) for key in (keys.head, keys.log)}
        await one.journals.run(journal, add(100))
        for key, dump in saved.items():
            redis.restore(key, 0, dump, replace=True)
    await other.journals.run(journal, add(10))  # its commit has the same number as the lost one
    assert await one.journals.run(journal, add(1)) == 12


async def test_a_failed_commit_leaves_no_trace_in_memory(one, journal):
    assert await one.journals.run(journal, total) == 1
    connection = await one.node.redis.call("CLIENT", "ID")

    def add_and_cut_the_line(tally, now):
        add(100)(tally, now)
        one.node.redis.call("CLIENT", "KILL", "ID", connection, "SKIPME", "no").cancel()

    with pytest.raises(StoreUnavailable):
        await one.journals.run(journal, add_and_cut_the_line)
    assert await one.journals.run(journal, total) == 1


async def test_a_flushed_script_is_loaded_again(one, journal):
    await one.node.redis.call("SCRIPT", "FLUSH")
    assert await one.journals.run(journal, add(1)) == 2


async def test_a_newer_format_is_refused(one, journal):
    await one.node.redis.call("HSET", JournalKeys(journal).head, "format", FORMAT + 1)
    with pytest.raises(NewerFormat, match="upgrade"):
        await one.journals.run(journal, total)


@pytest.mark.parametrize("commits_since", [0, 1])
async def test_a_warm_copy_does_not_write_over_a_newer_format(one, other, journal, commits_since):
    head = JournalKeys(journal).head
    assert await one.journals.run(journal, total) == 1
    for _ in range(commits_since):
        await other.journals.run(journal, add(1))
    await one.node.redis.call("HSET", head, "format", FORMAT + 1)
    before = await one.node.redis.call("HGETALL", head)
    with pytest.raises(NewerFormat):
        await one.journals.run(journal, add(1))
    assert await one.node.redis.call("HGETALL", head) == before


async def test_nor_does_it_read_on_into_one(one, other, journal):
    assert await one.journals.run(journal, total) == 1
    await other.journals.run(journal, add(1))
    await one.node.redis.call("HSET", JournalKeys(journal).head, "format", FORMAT + 1)
    with pytest.raises(NewerFormat):
        await one.journals.run(journal, total)


async def test_after_any_write_the_head_is_none_that_a_process_of_format_1_could_expect(
    one, journal
):
    head, position = JournalKeys(journal).head, (await one.node.store.head(journal)).position
    await one.node.redis.call("HSET", head, "position", str(position), "format", 1)
    await one.journals.compact(journal)
    stored, format = await one.node.redis.call("HMGET", head, "position", "format")
    assert ((await one.node.store.head(journal)).position, int(format)) == (position, FORMAT)
    with pytest.raises(ValueError, match="not a position"):
        commits.Position.parse(stored)


async def test_a_journal_is_created_once_however_late_the_request_comes_again(one, journal):
    with pytest.raises(RequestIdReused, match=journal):
        await one.journals.create(journal, add(1), None)
    assert await one.journals.run(journal, total) == 1


@pytest.mark.parametrize("key", ["head", "log", "snapshot"])
async def test_a_key_of_the_wrong_type_stops_its_journal_and_is_no_outage(one, journal, key):
    await one.node.redis.call("SET", getattr(JournalKeys(journal), key), "scribble")
    with pytest.raises(JournalDamaged, match="WRONGTYPE"):
        await one.journals.run(journal, add(1))
    assert one.node.registry.failed_at == -math.inf
    assert await one.journals.run(uuid.uuid4().hex, add(1), creates=True) == 1


async def test_a_commit_that_meets_a_key_of_the_wrong_type_writes_nothing(one, kind, journal):
    bodies = alarm_bodies(JournalKeys(journal).shard, kind.name)
    await one.node.redis.call("SET", bodies, "scribble")
    with pytest.raises(JournalDamaged):
        await one.journals.run(journal, add(100, Alarm("a", "hello", 2**50)))
    await one.node.redis.call("DEL", bodies)
    assert await one.journals.run(journal, add(1)) == 2
