"""How much one token may ask of one gateway. docs/operate/security.md has the figures.

A refusal costs nearly as much as a call. So it comes at once, except to a caller that has taken no
notice of hundreds: theirs are held back, which slows a flood to a trickle.
"""

import asyncio
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Final

from google.protobuf.message import Message

from handforhand.gateway.security.tokens import Grant
from handforhand.runtime.process.settings import Limits
from handforhand.runtime.rpc.arriving import TooManyCalls
from handforhand.runtime.rpc.failures import OverLimit
from handforhand.v1.auth_service_pb2 import ROLE_DIRECTOR, ROLE_OPERATOR, ROLE_PLAYER

LARGEST_REQUEST: Final = 2**16
LARGEST_DIRECTORS_REQUEST: Final = 2**20
BURST_SECONDS: Final = 10  # this much of an allowance may be saved up
DIRECTORS_MULTIPLE: Final = 10
JOIN_SECONDS: Final = 10
JSON_MULTIPLE: Final = 4
MOST_VALUES: Final = 250
MOST_DIRECTORS_VALUES: Final = 60_000

_DIRECTORS: Final = (ROLE_OPERATOR, ROLE_DIRECTOR)
_QUICK_REFUSALS_PER_SECOND: Final = 20
_HOLD_SECONDS: Final = 1
_STRING: Final = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')


class RequestTooLarge(OverLimit):
    def __init__(self, size: int, limit: int, things: str = "bytes") -> None:
        super().__init__(f"the request has {size:,} {things}: the most for this token is {limit:,}")
        self.limit = limit


class RateLimited(OverLimit):
    def __init__(self, limit: int, wait: float) -> None:
        super().__init__(f"too many calls: this caller may make {limit:,} a second")
        self.limit, self.retry_after_ms = limit, math.ceil(wait * 1000)


class TooManyStreams(OverLimit):
    def __init__(self, limit: int) -> None:
        super().__init__(f"this caller has {limit:,} streams open, which is the most: close one")
        self.limit, self.retry_after_ms = limit, 1000


class JoinOverdue(OverLimit):
    def __init__(self) -> None:
        super().__init__(f"a Play stream must send `join` within {JOIN_SECONDS} s of opening")
        self.limit, self.retry_after_ms = JOIN_SECONDS, 0


def require_small(request: Message, grant: Grant) -> None:
    require_few_bytes(request.ByteSize(), grant)


def require_few_bytes(size: int, grant: Grant) -> None:
    if size > (limit := _largest_request(grant)):
        raise RequestTooLarge(size, limit)


def require_small_body(size: int, grant: Grant) -> None:
    """For HTTP, as it arrives. What the body says is then measured as any request."""
    if size > (limit := JSON_MULTIPLE * _largest_request(grant)):
        raise RequestTooLarge(size, limit)


def require_few_values(json: bytes, grant: Grant) -> None:
    """Each takes microseconds to parse, in which nobody else is served."""
    limit = MOST_DIRECTORS_VALUES if grant.role in _DIRECTORS else MOST_VALUES
    if _values_in(json) > limit and (count := _values_in(_STRING.sub(b"", json))) > limit:
        raise RequestTooLarge(count, limit, "JSON values")


def _values_in(json: bytes) -> int:
    return 1 + sum(map(json.count, b",[{"))


def _largest_request(grant: Grant) -> int:
    return LARGEST_DIRECTORS_REQUEST if grant.role in _DIRECTORS else LARGEST_REQUEST


@dataclass(slots=True)
class Bucket:
    per_second: int
    full_at: float = 0.0
    burst_seconds: int = BURST_SECONDS

    def take(self, now: float) -> float:
        """Gives 0, or takes nothing and gives the seconds until there is one to take."""
        full_at = max(self.full_at, now) + 1 / self.per_second
        if (wait := full_at - now - self.burst_seconds) > 0:
            return wait
        self.full_at = full_at
        return 0


@dataclass(slots=True)
class _Meter:
    holder: Grant
    calls: Bucket
    quick_refusals: Bucket
    most_open: int
    streams: int = 0
    under_way: int = 0

    def is_idle(self, now: float) -> bool:
        refilled = max(self.calls.full_at, self.quick_refusals.full_at) <= now
        return refilled and not (self.streams or self.under_way)

    def stream_ended(self, _: object) -> None:
        self.streams -= 1

    def call_ended(self, _: object) -> None:
        self.under_way -= 1


class Limiter:
    def __init__(self, limits: Limits, elapsed: Callable[[], float]) -> None:
        self._limits, self._elapsed = limits, elapsed
        self._meters: dict[str, _Meter] = {}

    async def begin(self, grant: Grant, streaming: bool) -> None:
        """Counts the current task as open until it ends, which is when its reply has gone."""
        await self.spend(grant)
        meter, task = self._meter_of(grant), asyncio.current_task()
        if task is None:
            raise RuntimeError("a call must have a task")
        if (meter.streams if streaming else meter.under_way) >= meter.most_open:
            await self.before_refusing(grant)
            raise (TooManyStreams if streaming else TooManyCalls)(meter.most_open)
        if streaming:
            meter.streams += 1
            task.add_done_callback(meter.stream_ended)
        else:
            meter.under_way += 1
            task.add_done_callback(meter.call_ended)

    async def spend(self, grant: Grant) -> None:
        calls = self._meter_of(grant).calls
        if wait := calls.take(self._elapsed()):
            await self.before_refusing(grant)
            raise RateLimited(calls.per_second, wait)

    async def before_refusing(self, grant: Grant) -> None:
        if self._meter_of(grant).quick_refusals.take(self._elapsed()):
            await asyncio.sleep(_HOLD_SECONDS)

    async def forget_the_idle(self) -> None:
        now = self._elapsed()
        self._meters = {id: meter for id, meter in self._meters.items() if not meter.is_idle(now)}

    def open_streams(self) -> Iterator[tuple[Grant, int]]:
        return ((meter.holder, meter.streams) for meter in self._meters.values() if meter.streams)

    def _meter_of(self, grant: Grant) -> _Meter:
        meter = self._meters.get(grant.id)
        if meter is None:
            rate, most_open = self._allowance(grant)
            meter = _Meter(grant, Bucket(rate), Bucket(_QUICK_REFUSALS_PER_SECOND), most_open)
            self._meters[grant.id] = meter
        return meter

    def _allowance(self, grant: Grant) -> tuple[int, int]:
        limits = self._limits
        if grant.role == ROLE_PLAYER or grant.is_public:
            return limits.calls_per_second, limits.player_streams
        multiple = DIRECTORS_MULTIPLE if grant.role in _DIRECTORS else 1
        return multiple * limits.calls_per_second, multiple * limits.observer_streams
