"""What a format can change with nothing but its own answers."""

import pickle
from dataclasses import dataclass, replace

from handforhand.engine.tournament.formats.format import Format, Prizes
from handforhand.engine.tournament.settings import Bounty, BountyKind, Satellite, Settings
from handforhand.engine.tournament.state import Phase
from tests.engine.tournament.story import tournament


@dataclass(frozen=True, slots=True)
class TwoSurvive(Format):
    def most_places(self, pool, entries):
        return 2

    def prizes(self, pool, entries, unplaced, buy_in):
        return Prizes([pool - pool // 2, pool // 2])

    def left_at_the_end(self, t):
        return 2


def test_a_format_says_when_play_ends_and_who_wins_what():
    event = tournament("ABCD", payouts=TwoSurvive()).beats("A", "C")
    assert event.t.phase is Phase.RUNNING
    assert event.beats("A", "D").t.phase is Phase.FINISHED
    assert event.money() == {"A": 100, "B": 100, "C": -100, "D": -100}


def test_formats_combine_and_a_later_one_overrules_an_earlier():
    bounty = Bounty(BountyKind.PROGRESSIVE, 50)
    settings = Settings("Both", bounty=bounty, satellite=Satellite("main", 400))
    for whole in settings.format, pickle.loads(pickle.dumps(settings)).format:
        assert (whole.stake(), whole.carried(50)) == (50, 25)
        assert whole.prizes(900, 9, 9, 100) == Prizes([400, 400, 100], seats=2)
    assert replace(settings, satellite=None).format.onward() is None
