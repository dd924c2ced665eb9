"""Short events to rehearse."""

from handforhand.engine.presets import PRESETS
from handforhand.engine.structure import Level
from handforhand.engine.suggest import timetable
from handforhand.engine.tournament.settings import Settings
from handforhand.engine.units import MINUTE
from handforhand.simulation.rehearsal import Rehearsal

BLINDS = [step.blinds for step in PRESETS["turbo"].steps if isinstance(step, Level)]
QUICK = timetable(BLINDS, 2 * MINUTE)


def event(**terms):
    usual = {"name": "Rehearsal", "starting_stack": 1500, "steps": QUICK, "buy_in": 1000}
    return Settings(**usual | terms)


def played(players=12, seed="1", guests=None, **terms):
    rehearsal = Rehearsal(event(**terms), players, seed, guests or {})
    rehearsal.play()
    return rehearsal
