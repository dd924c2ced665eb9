"""Players' profiles as journals, and reading them from any service.

A profile's whole state is its fallback, so whoever lets a player in reads it in one command.
"""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Final

from handforhand.engine.profile import ErasureBegun, Profile, ProfileEvent, alarms
from handforhand.engine.refusals import Missing, NotNow
from handforhand.engine.units import Millis, PlayerId
from handforhand.internal.v1.profiles_pb2 import IntroduceRequest
from handforhand.runtime.journal import directories
from handforhand.runtime.journal.copy import unsealed
from handforhand.runtime.journal.history import Kept, Listing
from handforhand.runtime.journal.kind import Consequences, Kind
from handforhand.runtime.journal.plain import plain_kind
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.failures import Relayed, Unavailable
from handforhand.store.v1 import profile_pb2
from handforhand.store.v1.journal_pb2 import Broadcast
from handforhand.store.v1.links_pb2 import Link


class PlayerNotFound(Missing):
    def __init__(self, player: str) -> None:
        super().__init__(f"nothing is known of a player {player[:100]!r}")


class PlayerInEvent(NotNow):
    def __init__(self, event_id: str, name: str) -> None:
        super().__init__(
            f"this player is in {name!r}: they can be erased once they have withdrawn or left, "
            "or it has ended"
        )
        self.event_id = event_id


class NotAnEvent(NotNow):
    def __init__(self) -> None:
        super().__init__("a player's profile is not exported or deleted: erase the player instead")


def id_of(player: PlayerId) -> str:
    return "p" + hashlib.sha256(player.encode()).hexdigest()[:16]


async def read(node: Node, player: PlayerId) -> Profile:
    """A blank one if they have none. With no name of its own, it has that of their join link."""
    profile = await stored(node, id_of(player))
    profile.name = profile.name or Link.FromString(await node.registry.link(player)).display_name
    return profile


async def for_entering(node: Node, player: PlayerId) -> Profile:
    """A guest's id says nothing, so their link's name serves. Any other link's is for the pages."""
    profile = await stored(node, id_of(player))
    link = Link.FromString(await node.registry.link(player))
    profile.name = profile.name or (link.display_name if link.guest else "")
    return profile


async def read_all(
    node: Node,
    players: Iterable[PlayerId],
    reader: Callable[[Node, PlayerId], Awaitable[Profile]] = read,
) -> dict[PlayerId, Profile]:
    ids = list(players)
    return dict(zip(ids, await asyncio.gather(*(reader(node, id) for id in ids)), strict=True))


async def names(node: Node, players: Iterable[PlayerId]) -> dict[PlayerId, str]:
    """Of those who have one, other than their id."""
    found = await read_all(node, players)
    return {player: each.name for player, each in found.items() if each.name not in ("", player)}


async def stored(node: Node, id: str) -> Profile:
    state = await node.live.fallback(id)
    return PROFILES.decode_state(unsealed(state)) if state else Profile()


async def introduce(node: Node, player: PlayerId, name: str, known: Profile) -> None:
    """With their identity provider's name. Their call must not seem to have failed if this does."""
    if name not in ("", player) and not known.name:
        with suppress(Relayed, Unavailable):
            request = IntroduceRequest(player_id=player, display_name=name)
            await node.peers.call(PROFILES.service, id_of(player), request)


def _consequences(
    id: str, profile: Profile, events: Sequence[ProfileEvent], now: Millis
) -> Consequences[Profile]:
    begun = (event for event in events if isinstance(event, ErasureBegun))
    listed: list[Kept] = [
        Listing(directories.erased(each.erasure.keeps_id), each.at) for each in begun
    ]
    return Consequences(Broadcast(), alarms(profile, events), listed, fallback=profile)


def _never(profile: Profile) -> None:
    """A deleted journal's id cannot be used again, so its player could never be barred."""
    raise NotAnEvent


PROFILES: Final[Kind[Profile, ProfileEvent]] = replace(
    plain_kind(
        name="profile",
        letter="p",
        directory="profiles",
        missing=PlayerNotFound,
        state=(Profile, profile_pb2.Profile),
        events=(ProfileEvent, profile_pb2.ProfileEvents),
    ),
    consequences=_consequences,
    require_archivable=_never,
    chapter=lambda profile, events, now: b"",
    is_rebuilt=False,
)
