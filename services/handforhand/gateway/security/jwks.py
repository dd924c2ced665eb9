"""The identity provider's public keys, kept fresh without anybody waiting for a known one."""

import asyncio
import json
import math
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from typing import Any, Final
from urllib import request
from urllib.parse import urlsplit

import structlog

from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc import addresses

REST_SECONDS: Final = 2  # between fetches, whatever callers send
_FRESH_SECONDS: Final = 300
_RETRY_SECONDS: Final = 15
_PATIENCE_SECONDS: Final = 3
_LARGEST: Final = 2**18

log = structlog.get_logger()


class KeySet:
    def __init__(self, node: Node) -> None:
        self._settings, self._tasks = node.settings.provider, node.tasks
        self._elapsed = node.clock.elapsed
        self._fetching: asyncio.Event | None = None
        self._tried_at = self._fetched_at = -math.inf
        self.keys: dict[str, dict[str, Any]] = {}  # each by its own text, as an id may be reused
        if self._settings.issuer:
            self._begin()
            node.tasks.repeat(_RETRY_SECONDS, self._keep_fresh)

    async def look_again(self) -> bool:
        """Whether the provider has just said which keys it has."""
        before = self._fetched_at
        if fetching := self._begin():
            with suppress(TimeoutError):
                await asyncio.wait_for(fetching.wait(), _PATIENCE_SECONDS)
        return self._fetched_at > before

    async def _keep_fresh(self) -> None:
        if self._elapsed() - self._fetched_at >= _FRESH_SECONDS:
            self._begin()

    def _begin(self) -> asyncio.Event | None:
        if not self._fetching and self._elapsed() - self._tried_at >= REST_SECONDS:
            self._fetching = asyncio.Event()
            self._tasks.spawn(self._fetch(self._fetching))
        return self._fetching

    async def _fetch(self, done: asyncio.Event) -> None:
        try:
            self.keys = await asyncio.to_thread(self._read)
            self._fetched_at = self._elapsed()
        except (OSError, HTTPException, ValueError, RecursionError) as error:
            log.warning("cannot read the identity provider's keys", cause=str(error)[:300])
        finally:
            self._fetching, self._tried_at = None, self._elapsed()
            done.set()

    def _read(self) -> dict[str, dict[str, Any]]:
        keys = _get(self._settings.jwks_url or self._discover(), self._elapsed).get("keys")
        if not isinstance(keys, list):
            raise ValueError("its answer is no JWKS")
        return {
            json.dumps([each.get(part) for part in ("kid", "n", "x")]): each
            for each in keys
            if isinstance(each, dict) and each.get("use", "sig") == "sig"
        }

    def _discover(self) -> str:
        issuer = self._settings.issuer
        said = _get(f"{issuer.rstrip('/')}/.well-known/openid-configuration", self._elapsed)
        if said.get("issuer") != issuer:
            raise ValueError(f"it calls itself {said.get('issuer')!r}, which --oidc-issuer must be")
        try:
            return addresses.safe_url(str(said.get("jwks_uri")))
        except ValueError as error:
            raise ValueError(f"its jwks_uri {error}") from None


def _get(url: str, elapsed: Callable[[], float]) -> dict[str, Any]:
    """It follows no redirect, which could lead away from TLS."""
    opener, body = request.OpenerDirector(), b""
    opener.addheaders = [("User-Agent", "handforhand"), ("Accept", "application/json")]
    opener.add_handler(request.HTTPHandler())
    opener.add_handler(request.HTTPSHandler())
    if not addresses.is_loopback(urlsplit(url).hostname or ""):
        opener.add_handler(request.ProxyHandler())
    with opener.open(url, timeout=2 * _PATIENCE_SECONDS) as reply:
        if reply.status != 200:
            raise ValueError(f"{url} answers with the status {reply.status}")
        until = elapsed() + _PATIENCE_SECONDS
        while piece := reply.read1(_LARGEST):
            body += piece
            if len(body) > _LARGEST or elapsed() > until:
                raise ValueError(f"{url} is over {_LARGEST // 1024} KiB, or too slow")
    try:
        said = json.loads(body)
    except ValueError as error:
        raise ValueError(f"{url} does not answer with JSON: {error}") from None
    if not isinstance(said, dict):
        raise ValueError(f"{url} is no JSON object")
    return said
