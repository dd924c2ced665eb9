"""Why a table may refuse an action, whatever the action is."""

from handforhand.engine.refusals import NotNow


class StaleTurn(NotNow):
    def __init__(self) -> None:
        super().__init__("that turn is not the current one: wait for the next prompt")


class Paused(NotNow):
    def __init__(self) -> None:
        super().__init__("play is paused: the prompt will come again when it resumes")
