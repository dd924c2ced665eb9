"""Keeping from a personal link the cards that were dealt before it took its seat.

A director makes those links, and could accept one. So its token sees such a hand as a spectator
does, though it may act in it.
"""

from dataclasses import replace

from handforhand.gateway.security.tokens import Grant
from handforhand.internal.v1.internal_pb2 import GetSnapshotResponse
from handforhand.runtime.process.node import Node
from handforhand.store.v1.journal_pb2 import Broadcast
from handforhand.v1.auth_service_pb2 import ROLE_OBSERVER
from handforhand.v1.play_service_pb2 import PlayResponse
from handforhand.views import ids


async def last_dealt(node: Node, event: str) -> int:
    """The number of its latest hand, at any table. Unlike a time, no clock can set that back."""
    commit = await node.store.last_commit(event)
    return Broadcast.FromString(commit.broadcast).hand if commit else 0


def is_earlier(hand_id: str, grant: Grant) -> bool:
    return any(
        event == ids.event_of(hand_id) and ids.split(hand_id)[1] <= last
        for event, last in grant.came_after
    )


def viewer_of(hand_id: str, grant: Grant) -> Grant:
    return replace(grant, role=ROLE_OBSERVER, subject="") if is_earlier(hand_id, grant) else grant


def withhold(message: PlayResponse | GetSnapshotResponse, grant: Grant) -> None:
    if is_earlier(message.hole_cards.hand_id, grant):
        message.ClearField("hole_cards")
    if is_earlier(message.snapshot.table.hand.id, grant):
        for seat in message.snapshot.table.seats:
            if seat.player_id == grant.subject:
                seat.ClearField("cards")


def withheld(encoded: bytes, grant: Grant) -> bytes:
    """A message of a player's stream."""
    withhold(message := PlayResponse.FromString(encoded), grant)
    return message.SerializeToString()
