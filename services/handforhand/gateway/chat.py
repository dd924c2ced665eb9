"""Saying a line at a table. It is kept beside the table's journal, so no hand waits for it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

from handforhand.engine import chat
from handforhand.engine.chat import Remark, Voice
from handforhand.engine.room.guests import TableClosed
from handforhand.engine.units import SECOND, Millis
from handforhand.gateway.routing import Router
from handforhand.gateway.security import access
from handforhand.gateway.security.tokens import Grant
from handforhand.internal.v1.internal_pb2 import GetSpeakersRequest, Speaker
from handforhand.kinds import KINDS, profiles
from handforhand.records.tables import TALK
from handforhand.runtime.journal.journals import Contended
from handforhand.runtime.journal.kind import kind_of
from handforhand.runtime.journal.receipts import RequestIdReused, once
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.failures import OverLimit, Unauthenticated
from handforhand.v1.auth_service_pb2 import ROLE_DIRECTOR, ROLE_OPERATOR, ROLE_PLAYER
from handforhand.v1.chat_service_pb2 import SayRequest, SayResponse
from handforhand.v1.table_pb2 import TABLE_STATE_CLOSED
from handforhand.views import chat as views
from handforhand.views import ids

# Each that fails has lost to a line that was said, so by the last the table's rate is used up.
_MOST_ATTEMPTS: Final = 2 * chat.MOST_BY_ALL + 1


class ChatNeedsToken(Unauthenticated):
    def __init__(self) -> None:
        super().__init__("anyone may watch here, but chatting needs a token")


class ChatTooFast(OverLimit):
    def __init__(self, wait: Millis) -> None:
        super().__init__(
            f"in {chat.WINDOW // SECOND} s one speaker may say {chat.MOST_BY_ONE} lines, "
            f"and a table {chat.MOST_BY_ALL}"
        )
        self.limit, self.retry_after_ms = chat.MOST_BY_ONE, wait


@dataclass(frozen=True)
class Chat:
    router: Router

    async def say(self, request: SayRequest, grant: Grant) -> SayResponse:
        if grant.is_public:
            raise ChatNeedsToken
        node, table_id = self.router.node, request.table_id
        text, receipt = chat.as_said(request.text), once(request, access.caller_of(grant))
        digest, voice = receipt.digest if receipt else "", None
        speaker = (await speakers(node, table_id, [grant.subject]))[grant.subject]
        for _ in range(_MOST_ATTEMPTS):
            stored = await node.live.chat(table_id)
            talk = TALK.decode(stored).as_of(node.clock.now())
            if first := next((r for r in talk.remarks if digest and r.request == digest), None):
                if first.text != text:
                    raise RequestIdReused
                return SayResponse(line=views.line(first, speaker.display_name))
            voice = voice or await self._voice(table_id, grant, speaker)
            remark = Remark(0, node.clock.now(), voice, grant.subject, text, digest)
            if wait := talk.wait_for(remark):
                raise ChatTooFast(wait)
            talk = talk.with_(remark)
            if await node.live.replace_chat(table_id, stored, TALK.encode(talk), chat.KEPT_FOR):
                return SayResponse(line=views.line(talk.remarks[-1], speaker.display_name))
        raise Contended(table_id)

    async def _voice(self, table_id: str, grant: Grant, speaker: Speaker) -> Voice:
        table = (await self.router.table_snapshot(table_id)).snapshot.table
        if table.state == TABLE_STATE_CLOSED:
            raise TableClosed
        if grant.role in (ROLE_OPERATOR, ROLE_DIRECTOR):
            return Voice.STAFF
        if (whole := speaker.whole_event_id) and not speaker.silenced:
            there = await speakers(self.router.node, whole, [grant.subject])
            speaker.silenced = there[grant.subject].silenced
        stacks = [] if table.hand.ended else [s.stack for s in table.seats if s.dealt_in]
        return chat.voice_of(
            silenced=speaker.silenced,
            playing=grant.role == ROLE_PLAYER and speaker.playing,
            seated_here=speaker.table_id == table_id,
            closed=chat.is_closed(table.hand.near_the_money, stacks),
        )


async def speakers(node: Node, table_id: str, people: Iterable[str]) -> dict[str, Speaker]:
    """One who has no name in the table's event has that of their profile."""
    event = ids.event_of(table_id)
    request = GetSpeakersRequest(event_id=event, player_ids=dict.fromkeys(people))
    if not request.player_ids:
        return {}
    answer = await node.peers.call(kind_of(event, KINDS).service, event, request)
    found: dict[str, Speaker] = dict(zip(request.player_ids, answer.speakers, strict=True))
    nameless = (id for id, speaker in found.items() if not speaker.display_name)
    for id, name in (await profiles.names(node, nameless)).items():
        found[id].display_name = name
    return found
