"""The ways of saying no. A refused command has changed nothing."""

import re


class Refusal(Exception):
    """The class's name is the stable reason that clients see, and its attributes are the facts."""

    @property
    def reason(self) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "_", type(self).__name__).upper()

    @property
    def facts(self) -> dict[str, str]:
        return {name: str(value) for name, value in vars(self).items() if name[0] != "_"}


class Malformed(Refusal):
    """Wrong whatever the state of play."""


class Missing(Refusal):
    """Names something that does not exist."""


class NotNow(Refusal):
    """Well formed, but the state of play does not allow it."""


class InvalidField(Malformed):
    def __init__(self, field: str, problem: str, **figures: int) -> None:
        super().__init__(f"{field} {problem}")
        self.field, self.problem = field, problem
        vars(self).update(figures)  # those in `problem`, so that clients can give them their unit


class NoHandUnderWay(NotNow):
    def __init__(self, hand: int) -> None:
        super().__init__(f"hand {hand} is not under way: only a hand in play can be voided")


class EventOver(NotNow):
    def __init__(self, so: str = "nobody can be invited to it") -> None:
        super().__init__(f"this event has ended, so {so}")


class NotInLine(NotNow):
    def __init__(self) -> None:
        super().__init__("they are no longer waiting, and may have been admitted. Nothing was done")


class AlreadyInLine(NotNow):
    def __init__(self, player: str, position: int) -> None:
        super().__init__(f"{player!r} is already waiting, at number {position} in the line")
        self.position = position


class LineFull(NotNow):
    def __init__(self, most: int) -> None:
        super().__init__(f"there is no room, and {most} are already waiting for some")
        self.most = most


def require_between(field: str, value: int, least: int, most: int, unit: str = "") -> None:
    if not least <= value <= most:
        problem = f"must be from {least:,} to {most:,}{unit}, not {value:,}"
        raise InvalidField(field, problem, least=least, most=most, given=value)


class ChipsMiscounted(Exception):
    """A broken invariant, not a refusal: the game that raised it must not be stored."""

    def __init__(self, counted: int, expected: int) -> None:
        super().__init__(f"counted {counted} chips where there should be {expected}")
