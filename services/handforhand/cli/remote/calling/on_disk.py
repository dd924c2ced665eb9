"""Requests that one run of the command leaves on disk for a later one."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs
from google.protobuf import any_pb2, json_format, message_factory
from google.protobuf.descriptor_pool import Default as known_types

from handforhand.client.intents import KEPT_SECONDS
from handforhand.launcher.data_dir import write_private


def name_for(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]


def folder(kind: str) -> Path:
    """Not the data directory, which is the server's, and may be another user's."""
    return platformdirs.user_state_path("handforhand") / kind


def save(path: Path, request: Any) -> None:
    packed = any_pb2.Any()
    packed.Pack(request)
    write_private(path, json_format.MessageToJson(packed))


def load(path: Path) -> Any:
    """None if it is gone, or is not a request that this version knows."""
    with suppress(FileNotFoundError, ValueError, json_format.ParseError):
        packed = json_format.Parse(path.read_bytes(), any_pb2.Any())
        kind = known_types().FindMessageTypeByName(packed.TypeName())
        return message_factory.GetMessageClass(kind).FromString(packed.value)
    return None


def drop_the_old(within: Path) -> None:
    for path in within.iterdir():
        with suppress(FileNotFoundError):
            if path.stat().st_mtime + KEPT_SECONDS < time.time():
                path.unlink()
