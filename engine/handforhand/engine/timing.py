"""How long players have."""

from dataclasses import dataclass

from handforhand.engine.refusals import require_between
from handforhand.engine.units import HOUR, MINUTE, SECOND, Millis


@dataclass(frozen=True, slots=True)
class Timing:
    action_time: Millis = 20 * SECOND
    time_bank: Millis = 60 * SECOND  # for the whole entry
    hand_pause: Millis = 3 * SECOND  # from the end of one hand to the deal of the next
    approval_time: Millis | None = None  # how long a purchase waits; None: it needs no approval

    def check(self) -> None:
        require_between("timing.action_time", self.action_time, 50, HOUR, " ms")
        require_between("timing.time_bank", self.time_bank, 0, HOUR, " ms")
        require_between("timing.hand_pause", self.hand_pause, 0, MINUTE, " ms")
        if self.approval_time is not None:
            require_between("timing.approval_time", self.approval_time, 50, 720 * HOUR, " ms")


@dataclass(frozen=True, slots=True)
class Outage:
    """The latest time in which the server may have kept players from acting."""

    until: Millis = 0  # may be ahead, while they find their way back
    total: bool = False  # it is going on, and nobody at all can act
