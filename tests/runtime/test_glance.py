"""What is asked of every shard at once costs one command, and no damaged key stops it."""

import uuid

import pytest

from handforhand.runtime.journal.history import SHARDS, shard_of
from handforhand.runtime.journal.store import SetAlarm
from handforhand.runtime.process.tasks import Tasks
from handforhand.runtime.redis import alarms, keys
from handforhand.runtime.redis.client import Redis
from handforhand.runtime.redis.live import RedisLiveStore
from handforhand.store.v1.journal_pb2 import Alarm


class Counting(Redis):
    commands = 0

    def _post(self, *call):
        self.commands += 1
        return super()._post(*call)


@pytest.fixture
async def redis(redis_url):
    opened = Counting(redis_url, tasks := Tasks())
    await opened.open()
    yield opened
    await tasks.close()
    await opened.close()


async def test_with_nothing_to_do_a_sweep_a_list_or_a_look_at_the_feed_is_one_command(redis):
    store = RedisLiveStore(redis, Tasks())
    for look in (
        lambda: store.claim_alarms("idle", 1, 2),
        lambda: store.lines("empty", "", 10),
        lambda: store.count_listed("empty"),
        store.feed_lengths,
    ):
        await look()  # which loads the script
        before = redis.commands
        await look()
        assert redis.commands == before + 1


async def test_a_damaged_shard_holds_up_no_alarm_of_another(redis):
    store, kind = RedisLiveStore(redis, Tasks()), uuid.uuid4().hex
    alarm = Alarm(journal="journal", name="wake", message=b"ring")
    shard = shard_of(alarm.journal)
    for command in alarms.writes(kind, shard, SetAlarm(alarm, 100)):
        await redis.call(*command)
    await redis.call("SET", keys.alarm_times((shard + 1) % SHARDS, kind), "not a sorted set")
    for now in 100, 200:
        assert await store.claim_alarms(kind, now, now + 100) == [alarm]
