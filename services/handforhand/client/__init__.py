"""The Python SDK. It needs only the public API; docs/integrate/sdk.md is its manual.

What is public is in `__all__`, here and in `bots` and `bots.odds`. The other modules may change.
"""

from handforhand.client import bots
from handforhand.client.connection import Client
from handforhand.client.errors import (
    Denied,
    InvalidRequest,
    NotAllowedNow,
    NotFound,
    OverLimit,
    ServerError,
    Unavailable,
)
from handforhand.client.fairness import DealCheck, Verdict
from handforhand.client.seat import PlayerSeat
from handforhand.client.view import TableView

__all__ = [
    "Client",
    "DealCheck",
    "Denied",
    "InvalidRequest",
    "NotAllowedNow",
    "NotFound",
    "OverLimit",
    "PlayerSeat",
    "ServerError",
    "TableView",
    "Unavailable",
    "Verdict",
    "bots",
]
