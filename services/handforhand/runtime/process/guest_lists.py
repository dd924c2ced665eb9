"""An event's invitation, those whom it has let in, and its personal links.

They are kept beside the event's journal, and go when that leaves the live store. Players and names
are known there by digests, except for applicants.
"""

import hashlib
from collections.abc import Awaitable, Callable
from typing import Final, TypeVar

from google.protobuf.message import Message

from handforhand.engine.refusals import EventOver, Refusal
from handforhand.runtime.process import revocations
from handforhand.runtime.process.registry import Registry
from handforhand.store.v1.links_pb2 import (
    Applicant,
    Invitation,
    Invitee,
    KeptName,
    Link,
    PersonalLink,
)

T = TypeVar("T")
M = TypeVar("M", bound=Message)

_DIGITS: Final = 24  # as a token's id has


def digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:_DIGITS]


class GuestList:
    """The records that have been looked at, which `change` stores. An absent one is blank."""

    def __init__(self, registry: Registry, event: str) -> None:
        self._registry, self._event = registry, event
        self._read: dict[str, bytes] = {}
        self._records: dict[str, Message] = {}

    async def invitation(self) -> Invitation:
        return await self._record("invitation", Invitation)

    async def invitee(self, player: str) -> Invitee:
        return await self._record(digest("invitee", player), Invitee)

    async def personal_link(self, player: str) -> PersonalLink:
        return await self._record(digest("link", player), PersonalLink)

    async def is_anothers(self, name: str, player: str) -> bool:
        kept = await self._record(digest("name", name), KeptName)
        return kept.invitee_field not in ("", digest("invitee", player))

    async def applicant(self, player: str) -> Applicant | None:
        waiting = (await self.invitation()).applicants
        return next((each for each in waiting if each.player_id == player), None)

    async def admit(self, player: str, name: str) -> None:
        """They keep the name too, unless it is another's."""
        await self.remove(player)
        invitee = await self.invitee(player)
        invitee.admitted = True
        (await self.invitation()).guests += 1
        if name and not await self.is_anothers(name, player):
            invitee.name_field = digest("name", name)
            kept = await self._record(invitee.name_field, KeptName)
            kept.invitee_field = digest("invitee", player)

    async def remove(self, player: str) -> None:
        """As a guest and as an applicant."""
        invitation, invitee = await self.invitation(), await self.invitee(player)
        if applicant := await self.applicant(player):
            invitation.applicants.remove(applicant)
        if invitee.name_field:
            (await self._record(invitee.name_field, KeptName)).Clear()
        invitation.guests -= invitee.admitted
        invitee.admitted, invitee.name_field = False, ""

    async def commit(self) -> bool:
        """False if another has changed what was read."""
        now = {field: record.SerializeToString() for field, record in self._records.items()}
        written = {field: value for field, value in now.items() if value != self._read[field]}
        if not written:
            return await self.is_current()
        done = await self._registry.change_guest_list(self._event, self._read, written)
        if done is None:
            raise EventOver
        return done

    async def is_current(self) -> bool:
        stored = await self._registry.guest_list(self._event, list(self._read))
        return stored == list(self._read.values())

    async def _record(self, field: str, kind: type[M]) -> M:
        if field not in self._records:
            (self._read[field],) = await self._registry.guest_list(self._event, [field])
            self._records[field] = kind.FromString(self._read[field])
        record = self._records[field]
        if not isinstance(record, kind):
            raise TypeError(f"{field} is not a {kind.__name__}")
        return record


async def change(registry: Registry, event: str, decide: Callable[[GuestList], Awaitable[T]]) -> T:
    """All of it or nothing. `decide` may be run more than once, and must read something."""
    while True:
        guests = GuestList(registry, event)
        try:
            outcome = await decide(guests)
        except Refusal:
            if await guests.is_current():
                raise
        else:
            if await guests.commit():
                return outcome


async def forget(registry: Registry, player: str) -> None:
    """Ends their tokens, and deletes their join link."""
    await revocations.forget(registry, player)
    while stored := await registry.link(player):
        link = Link.FromString(stored)
        await _revoke(registry, link.token_id)
        await registry.replace_link(player, stored, b"")


async def forget_in(registry: Registry, event: str, player: str) -> None:
    """Takes them off the event's guest list, and ends the token that a personal link gave them."""

    async def remove(guests: GuestList) -> str:
        await guests.remove(player)
        return (await guests.personal_link(player)).token_id

    if token_id := await change(registry, event, remove):
        await _revoke(registry, token_id)


async def _revoke(registry: Registry, token_id: str) -> None:
    await revocations.revoke(registry, token_id, await registry.time())
