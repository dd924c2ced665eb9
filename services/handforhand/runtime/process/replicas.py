"""Which replicas are alive, and when any was not. Each says so four times a second.

Heartbeats are in steady time. What is told to games and to people is in the time of day.

A copy of a store lists the replicas of the original. So none is called until it has been seen to
beat here, and each answers only calls that name its badge, which no other process ever has.
"""

import asyncio
import contextlib
import hashlib
import math
import secrets
from typing import Final

from handforhand.engine.timing import Outage
from handforhand.engine.units import SECOND, Millis
from handforhand.runtime.process.clock import Clock
from handforhand.runtime.process.lateness import MOST_ALLOWED, Lateness
from handforhand.runtime.process.registry import Registry
from handforhand.runtime.process.tasks import Tasks
from handforhand.runtime.rpc.failures import Unavailable

SERVICES: Final = ("table", "tournament", "worker", "gateway")
BEAT_SECONDS: Final = 0.25

_SILENT_AFTER: Final[Millis] = 1500
_OVERDUE_AFTER: Final[Millis] = 600  # it was written up to a beat ago, and read up to a beat ago
_FORGOTTEN_AFTER: Final[Millis] = 60 * SECOND
# How long after a replica's last heartbeat its players may still be cut off. A client takes up to
# 15 s to notice that its gateway has frozen.
_RECOVERY: Final = {"gateway": 20 * SECOND, "table": 3 * SECOND}


class ServiceDown(Unavailable):
    def __init__(self, service: str, key_refused: bool = False) -> None:
        trouble = "is not answering: try again"
        if key_refused:
            trouble = "refuses its caller's secret: the operator must give both the same one"
        super().__init__(f"the {service} service {trouble}")
        self.service = service


def split(replica: str) -> tuple[str, str]:
    """Its address and its badge."""
    address, _, badge = replica.partition("#")
    return address, badge


