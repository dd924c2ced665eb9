"""Events that have ended move to history through a second weather, and keep all that they had."""

import asyncio

import sqlalchemy as sa

from handforhand.history import backlog
from handforhand.kinds import KINDS
from handforhand.runtime.journal import feed
from handforhand.v1 import table_service_pb2 as tables
from tests.faults.simulation import integrity, promises
from tests.faults.simulation.promises import Record, require

_WEATHER_SECONDS = 8
_SECONDS_FOR_TABLES = 600  # the move waits for a table whose closing one node has lost
_SECONDS_TO_MOVE = 60  # a writer that died keeps its turn for 20
_OF_A_REMEDY = {"result_amended", "result", "ledger_line"}


async def see_them_moved(world, weather, records, is_stormy, is_consistent):
    told = await _at_a_worker(world, _feed)
    looks = [[] for _ in records]
    if is_stormy:
        _, *looks = await asyncio.gather(
            weather.storm(_WEATHER_SECONDS), *map(_audit_meanwhile, records)
        )
    for _ in range(_SECONDS_TO_MOVE + (0 if is_consistent else _SECONDS_FOR_TABLES)):
        await asyncio.sleep(1)
        if not await _at_a_worker(world, lambda node: backlog.size(node.live, KINDS)):
            break
    else:
        require(False, "history: an event has not been moved")
    feed_now = await _at_a_worker(world, _feed)
    require(all(feed_now.get(id) == told[id] for id in told), "history: the feed has changed")
    added = {item.WhichOneof("kind") for id, item in feed_now.items() if id not in told}
    require(added <= _OF_A_REMEDY, "history: the feed has gained", *sorted(added))
    for before, looked in zip(records, looks, strict=True):
        after = await Record().read(before.event)
        _views_add_up(world, after, is_consistent)
        old, new = after.lines[: len(before.lines)], after.lines[len(before.lines) :]
        are_remedies = all(line.reference.startswith(("amendment", "directive")) for line in new)
        require(old == before.lines and are_remedies, "history: the ledger has changed")
        promises.money_is_in_one_place(after)
        promises.commands_take_effect_once(after)
        # A table whose node alone rolled back may still be playing a lost hand to another ending.
        replayed = {id for id, hand in before.hands.items() if hand.lost and not is_consistent}
        same = after.hands.keys() == before.hands.keys() and all(
            after.hands[id] == before.hands[id] for id in before.hands.keys() - replayed
        )
        require(same, "history: the hands have changed")
        kept = sum(not after.may_be_lost(*times) for times in looked)
        # Each reading of any hand adds one, and an export another, which comes after the list.
        readings = (kept + 1) * bool(before.hands) + before.event.is_whole
        whole = after.reasons.total() >= before.reasons.total() + readings
        require(whole and not before.reasons - after.reasons, "history: a directive is lost")
        if is_consistent:
            promises.audit_is_clean(after)
            promises.streams_are_whole(after)
            integrity.searches_find_what_matches(after.event, after.hands)


async def _audit_meanwhile(record):
    """Each look at all the cards is a commit, which must be moved too. Gives their times.

    So is an amendment, which comes last.
    """
    event, luck, looks = record.event, record.event.luck, []
    until = luck.now() + luck.uniform(0, _WEATHER_SECONDS)
    while (sent_at := luck.now()) < until:
        await event.auditor.call(tables.ListHandsRequest(event_id=event.id, page_size=1))
        looks.append((sent_at, luck.now()))
        await event.inquiries.search(event.watchers[0])
        await asyncio.sleep(luck.random())
    await event.put_right()
    return looks


def _views_add_up(world, record, is_consistent):
    def ask(query):
        text, event = sa.text(f"{query} WHERE event_id = :id"), {"id": record.event.id}
        return world.database.transact(lambda sql: sorted(sql.connection.execute(text, event)))

    lines = sorted((line.id, line.amount) for line in record.lines)
    require(ask("SELECT id, amount FROM ledger_lines") == lines, "history: the ledger's view")
    if is_consistent:
        hands = [id for (id,) in ask("SELECT id FROM hands")]
        require(hands == sorted(record.hands), "history: the view has the hands", *hands)


async def _feed(node):
    reader, items = feed.Reader(node.history), {}
    while True:
        page = await reader.read()
        items |= {item.id: item for item in page.items}
        if page.caught_up:
            return items


async def _at_a_worker(world, work):
    """In calm weather."""
    while not (worker := world.any_of("worker")).serving:  # noqa: ASYNC110
        await asyncio.sleep(0.1)

    async def boxed(node):
        return [await work(node)]

    (answer,) = await world.exchange(worker, "call", "a look", boxed)
    return answer
