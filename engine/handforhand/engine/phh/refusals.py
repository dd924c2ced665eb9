"""Why a hand history cannot be replayed."""

from handforhand.engine.refusals import Malformed


class Unreadable(Malformed):
    """The text as a whole is not PHH."""


class BadRecord(Malformed):
    """One hand cannot be played as it is written."""

    def __init__(self, problem: str, action: int | None = None) -> None:
        super().__init__(problem)
        self.action = action  # the index of the action refused, if the fault lies in one


class BadAction(Malformed):
    """An action that is misspelt, or that no dealer would allow."""
