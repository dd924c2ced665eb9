import pytest

from handforhand.engine.rules import TDA, AnteKind, Rules
from handforhand.simulation.rehearsal import Rehearsal
from tests.simulation.events import event


def histories(rehearsal):
    played = []
    rehearsal.after_hand = lambda it, table: played.append(it.tables[table].history)
    rehearsal.play()
    return played


@pytest.mark.parametrize("rules", [TDA, Rules(ante_kind=AnteKind.EACH)])
def test_the_usual_bots_play_from_the_hand_just_as_they_do_from_a_spot(rules):
    direct, shown = (Rehearsal(event(rules=rules), 30, "1") for _ in range(2))
    shown.bots = {name: bot.__call__ for name, bot in shown.bots.items()}
    assert histories(direct) == histories(shown)
