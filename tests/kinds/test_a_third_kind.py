"""A kind that is only declared gets all that the others have, from the real services."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest
from redis import Redis

from handforhand.launcher.stack import LocalStack
from handforhand.runtime.journal import directories
from handforhand.runtime.journal.keeping import Keeping
from handforhand.runtime.process.running import connect
from handforhand.runtime.process.settings import ServiceSettings
from handforhand.v1 import archive_service_pb2 as archive
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import ledger_service_pb2 as ledger
from tests.e2e.cardroom import Cardroom, eventually, operator_token, refused
from tests.kinds.raffle import RAFFLES, DrawSet, sell

ID = "r0123456789abcdef"
ROOT = str(Path(__file__).parents[2])
START = f"import sys; sys.path.append({ROOT!r}); from tests.kinds.raffle import main; main()"
WITH_RAFFLES = [sys.executable, "-c", START]


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    with LocalStack(tmp_path_factory.mktemp("raffles"), command=WITH_RAFFLES) as stack:
        yield stack


@pytest.fixture
async def room(own):
    async with Cardroom(own.address, operator_token(own.secret)) as operator:
        yield operator


@pytest.fixture
async def node(own):
    async with connect(ServiceSettings(own.redis_url, own.redis_url, own.secret)) as connected:
        yield connected


async def commit(own, id, command):
    """By a replica that then goes, so that only the services can fire its alarm."""
    async with connect(ServiceSettings(own.redis_url, own.redis_url, own.secret)) as node:
        await Keeping(node, [RAFFLES]).keep(RAFFLES).run(id, command, creates=True)


async def listed(node):
    lists = RAFFLES.directory, RAFFLES.open_directory
    return [(await directories.page(node.history, each, 10, ""))[0] for each in lists]


async def test_it_is_served_alarmed_exported_audited_and_deleted(own, room, node, tmp_path):
    async def ledger_lines():
        return [(line.player_id, line.amount, line.currency) for line in await room.lines(ID)]

    async def drawn():
        return len(await ledger_lines()) == 3

    await commit(own, ID, lambda raffle, now: sell(raffle, "ann", "bob"))
    assert await ledger_lines() == [("ann", -500, "EUR"), ("bob", -500, "EUR")]
    assert await listed(node) == [[ID], [ID]]
    with refused("NOT_ENDED"):
        await room.archive.DeleteEvent(archive.DeleteEventRequest(event_id=ID))

    await commit(own, ID, lambda raffle, now: raffle.record(DrawSet(now + 500)))
    await eventually(drawn)
    assert (await ledger_lines())[-1] == ("ann", 1000, "EUR")
    assert await listed(node) == [[ID], []]

    auditor = await room.acting_as(auth.ROLE_AUDIT, "al", event_id=ID)
    pages = auditor.pages(auditor.archive.ExportEvent, archive.ExportEventRequest(event_id=ID))
    file = tmp_path / "raffle.hfh"
    file.write_bytes(b"".join([page.data async for page in pages]))
    assert [each.command for each in await room.directives(ID)] == ["read_all_cards"]
    audit = [*WITH_RAFFLES, "audit", "--json", file]
    found = json.loads(await asyncio.to_thread(subprocess.check_output, audit))
    assert (found["event_id"], found["ledger_lines"], found["discrepancies"]) == (ID, 3, [])

    await room.archive.DeleteEvent(archive.DeleteEventRequest(event_id=ID))
    with refused("EVENT_NOT_FOUND"):
        await ledger_lines()
    assert await listed(node) == [[], []]
    with Redis.from_url(own.redis_url) as redis:
        assert len(redis.keys(f"*{ID}*")) == 1  # which says that it was deleted
        assert redis.keys("*raffle*") == []


async def test_a_call_for_another_kind_does_not_take_it_for_a_damaged_one(own, room):
    other = "r" + "f" * 16
    await commit(own, other, lambda raffle, now: sell(raffle, "ann"))
    with refused("TOURNAMENT_NOT_FOUND"):
        await room.ledger.RefusePurchase(
            ledger.RefusePurchaseRequest(event_id=other, purchase_id=1)
        )


async def test_an_id_of_no_declared_kind_is_not_found(room):
    with refused("EVENT_NOT_FOUND"):
        await room.lines("x0123456789abcdef")
    with refused("EVENT_NOT_FOUND"):
        await room.token(auth.ROLE_OBSERVER, event_id="x0123456789abcdef")
