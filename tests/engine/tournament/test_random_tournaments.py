"""Whole tournaments on a virtual clock. `Inspector` has what is checked after each command."""

from random import Random

import pytest

from handforhand.engine.table.state import Table
from handforhand.engine.tournament import seating
from handforhand.engine.tournament.state import Phase, Tournament
from handforhand.records import tables as table_records
from handforhand.records import tournaments as records
from handforhand.v1.table_pb2 import TABLE_STATE_CLOSED
from handforhand.views import ids, tournament_events, tournaments
from tests.engine.hand.chance import SCALE, seeded
from tests.engine.table.audience import A_WATCHER, Audience
from tests.engine.tournament.random_events import RandomEvent
from tests.engine.tournament.reach import EVERYTHING

ID = "t0123456789abcdef"


@pytest.mark.parametrize("seed", range(25 * SCALE))
def test_a_freezeout_keeps_the_rules_and_has_one_winner(seed):
    event = RandomEvent(Random(seed), plain=True)
    event.play_out()
    t = event.tournament
    assert t.phase is Phase.FINISHED
    assert t.entries[t.out[-1]].stack == len(event.players) * t.settings.starting_stack


def test_any_format_under_any_director_ends_with_its_ledger_balanced():
    reached = set()
    for random in seeded(130):
        event = RandomEvent(random)
        event.play_out()
        assert sum(line.amount for line in event.inspector.lines) == 0
        reached |= event.reached
    assert EVERYTHING - reached == set()


def test_any_format_survives_a_draw_in_pieces(monkeypatch):
    monkeypatch.setattr(seating, "SEATED_AT_ONCE", 2)
    for random in seeded(15):
        event = RandomEvent(random)
        event.play_out()
        assert sum(line.amount for line in event.inspector.lines) == 0


class Watched(RandomEvent):
    """Each table is followed from its first hand by a watcher and by one of its players."""

    def __init__(self, random):
        self.audiences = {}
        super().__init__(random)

    def after_table(self, number, events):
        super().after_table(number, events)
        table = self.tables[number]
        if number not in self.audiences:
            self.audiences[number] = Audience(ids.within(ID, number))
            for viewer in A_WATCHER, table.order.sitters[0].player if table.order else "p0":
                self.audiences[number].join(Table(), viewer)
        self.audiences[number].check(table, events, self.now)


@pytest.mark.parametrize("seed", range(2000, 2000 + 12 * SCALE))
def test_a_table_s_stream_adds_up_to_its_snapshot(seed):
    event = Watched(Random(seed))
    event.play_out()
    views = [view for each in event.audiences.values() for view in each.views.values()]
    assert all(view.table.state == TABLE_STATE_CLOSED for view in views)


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
            assert list(self.replayed.layout.by_size) == list(self.tournament.layout.by_size)
            assert list(self.replayed.layout.resting) == list(self.tournament.layout.resting)
            assert tournaments.prize_list(self.replayed) == tournaments.prize_list(self.tournament)

    def after_table(self, number, events):
        super().after_table(number, events)
        if self.commits % 5 == 0:
            stored = table_records.encode_state(self.tables[number])
            self.tables[number] = table_records.decode_state(stored)


@pytest.mark.parametrize("seed", range(1000, 1000 + 15 * SCALE))
def test_stored_events_and_snapshots_rebuild_the_same_tournament(seed):
    event = Restarting(Random(seed))
    event.play_out()
    assert event.replayed == event.tournament
