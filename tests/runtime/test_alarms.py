import asyncio

from handforhand.engine.alarms import Alarm
from handforhand.runtime.journal.history import shard_of
from handforhand.runtime.redis import keys
from handforhand.runtime.rpc.failures import Unavailable
from tests.e2e.cardroom import eventually
from tests.runtime.tally import add, replica


async def none_left(store, kind, journal):
    async def look():
        return not await store.call("EXISTS", keys.alarm_bodies(shard_of(journal), kind.name))

    return await eventually(look)


async def test_an_alarm_fires_when_it_is_due_unless_replaced_or_cleared(redis_url, kind, journal):
    fired = []

    async def note(alarm):
        fired.append((alarm.message, running.node.clock.now() >= alarm.due))

    async with replica(redis_url, kind, note) as running:
        due = running.node.clock.now() + 300
        await asyncio.gather(
            running.journals.run(journal, add(1, Alarm("a", "old", due), Alarm("b", "gone", due))),
            running.journals.run(journal, add(1, Alarm("a", "new", due), Alarm("b"))),
        )
        await none_left(running.node.redis, kind, journal)
    assert fired == [(b"new", True)]


async def test_another_replica_fires_the_alarms_of_one_that_died(redis_url, kind, journal):
    async def hang(alarm):
        await asyncio.Event().wait()

    async with replica(redis_url, kind, hang) as doomed:
        await doomed.journals.run(journal, add(1, Alarm("a", "hello")))
    fired = asyncio.Queue()
    async with replica(redis_url, kind, fired.put) as survivor:
        assert (await fired.get()).message == b"hello"
        await none_left(survivor.node.redis, kind, journal)


async def test_an_alarm_whose_handler_fails_is_fired_again(redis_url, kind, journal):
    failures = [Unavailable("down"), ZeroDivisionError()]

    async def flaky(alarm):
        if failures:
            raise failures.pop()

    async with replica(redis_url, kind, flaky) as running:
        await running.journals.run(journal, add(1, Alarm("a", "hello")))
        await none_left(running.node.redis, kind, journal)
    assert not failures


async def test_firing_an_old_alarm_does_not_clear_its_replacement(redis_url, kind, journal):
    fired = asyncio.Queue()

    async def replace_meanwhile(alarm):
        if alarm.message == b"old":
            await running.journals.run(journal, add(1, Alarm("a", "new", alarm.due + 10**9)))
        fired.put_nowait(alarm)

    async with replica(redis_url, kind, replace_meanwhile) as running:
        await running.journals.run(journal, add(1, Alarm("a", "old")))
        await fired.get()
        await running.journals.run(journal, add(1))
        bodies = keys.alarm_bodies(shard_of(journal), kind.name)
        assert await running.node.redis.call("HLEN", bodies) == 1


async def test_a_damaged_alarm_holds_up_no_other(redis_url, kind, journal):
    async def hang(alarm):
        await asyncio.Event().wait()

    async with replica(redis_url, kind, hang) as doomed:
        await doomed.journals.run(journal, add(1, Alarm("bad", "x"), Alarm("good", "hello")))
        bodies = keys.alarm_bodies(shard_of(journal), kind.name)
        await doomed.node.redis.call("HSET", bodies, f"{journal} bad", b"\xff")
        (readable,) = await doomed.node.store.alarms_to_claim(kind.name, 2**50)
    fired = asyncio.Queue()
    async with replica(redis_url, kind, fired.put):
        assert await fired.get() == readable.alarm
