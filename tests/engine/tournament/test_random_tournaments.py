"""Whole tournaments on a virtual clock. `Inspector` has what is checked after each command."""

import os
from random import Random

import pytest

from handforhand.engine.tournament.state import Phase, Tournament
from handforhand.records import tables as table_records
from handforhand.records import tournaments as records
from handforhand.views import tournament_events, tournaments
from tests.engine.tournament.random_events import RandomEvent

SCALE = int(os.environ.get("HANDFORHAND_TEST_SCALE", "1"))
ID = "t0123456789abcdef"


@pytest.mark.parametrize("seed", range(60 * SCALE))
def test_a_freezeout_keeps_the_rules_and_has_one_winner(seed):
    event = RandomEvent(Random(seed), plain=True)
    event.play_out()
    t = event.tournament
    assert t.phase is Phase.FINISHED
    assert t.entries[t.out[-1]].stack == len(event.players) * t.settings.starting_stack


@pytest.mark.parametrize("seed", range(300 * SCALE))
def test_any_format_under_any_director_ends_with_its_ledger_balanced(seed):
    event = RandomEvent(Random(seed))
    event.play_out()
    assert sum(line.amount for line in event.inspector.lines) == 0


class Restarting(RandomEvent):
    """Goes on from what would have been stored, as a service does after a crash."""

    def __init__(self, random):
        self.replayed, self.commits = Tournament(), 0
        super().__init__(random)

    def after_tournament(self, events):
        super().after_tournament(events)
        for event in records.decode_events(records.encode_events(events)):
            self.replayed.record(event)
        self.replayed.take_news()
        tournament_events.broadcast(ID, self.tournament, events, self.now)
        self.commits += 1
        if self.commits % 20 == 0 or self.tournament.over:
            assert self.replayed == self.tournament
            self.replayed = records.decode_state(records.encode_state(self.replayed))
            assert self.replayed == self.tournament
            assert list(self.replayed.by_stack) == list(self.tournament.by_stack)
            assert list(self.replayed.busted) == list(self.tournament.busted)
            assert list(self.replayed.floor.by_size) == list(self.tournament.floor.by_size)
            assert tournaments.prize_list(self.replayed) == tournaments.prize_list(self.tournament)

    def after_table(self, number, events):
        super().after_table(number, events)
        if self.commits % 5 == 0:
            stored = table_records.encode_state(self.tables[number])
            self.tables[number] = table_records.decode_state(stored)


@pytest.mark.parametrize("seed", range(1000, 1000 + 40 * SCALE))
def test_stored_events_and_snapshots_rebuild_the_same_tournament(seed):
    event = Restarting(Random(seed))
    event.play_out()
    assert event.replayed == event.tournament
