"""The Python SDK. It needs only the public API; docs/sdk.md is its manual."""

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
from handforhand.client.seat import Seat
from handforhand.client.view import TableView

__all__ = [
    "Client",
    "Denied",
    "InvalidRequest",
    "NotAllowedNow",
    "NotFound",
    "OverLimit",
    "Seat",
    "ServerError",
    "TableView",
    "Unavailable",
]
