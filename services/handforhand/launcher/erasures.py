"""A list of erasures that outlives the store, so that no restore brings a player back.

It is kept in the data directory and beside the scheduled backups, and a restore takes it from
there. Whatever the data directory's list has and the store lacks is erased again.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Final, NamedTuple

from handforhand.engine.units import Millis
from handforhand.launcher.data_dir import write_private
from handforhand.runtime.journal import directories
from handforhand.runtime.process.restoring import connected
from handforhand.runtime.redis.identity import lineage
from handforhand.runtime.redis.live import RedisLiveStore
from handforhand.store.v1.journal_pb2 import Alarm

FILE: Final = Path("erasures.txt")

_LINE: Final = re.compile(r"\b(\w+) (p[0-9a-f]{16}) ([0-9]{1,15}) (True|False)", re.ASCII)


class Erased(NamedTuple):
    store: str  # its first identity, which restores keep. Another's player of that id is another
    profile: str  # a digest of their id
    at: Millis
    keeps_id: bool


def read(directory: Path) -> set[Erased]:
    """A damaged line must not hide the others."""
    found = _LINE.findall(_text_in(directory))
    return {Erased(store, id, int(at), keeps == "True") for store, id, at, keeps in found}


def damaged_lines(directory: Path) -> list[int]:
    lines = enumerate(_text_in(directory).split("\n"), 1)
    return [number for number, line in lines if _LINE.sub("", line).strip("\ufeff \t")]


def _text_in(directory: Path) -> str:
    with suppress(FileNotFoundError):
        return (directory / FILE).read_text("utf-8", errors="replace")
    return ""


def add(directory: Path, erasures: set[Erased]) -> None:
    if not erasures <= (known := read(directory)):
        lines = (" ".join(map(str, each)) + "\n" for each in sorted(known | erasures))
        write_private(directory / FILE, "".join(lines))


async def compare(redis_url: str, known: Collection[Erased]) -> set[Erased]:
    """Begins those that the store has missed, and gives those that it has made."""
    async with connected(redis_url) as (redis, tasks):
        live, store = RedisLiveStore(redis, tasks), (await lineage(redis)).first
        made = set()
        for keeps_id in False, True:
            lines = await live.lines(directories.erased(keeps_id), "", directories.ALL)
            made |= {Erased(store, id, at, keeps_id) for at, id in map(directories.split, lines)}
    latest = {each.profile: each.at for each in sorted(made)}
    if missed := [e for e in known if e.store == store and e.at > latest.get(e.profile, 0)]:
        # Of a player's several only the first is made, so it must be one that keeps no id.
        await _erase_again(redis_url, sorted(missed, key=lambda each: each.keeps_id))
    return made


async def _erase_again(redis_url: str, missed: Collection[Erased]) -> None:
    """It only sets the alarms, for the tournament service to act on."""
    # The launcher seldom needs these, and they would take it another 15 MB.
    from handforhand.engine.directives import Signature
    from handforhand.engine.profile import Profile, begin_erasure
    from handforhand.engine.tournament.attendance import SERVER
    from handforhand.kinds import KINDS, profiles
    from handforhand.runtime.journal.keeping import Keeping
    from handforhand.runtime.process.running import connect
    from handforhand.runtime.process.settings import ServiceSettings

    settings = ServiceSettings(redis_url, broker_url="", secret="", durability_elsewhere=True)
    async with connect(settings) as node:

        def begin(erased: Erased, state: Profile, now: Millis) -> None:
            at = max(now, erased.at)  # or a clock that is behind would have it missed for ever
            begin_erasure(state, state.player, erased.keeps_id, Signature(SERVER), at, node.chance)

        journals = Keeping(node, KINDS).keep(profiles.PROFILES)
        with journals.alarms.firing(_leave_set):
            for erased in missed:
                await journals.run(erased.profile, partial(begin, erased), creates=True)


async def _leave_set(alarm: Alarm) -> Millis:
    return alarm.due
