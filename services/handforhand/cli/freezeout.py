"""The event that the demo plays, and that `simulate` plays when it is given no other."""

from typing import Final

from handforhand.engine.presets import PRESETS
from handforhand.engine.structure import Level
from handforhand.v1.settings_pb2 import TournamentSettings
from handforhand.views import terms

BUY_IN: Final = 1000

_STRUCTURE: Final = PRESETS["turbo"]


def freezeout(table_size: int) -> TournamentSettings:
    return TournamentSettings(
        name="Demo freezeout",
        starting_stack=_STRUCTURE.starting_stack,
        steps=[terms.step(step) for step in _STRUCTURE.steps if isinstance(step, Level)],
        table_size=table_size,
        buy_in=BUY_IN,
    )
