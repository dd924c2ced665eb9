"""What processes share that is in no journal: the time, who is there, and who may come in."""

from collections.abc import Collection, Mapping, Sequence
from typing import Final, NamedTuple, Protocol

from handforhand.engine.units import Millis
from handforhand.views.storage import Capacity

AT_ONCE: Final = 500  # players or tokens in one call to the store


class TimeMarks(NamedTuple):
    latest: Millis  # the steady time that anyone last noted
    set_back: Millis  # how far the store's clock has gone back, in all


class Noted(NamedTuple):
    record: bytes
    expires_at: int  # seconds


class Registry(Protocol):
    """Any call may raise `Unavailable`. Moments are in steady time, but for tokens'."""

    @property
    def failed_at(self) -> float:
        """When the store last failed any call of this process, as `Clock.elapsed` counts."""

    async def time(self) -> float:
        """The store's own clock, in seconds."""

    async def capacity(self) -> Capacity: ...

    async def time_marks(self) -> TimeMarks: ...

    async def clock_history(self) -> bytes:
        """The last that was given, if any."""

    async def raise_time_marks(self, marks: TimeMarks, history: bytes) -> None:
        """Neither mark is ever lowered."""

    async def beat(
        self, service: str, address: str, now: Millis, forget_before: Millis
    ) -> None: ...

    async def leave(self, service: str, address: str) -> None: ...

    async def heartbeats(self, service: str) -> dict[str, Millis]:
        """The last of each replica, by address."""

    async def report_players(
        self, event: str, here: Collection[str], gone: Collection[str], now: Millis
    ) -> None: ...

    async def count_players(self, event: str, since: Millis) -> int: ...

    async def revoke(self, token: str, now: float, until: float) -> None:
        """It is remembered until then, in seconds. It works even if the store is full."""

    async def revocations(self) -> int:
        """A count, which says when to ask for `revoked` again."""

    async def revoked(self) -> dict[str, float]:
        """Each with its `until`."""

    async def note_tokens(self, roll: str, noted: Mapping[str, Noted], now: int, most: int) -> None:
        """No expiry is lowered. The expired go, and beyond `most` those that expire first."""

    async def tokens(
        self, roll: str, cursor: int, prefix: str, count: int = AT_ONCE
    ) -> tuple[dict[str, Noted], int]:
        """Some whose names begin with these hex digits, and a cursor as for `links`."""

    async def forget_tokens(self, roll: str, names: Sequence[str]) -> None: ...

    async def link(self, player: str) -> bytes:
        """Empty if there is none."""

    async def links(self, cursor: int, count: int = AT_ONCE) -> tuple[dict[str, bytes], int]:
        """About `count`, by player, and the cursor for more, which is 0 at the start and end."""

    async def replace_link(self, player: str, old: bytes, new: bytes, receipt: str = "") -> bool:
        """Only if it is still `old`. An empty one is none."""

    async def has_link_receipt(self, receipt: str) -> bool: ...

    async def guest_list(self, event: str, fields: Sequence[str]) -> list[bytes]:
        """Each is empty if there is none. The list goes when its event leaves the live store."""

    async def change_guest_list(
        self, event: str, read: Mapping[str, bytes], written: Mapping[str, bytes]
    ) -> bool | None:
        """Only if all is still as `read`. None for an event that has no journal there."""

    async def claim_seat(self, event: str, link: str, device: str, resumes: bool) -> int | None:
        """The event's count of takeovers, or None to a device that resumes and has lost the seat.

        Nothing is noted for an event that has no journal.
        """

    async def note_browser(self, player: str, browser: str, now: Millis, since: Millis) -> None:
        """Both are digests. A player's latest few are kept, if they were noted since then."""

    async def browsers(self, player: str, since: Millis) -> list[str]: ...

    async def forget_browsers(self, player: str) -> None: ...

    async def takeovers(self, event: str) -> int: ...

    async def devices(self, event: str, links: Sequence[str]) -> list[str | None]: ...
