"""What a player can ask to do, and why it may be refused."""

from dataclasses import dataclass
from typing import TypeAlias, final

from handforhand.engine.refusals import NotNow
from handforhand.engine.units import Chips, Seat


@final
@dataclass(frozen=True, slots=True)
class Fold:
    pass


@final
@dataclass(frozen=True, slots=True)
class Check:
    pass


@final
@dataclass(frozen=True, slots=True)
class Call:
    pass


@final
@dataclass(frozen=True, slots=True)
class RaiseTo:
    """A bet or a raise."""

    total: Chips  # counts what the seat has already bet on this street


Action: TypeAlias = Fold | Check | Call | RaiseTo


class IllegalAction(NotNow):
    pass


class OutOfTurn(IllegalAction):
    def __init__(self, to_act: Seat | None) -> None:
        super().__init__("nobody is to act" if to_act is None else f"seat {to_act} is to act")


class CannotCheck(IllegalAction):
    def __init__(self, to_call: Chips) -> None:
        super().__init__(f"cannot check: there is {to_call} to call")
        self.to_call = to_call


class NothingToCall(IllegalAction):
    def __init__(self) -> None:
        super().__init__("cannot call: there is no bet, so check instead")


class CannotRaise(IllegalAction):
    def __init__(self, why: str) -> None:
        super().__init__(f"cannot raise: {why}")


class RaiseTooSmall(IllegalAction):
    def __init__(self, offered: Chips, least: Chips) -> None:
        super().__init__(f"cannot raise to {offered}: the least is {least}")
        self.least = least


class RaiseTooLarge(IllegalAction):
    def __init__(self, offered: Chips, most: Chips) -> None:
        super().__init__(f"cannot raise to {offered}: all-in is {most}")
        self.most = most
