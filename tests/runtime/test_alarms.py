import asyncio

from handforhand.engine.alarms import Alarm
from handforhand.runtime import keys
from handforhand.runtime.failures import Unavailable
from tests.e2e.cardroom import eventually
from tests.runtime.tally import add, replica


async def none_left(store, game, journal):
    async def look():
        return not await store.call("EXISTS", keys.alarm_bodies(keys.shard_of(journal), game.name))

    return await eventually(look)


async def test_an_alarm_fires_when_it_is_due_unless_replaced_or_cleared(redis_url, game, journal):
    fired = []

    async def note(alarm):
        fired.append((alarm.message, running.store.now() >= alarm.due))

    async with replica(redis_url, game, note) as running:
        due = running.store.now() + 300
        await asyncio.gather(
            running.journals.run(journal, add(1, Alarm("a", "old", due), Alarm("b", "gone", due))),
            running.journals.run(journal, add(1, Alarm("a", "new", due), Alarm("b"))),
        )
        await none_left(running.store, game, journal)
    assert fired == [(b"new", True)]


async def test_another_replica_fires_the_alarms_of_one_that_died(redis_url, game, journal):
    async def hang(alarm):
        await asyncio.Event().wait()

    async with replica(redis_url, game, hang) as doomed:
        await doomed.journals.run(journal, add(1, Alarm("a", "hello")))
    fired = asyncio.Queue()
    async with replica(redis_url, game, fired.put) as survivor:
        assert (await fired.get()).message == b"hello"
        await none_left(survivor.store, game, journal)


async def test_an_alarm_whose_handler_fails_is_fired_again(redis_url, game, journal):
    failures = [Unavailable("down"), ZeroDivisionError()]

    async def flaky(alarm):
        if failures:
            raise failures.pop()

    async with replica(redis_url, game, flaky) as running:
        await running.journals.run(journal, add(1, Alarm("a", "hello")))
        await none_left(running.store, game, journal)
    assert not failures


async def test_firing_an_old_alarm_does_not_clear_its_replacement(redis_url, game, journal):
    fired = asyncio.Queue()

    async def replace_meanwhile(alarm):
        if alarm.message == b"old":
            await running.journals.run(journal, add(1, Alarm("a", "new", alarm.due + 10**9)))
        fired.put_nowait(alarm)

    async with replica(redis_url, game, replace_meanwhile) as running:
        await running.journals.run(journal, add(1, Alarm("a", "old")))
        await fired.get()
        await running.journals.run(journal, add(1))
        bodies = keys.alarm_bodies(keys.shard_of(journal), game.name)
        assert await running.store.call("HLEN", bodies) == 1