class Replicas:
    def __init__(self, registry: Registry, clock: Clock) -> None:
        self._registry, self._clock = registry, clock
        self.nonce = secrets.token_hex(8)
        self.lateness = Lateness(registry, clock)
        self._me: tuple[str, str] | None = None
        self._beat_due = math.inf  # as `Clock.elapsed` counts
        self._beats: dict[str, dict[str, Millis]] = {service: {} for service in SERVICES}
        self._unheard: dict[str, Millis] | None = None  # as first read, and the same ever since
        self._failed_at: dict[str, Millis] = {}
        self._silences: dict[str, asyncio.Future[None]] = {}
        self._next_reading = asyncio.Event()  # set when it has come, or has failed
        self.silent_after = _SILENT_AFTER
        self._read_at: Millis = 0
        self._began_reading = 0.0  # as `Clock.elapsed` counts
        self._halted_until: Millis = 0
        self._cut_off_until: Millis = 0

    async def start(self, tasks: Tasks) -> None:
        with contextlib.suppress(Unavailable):
            await self._beat()
        tasks.repeat(BEAT_SECONDS, self._timed_beat)

    async def join(self, service: str, address: str) -> None:
        self._me = service, address
        with contextlib.suppress(Unavailable):
            await self._beat()

    async def leave(self) -> None:
        me, self._me = self._me, None
        if me:
            with contextlib.suppress(Unavailable):
                await self._registry.leave(*me)

    def is_up(self, service: str) -> bool:
        recently = self._clock.steady() - self.silent_after
        return any(beat > recently for beat in self._beats[service].values())

    def count(self, service: str) -> int:
        recently = self._read_at - self.silent_after
        return sum(beat > recently for beat in self._beats[service].values())

    def last_heard(self, service: str) -> Millis | None:
        beats = self._beats[service].values()
        return self._time_of_day(max(beats)) if beats else None

    def knows(self, address: str) -> bool:
        return any(address in beats for beats in self._beats.values())

    def hears(self, service: str, address: str) -> bool:
        return self._beats[service].get(address, 0) > self._read_at - self.silent_after

    def choose(self, service: str, journal: str) -> str:
        """Any replica would do. The same one each time keeps its copy of the journal warm."""
        beats = self._beats[service]
        if len(beats) == 1:
            return next(iter(beats))
        if not beats:
            raise ServiceDown(service)
        recently = self._read_at - self.silent_after
        alive = [a for a, beat in beats.items() if beat > max(recently, self._failed_at.get(a, 0))]
        if not alive:
            return max(beats, key=beats.__getitem__)
        return max(alive, key=lambda a: hashlib.blake2b(f"{a} {journal}".encode()).digest())

    async def require_heard(self, service: str, address: str) -> None:
        """Only in this process's first moments can it have to wait."""
        while self._unheard and address in self._unheard:
            now = self._clock.steady()
            if self._in_the_dark(now) or self._read_at - self._unheard[address] > self.silent_after:
                raise ServiceDown(service)
            await asyncio.sleep(0.05)

    def suspect(self, address: str) -> None:
        """Pass this replica over until its next heartbeat."""
        self._failed_at = {a: at for a, at in self._failed_at.items() if self.knows(a)}
        self._failed_at[address] = self._clock.steady()

    def outlived(self, address: str) -> asyncio.Future[None]:
        """Done when that replica has fallen silent and another could take its calls."""
        if address not in self._silences:
            self._silences[address] = asyncio.get_running_loop().create_future()
        return self._silences[address]

    def halted_until(self) -> Millis:
        """The last moment at which Redis or a whole service was down, so that nobody could play."""
        now = self._clock.steady()
        return self._time_of_day(now if self._in_the_dark(now) else self._halted_until)

    def outage(self) -> Outage:
        """The last in which any player may have been unable to act."""
        now = self._clock.steady()
        if self._in_the_dark(now) or not self.is_up("gateway"):
            return Outage(self._time_of_day(max(now, self._cut_off_until)), total=True)
        return Outage(self._time_of_day(max(self._cut_off_until, self.lateness.last_outage())))

    def allowance_since(self, moment: Millis) -> Millis:
        """For a turn that began then: its prompt may have been late, and so may its action.

        A replica that is overdue with its heartbeat has not been able to say how late it is.
        """
        now = self._clock.steady()
        ages = (now - beat for service in _RECOVERY for beat in self._beats[service].values())
        unheard = max((age for age in ages if _OVERDUE_AFTER < age <= self.silent_after), default=0)
        worst = self.lateness.worst_since(moment + self._clock.set_back)
        return 2 * min(max(worst, unheard), MOST_ALLOWED)

    async def hear_from_all_since(self, moment: Millis) -> None:
        """Or know that they have fallen silent. Until then, `outage` may not know of one."""
        moment += self._clock.set_back
        while not self._in_the_dark(self._clock.steady()):
            beats = [beat for service in _RECOVERY for beat in self._beats[service].values()]
            if not any(self._read_at - self.silent_after < beat < moment for beat in beats):
                break
            await self._next_reading.wait()

    def _time_of_day(self, steady: Millis) -> Millis:
        return max(0, steady - self._clock.set_back)

    def _in_the_dark(self, now: Millis) -> bool:
        return (
            now - self._read_at > self.silent_after
            or self._registry.failed_at >= self._began_reading
        )

    async def _timed_beat(self) -> None:
        service, lateness = self._me[0] if self._me else "", self.lateness
        due, self._beat_due = self._beat_due, math.inf  # an outage is not lateness
        if service in _RECOVERY:  # before the beat, so that whoever hears that has heard this
            lateness.note_delay(self._clock.elapsed() - due)
        try:
            await self._beat()
        finally:
            self._next_reading.set()
            self._next_reading.clear()
        lateness.note_beat(self._clock.elapsed() - due)
        if service in _RECOVERY:
            lateness.note_delay(self._clock.elapsed() - due)
        self._beat_due = self._clock.elapsed() + BEAT_SECONDS

    async def _beat(self) -> None:
        registry, now, began = self._registry, self._clock.steady(), self._clock.elapsed()
        me = self._me
        own = []
        if me:
            own = [*self.lateness.reports(me[0]), registry.beat(*me, now, now - _FORGOTTEN_AFTER)]
        heard = [self.lateness.hear()] if me else []
        answers = await asyncio.gather(*own, *map(registry.heartbeats, SERVICES), *heard)
        self.silent_after = _SILENT_AFTER + self.lateness.patience()
        for service, beats in zip(SERVICES, answers[len(own) :], strict=False):
            self._beats[service] = beats or {}
        if me:  # the read may have come first, and a slow store must not pass for our own silence
            self._beats[me[0]][me[1]] = now
        self._note_the_unheard()
        self._note_outages(self._clock.steady())
        self._read_at, self._began_reading = now, began

    def _note_the_unheard(self) -> None:
        if self._unheard != {}:
            listed = {a: beat for beats in self._beats.values() for a, beat in beats.items()}
            first = listed if self._unheard is None else self._unheard
            self._unheard = {a: beat for a, beat in first.items() if listed.get(a) == beat}

    def _note_outages(self, now: Millis) -> None:
        dark = self._in_the_dark(now)
        if dark or not all(map(self.is_up, SERVICES)):
            self._halted_until = now
        if dark or not all(map(self.is_up, _RECOVERY)):
            self._cut_off_until = max(self._cut_off_until, now)
        if dark:  # the others have not had their chance to be heard
            return
        for service, beats in self._beats.items():
            for address, beat in beats.items():
                if now - beat <= self.silent_after:
                    continue
                if service in _RECOVERY:
                    self._cut_off_until = max(self._cut_off_until, beat + _RECOVERY[service])
                if address in self._silences and self.is_up(service):
                    self._silences.pop(address).set_result(None)
        for address in [address for address in self._silences if not self.knows(address)]:
            del self._silences[address]
