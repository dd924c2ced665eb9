"""The order in which a player is erased."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

import structlog

from handforhand.engine import profile
from handforhand.engine.profile import Erasure
from handforhand.engine.refusals import Missing
from handforhand.engine.units import PlayerId
from handforhand.history.erasing.finding import player_of
from handforhand.history.erasing.forms import Forms
from handforhand.history.erasing.in_database import InDatabase
from handforhand.history.erasing.in_redis import InRedis
from handforhand.history.queries import Sql
from handforhand.kinds import KINDS, profiles
from handforhand.kinds.profiles import PROFILES
from handforhand.records.erasing import Eraser
from handforhand.runtime.journal import directories
from handforhand.runtime.journal.copy import Copy, sealed
from handforhand.runtime.journal.history import Records
from handforhand.runtime.journal.store import Changes
from handforhand.runtime.process import guest_lists
from handforhand.runtime.process.node import Node

log = structlog.get_logger()


async def carry_out(node: Node, id: str, player: PlayerId, erasure: Erasure) -> None:
    """That of a profile, which may not know whose it is."""
    await node.database.require_if_in_use()
    if player := player or await player_of(node, id):
        await erase(node, Eraser(player, erasure))
    else:  # the store is from before they came, so only the profile has any trace of it
        await _erase_the_profile(node, InRedis(node, Forms(Eraser(id, erasure))), id)


async def erase(node: Node, eraser: Eraser) -> None:
    """Raises `PlayerInEvent`, before it has changed anything, while an event must be waited for."""
    redis = InRedis(node, Forms(eraser))
    await node.database.require_if_in_use()
    await _for_each_event(node.live, redis.require_ready)
    await guest_lists.forget(node.registry, eraser.player)
    await node.registry.forget_browsers(guest_lists.digest(eraser.player))
    await _for_each_event(node.live, redis.erase_from)
    await redis.feed()
    if await node.database.is_in_use():
        await _erase_from_history(node, redis)
    await _erase_the_profile(node, redis, profiles.id_of(eraser.player))


async def _erase_from_history(node: Node, redis: InRedis) -> None:
    database = InDatabase(node.database, redis.forms)

    async def erase_from(event: str) -> None:
        had_them = await database.records(event)
        journals = await database.journals_that_name_them(event)
        if had_them or journals:
            await redis.begin_again(event)
        for journal in journals:
            await database.begin_again(journal)

    await node.database.run(Sql.stop_the_writer)
    await _for_each_event(node.history, erase_from)
    await database.feed()
    await database.shrink()


async def _erase_the_profile(node: Node, redis: InRedis, id: str) -> None:
    while (copy := await Copy.load(node.store, id, PROFILES)).state.erasure:
        await redis.receipts(id)
        copy.state = profile.erased(copy.state, node.clock.now())
        changes = Changes(PROFILES.name, fallback=sealed(PROFILES.encode_state(copy.state)))
        if await redis.commit_as_new(copy, changes):
            log.info("player erased", event_id=id)


async def _for_each_event(records: Records, step: Callable[[str], Awaitable[None]]) -> None:
    for kind in (kind for kind in KINDS if kind.stored_as and kind is not PROFILES):
        for line in await records.lines(kind.directory, "", directories.ALL):
            with suppress(Missing):  # it has just been deleted
                await step(directories.split(line)[1])
