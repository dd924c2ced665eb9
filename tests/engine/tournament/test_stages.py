"""Flights, their Day 2, and shootouts. `Inspector` has what is checked after each command."""

from collections import Counter
from dataclasses import replace
from functools import partial

import pytest

from handforhand.engine import editing, silences
from handforhand.engine.hand.actions import Call, RaiseTo
from handforhand.engine.ledger import THE_HOUSE, LineKind
from handforhand.engine.refusals import InvalidField
from handforhand.engine.tournament import (
    bans,
    cashier,
    deals,
    desk,
    edits,
    endings,
    penalties,
    places,
    seating,
    stages,
    tickets,
)
from handforhand.engine.tournament.entry import Destination
from handforhand.engine.tournament.events.stages import Arrived
from handforhand.engine.tournament.refusals import NotForThisStage, StagesUnfinished
from handforhand.engine.tournament.settings import Bounty, BountyKind, Payouts, Satellite, Stage
from handforhand.engine.tournament.staging import Close
from handforhand.engine.tournament.state import DealKind, Phase
from handforhand.engine.units import HOUR, MINUTE
from handforhand.simulation.venue import OPENING_TIME
from handforhand.views import tournaments
from handforhand.views.stages import id_of, whole
from tests.engine.hand.chance import SCALE
from tests.engine.tournament.reach import BETWEEN_STAGES
from tests.engine.tournament.staged import ID, RandomStage, RandomStages, stories
from tests.engine.tournament.story import BY, TOP_TWO, lobby

HALF, ROUND = {"end_share": 5000}, {"shootout": True}
REFUND, SETTLE = desk.Cancellation


def stacks(story):
    return {entry.player: entry.stack for entry in story.t.alive()}


def ranking(story):
    t = story.t
    return [(e.player, places.place(t, e), e.account.prize) for e in places.standings(t)]


def net(*every):
    totals = Counter()
    for story in every:
        totals.update(story.money())
    return {player: total for player, total in totals.items() if total}


def test_flights_make_one_pool_and_one_list_of_places():
    a, b, day_2 = stories(HALF, HALF, fee=10, guarantee=1000, payouts=TOP_TWO)
    a.begin("AB").beats("A", "B")
    b.begin("CDEF").beats("C", "D").beats("E", "F")
    assert (a.t.phase, a.prizes, b.prizes) == (Phase.FINISHED, {}, {})
    assert day_2.takes(b).t.phase is Phase.REGISTERING
    assert stacks(day_2.takes(a, b)) == {"A": 2000, "C": 2000, "E": 2000}
    day_2.beats("A", "C").beats("E", "A")
    # F went out with three quarters of the flight still in, and B and D with all of theirs.
    assert day_2.places == {"E": 1, "A": 2, "C": 3, "F": 4, "B": 5, "D": 5}
    lost = dict.fromkeys("BCDF", -110)
    assert net(a, b, day_2) == {"E": 590, "A": 190, **lost, THE_HOUSE: 60 - 400}
    assert [sum(line.amount for line in each.lines) for each in (a, b, day_2)] == [0, 0, 0]


def test_a_flight_finishes_its_hands_after_its_last_level_and_day_2_takes_up_the_earliest():
    a, b, day_2 = stories({"end_level": 1}, {"end_level": 2}, table_size=2)
    a.begin("ABCD").wait(10 * MINUTE).chops("A")
    assert a.wait(MINUTE).dealing == [2]
    assert a.beats("B", "D").t.over
    assert b.begin("EF").wait(20 * MINUTE).chops("E").t.over
    assert day_2.takes(b, a).t.clock.level == 2
    assert stacks(day_2) == {"B": 2000, **dict.fromkeys("ACEF", 1000)}


def test_those_out_together_in_a_flights_last_round_do_not_go_through():
    a, day_2 = stories({"end_share": 7500}, table_size=2)
    assert a.begin("ABCD").t.hand_for_hand
    assert not a.beats("A", "C").t.over
    assert stacks(day_2.takes(a.beats("B", "D"))) == {"A": 2000, "B": 2000}


@pytest.mark.parametrize("order", [1, -1])
def test_who_qualifies_twice_keeps_the_larger_stack_and_is_paid_for_the_other(order):
    payouts = Payouts(shares=(4000, 3000, 2000, 1000))
    a, b, day_2 = stories(HALF, HALF, bounty=Bounty(BountyKind.PROGRESSIVE, 40), payouts=payouts)
    a.begin("AB").beats("A", "B")
    b.begin("ACDE").beats("A", "CD")
    day_2.takes(*[a, b][::order])
    assert stacks(day_2) == {"A": 3000, "E": 1000}
    assert (day_2["A"].bounty, day_2.bounties) == (80, {"A": 60})
    assert ranking(day_2)[2:] == [("A", 3, 60), ("D", 4, 30), ("C", 4, 30), ("B", 6, 0)]
    assert day_2.t.prizes == (274, 206, 60, 60)  # what third place would have had goes upwards


def test_a_second_stack_wins_nothing_if_the_flights_ended_short_of_the_money():
    a, b, day_2 = stories(HALF, HALF, payouts=TOP_TWO)
    a.begin("AB").beats("A", "B")
    b.begin("ACDE").beats("A", "CD")
    assert ranking(day_2.takes(a, b))[2] == ("A", 3, 0)


def throws_out(flight, player, *told):
    flight.do(desk.disqualify, player, BY)
    for other in told:
        other.do(bans.hear, bans.imposed_here(flight.t))
    return flight


def test_one_whom_a_flight_disqualifies_is_put_out_of_the_others_and_cannot_enter_again():
    a, playing, to_come, _ = stories(HALF, HALF, HALF, late_levels=2, re_entries=1)
    playing.begin("XCDE")
    to_come.enter("XF")
    throws_out(a.begin("XABG"), "X", playing, to_come, playing)
    assert playing.beats("C", "D").places == {"X": 4, "D": 3, "E": 2, "C": 1}
    assert net(to_come) == {"F": -100}
    for player in "X", "x":
        with pytest.raises(cashier.CannotReEnter, match="disqualified"):
            to_come.enter(player)


def test_a_disqualification_elsewhere_does_not_turn_a_satellites_seat_into_money():
    a, b, _ = stories(HALF, HALF)
    b.do(tickets.admit, "seat", "X", "X", 100)
    throws_out(a.begin("XABG"), "X", b)
    assert (b.begin("CDE").places, b.money()["X"]) == ({"X": 4}, -100)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("refunded", [False, True])
def test_day_2_gives_nothing_to_one_disqualified_in_any_flight_though_nobody_told_it(
    order, refunded
):
    payouts = Payouts(shares=(3000, 2000, 1500, 1000, 1000, 500, 500, 500))
    a, b, c, d, day_2 = stories(HALF, HALF, HALF, HALF, payouts=payouts)
    a.begin("XA").beats("X", "A")
    b.begin("XB").beats("X", "B")
    c.begin("XC").beats("C", "X")
    throws_out(d.begin("XDEF"), "X")
    d.do(desk.cancel, REFUND, d.now, d.chance, BY) if refunded else d.beats("D", "EF")
    day_2.takes(*[a, b, c, d][::order])
    assert "X" not in stacks(day_2)
    assert {(e.disqualified, e.account.prize) for e in day_2.t.by_player["X"]} == {(True, 0)}
    assert sum(day_2.t.prizes) == (600 if refunded else 1000)


def test_an_event_whose_survivors_are_all_disqualified_is_refunded():
    a, b, day_2 = stories(HALF, HALF)
    throws_out(a.begin("XY"), "Y")
    throws_out(b.begin("XY"), "X")
    assert day_2.takes(a, b).t.refunded and net(a, b, day_2) == {}


def test_those_who_lose_a_flights_last_hand_to_a_disqualified_player_do_not_go_through():
    a, b, day_2 = stories(HALF, HALF, bounty=Bounty(BountyKind.PROGRESSIVE, 50))
    throws_out(a.begin("XAB"), "X").beats("X", "AB")
    assert (a.t.over, a.t.staging.close.survivors) == (True, 0)
    every = a, b.begin("CDEF"), day_2.takes(a)
    seen = whole([tournaments.tournament(id_of(ID, s.t.settings.stage), s.t, s.now) for s in every])
    assert (seen.entries, seen.players_left) == (7, 4)
    day_2.takes(b.beats("C", "DE"))
    assert stacks(day_2) == {"C": 3000, "F": 1000}
    assert sum(day_2.t.prizes) == 7 * 100 + 3 * 50  # nobody could collect those three bounties


def test_a_disqualification_on_day_2_takes_back_what_a_second_stack_was_paid():
    a, b, day_2 = stories(HALF, HALF, payouts=Payouts(shares=(4000, 3000, 2000, 1000)))
    a.begin("XB").beats("X", "B")
    b.begin("XCDE").beats("X", "CD")
    assert day_2.takes(a, b).prizes["X"] == 60
    throws_out(day_2, "X")
    assert (day_2.t.over, net(a, b, day_2)["X"], day_2.t.account.prize) == (True, -200, 600)


@pytest.mark.parametrize("order", [1, -1])
def test_what_is_left_of_a_penalty_in_any_flight_is_served_on_day_2(order):
    a, b, c, day_2 = stories(HALF, HALF, HALF)
    a.begin("XA").do(penalties.give, "X", 5, 0, BY)
    b.begin("XB").do(penalties.give, "X", 3, 0, BY)
    a.beats("A", "X")
    b.beats("X", "B")
    c.begin("XCDE").beats("X", "CD")
    assert day_2.takes(*[a, b, c][::order])["X"].penalty == 8


def test_a_silence_follows_a_player_to_the_next_stage_whether_or_not_they_are_still_in():
    a, b, day_2 = stories(HALF, HALF)
    for speaker in "A", "B", "C", silences.EVERYONE:
        a.do(silences.set_silence, speaker, True, BY)
    a.do(silences.set_silence, "C", False, BY)
    day_2.takes(a.begin("ABCD").beats("A", "BD"), b.begin("AE").beats("A", "E"))
    assert day_2.t.silenced == ("A", "B")
    day_2.do(silences.set_silence, "A", False, BY)
    assert day_2.takes(a).t.silenced == ("B",)  # a parcel that comes again changes nothing


def test_a_silence_follows_a_player_through_every_round_of_a_shootout():
    first, second, last = stories(ROUND, ROUND)
    first.do(silences.set_silence, "A", True, BY)
    assert last.takes(second.takes(first.begin("AB"))).t.silenced == ("A",)


def test_day_2_waits_for_its_flights_and_for_its_own_time():
    a, day_2 = stories(HALF, start_at=OPENING_TIME + HOUR)
    with pytest.raises(StagesUnfinished):
        day_2.do(desk.start, day_2.now, BY)
    with pytest.raises(NotForThisStage, match="one of its flights"):
        day_2.enter("A")
    day_2.takes(a.begin("ABCD").beats("A", "BC"))
    with pytest.raises(NotForThisStage):
        day_2.do(cashier.unregister, "A")
    assert day_2.wait(OPENING_TIME + HOUR - 1 - day_2.now).t.phase is Phase.REGISTERING
    assert day_2.wait(1).t.phase is Phase.RUNNING


def test_day_2_does_not_miss_a_start_for_which_a_flight_was_late():
    a, day_2 = stories(HALF, start_at=OPENING_TIME + MINUTE)
    day_2.wait(HOUR).takes(a.begin("ABCD").beats("A", "BC"))
    assert day_2.t.phase is Phase.RUNNING


def test_a_cancelled_flight_refunds_its_own_entries_only():
    a, b, day_2 = stories(HALF, HALF)
    a.begin("AB").beats("A", "B")
    with pytest.raises(NotForThisStage):
        b.begin("CD").do(desk.cancel, SETTLE, b.now, b.chance, BY)
    with pytest.raises(deals.CannotDeal):
        b.do(deals.propose, DealKind.ICM, 0, {})
    b.do(desk.cancel, REFUND, b.now, b.chance, BY)
    assert net(a, b, day_2.takes(a, b)) == {"A": 100, "B": -100}


def test_cancelling_the_event_waits_for_its_flights_and_refunds_them_all():
    a, b, day_2 = stories(HALF, HALF, fee=7, bounty=Bounty(BountyKind.KNOCKOUT, 40))
    a.begin("AB").beats("A", "B")
    with pytest.raises(StagesUnfinished):
        day_2.do(desk.cancel, SETTLE, day_2.now, day_2.chance, BY)
    day_2.do(desk.cancel, REFUND, day_2.now, day_2.chance, BY)
    for flight in a, b.begin("CD"):
        assert not day_2.t.over
        flight.do(endings.call_off, "the event is off", flight.now)
        day_2.takes(flight)
    assert (day_2.t.refunded, day_2.t.cancelled_because) == (True, BY.reason)
    assert net(a, b, day_2) == {}


def test_a_shootout_plays_each_table_to_its_winner_and_the_others_tie():
    first, final = stories(ROUND, table_size=4, payouts=Payouts(shares=(5000, 3000, 2000)))
    assert first.begin("ABCDEFG").seats == "ACEG BDF"
    first.beats("B", "DF").beats("A", "C")
    with pytest.raises(NotForThisStage):
        first.do(desk.move, "A", Destination(2, 0), BY)
    assert (first.seats, first.moves) == ("A-EG B", [])
    first.wait(15 * MINUTE).beats("G", "AE")
    assert (stacks(final.takes(first)), final.t.clock.level) == ({"B": 1000, "G": 1000}, 1)
    final.beats("B", "G")
    assert final.places == {"B": 1, "G": 2, **dict.fromkeys("ACDEF", 3)}
    assert final.prizes == {"B": 438, "G": 262}


def test_a_round_with_one_tables_worth_sends_everyone_on_unplayed():
    first, second, final = stories(ROUND, ROUND, table_size=3)
    first.begin("ABCD").beats("A", "C").beats("B", "D")
    assert (second.takes(first).t.over, second.t.last_hand) == (True, 0)
    assert final.takes(second).beats("B", "A").places == {"B": 1, "A": 2, "C": 3, "D": 3}


def test_a_stage_changes_only_what_is_its_own():
    a, day_2 = stories(HALF, guarantee=500)
    a.enter("A").do(edits.edit, replace(a.t.settings, name="Early", most_entries=5), a.now, BY)
    day_2.do(edits.edit, replace(day_2.t.settings, guarantee=600), day_2.now, BY)
    for story, change in (a, {"buy_in": 1}), (a, {"guarantee": 1}), (day_2, {"guarantee": 1}):
        with pytest.raises(editing.SettingFixed):
            story.do(edits.edit, replace(story.t.settings, **change), story.now, BY)
    with pytest.raises(InvalidField, match="only when an event is created"):
        day_2.do(edits.edit, replace(day_2.t.settings, stages=()), day_2.now, BY)


FLIGHT, LAST = Stage("1", end_level=1), Stage("Last")


@pytest.mark.parametrize(
    ("plan", "terms", "problem"),
    [
        ((LAST,), {}, "from 2 to 20"),
        ((Stage("1"), LAST), {}, "either a flight"),
        ((FLIGHT, Stage("2", shootout=True), LAST), {}, "cannot mix"),
        ((FLIGHT, Stage("2", end_level=1)), {}, "has only a name"),
        ((FLIGHT, FLIGHT, LAST), {}, "name of their own"),
        ((replace(FLIGHT, start_at=1), LAST), {}, "already passed"),
        ((replace(FLIGHT, start_at=2**41), LAST), {"start_at": 2**41}, "the last stage's"),
        ((replace(FLIGHT, current=True), LAST), {}, "the whole event's"),
        ((FLIGHT, LAST), {"satellite": Satellite("t", 5)}, "cannot go with stages"),
        ((Stage("1", shootout=True), LAST), {"late_levels": 1}, "cannot go with a shootout"),
    ],
)
def test_stages_that_make_no_sense_are_refused(plan, terms, problem):
    with pytest.raises(InvalidField, match=problem):
        lobby(stages=plan, **terms)


def test_any_stages_in_any_pieces_lose_no_chip_and_no_cent_and_pass_the_audit(monkeypatch):
    monkeypatch.setattr(stages, "TICKETS_AT_ONCE", 3)
    monkeypatch.setattr(places, "PLACED_AT_ONCE", 2)
    reached = set()
    for seed in range(16 * SCALE):
        event = RandomStages(seed)
        lines = [line for stage in event.stages for line in stage.inspector.lines]
        assert sum(line.amount for line in lines if line.kind is LineKind.CARRIED) == 0
        assert event.audit().discrepancies == [], seed
        reached = reached.union(*(stage.reached for stage in event.stages))
    assert BETWEEN_STAGES - reached == set()


class AllInAgainstTheDisqualified(RandomStage):
    def field_size(self):
        return 3

    def meddle(self):
        self.absence = 0
        for player in self.players:
            self.attempt(partial(cashier.register, player=player, name=player, now=self.now))
        self.attempt(lambda t: desk.start(t, self.now))

    def choose(self, legal):
        self.attempt(lambda t: desk.disqualify(t, "p0", BY))
        return RaiseTo(legal.raise_to[-1]) if legal.raise_to else Call()


def test_a_flight_that_sends_nobody_on_passes_the_audit():
    event = stories(HALF)[-1].t.settings
    flights = (AllInAgainstTheDisqualified(seed, event, 1, [], False) for seed in range(99))
    flight = next(each for each in flights if each.tournament.staging.close == Close(1, 0))
    assert flight.record.audit().discrepancies == []


def test_the_audit_finds_a_ticket_that_is_not_what_was_sent():
    event = next(e for e in map(RandomStages, range(2, 99)) if e.stages[-1].tournament.hands)
    record = event.stages[-1].record
    events, at = record.places_of(Arrived, lambda each: each.ticket.stack)[0]
    ticket = events[at].ticket
    for change, what in ({"stack": ticket.stack + 1}, "its stack"), ({"bounty": 1}, "its bounty"):
        events[at] = Arrived(replace(ticket, **change))
        found = event.audit().discrepancies
        assert any("from stage" in each.where and what in each.problem for each in found)
    events[at] = Arrived(ticket)
    del event.stages[0]
    assert "its record is missing" in event.audit().discrepancies[0].problem


def test_no_commit_grows_with_the_field_between_stages(monkeypatch):
    monkeypatch.setattr(seating, "SEATED_AT_ONCE", 10)
    monkeypatch.setattr(stages, "TICKETS_AT_ONCE", 10)
    monkeypatch.setattr(places, "PLACED_AT_ONCE", 10)
    flight, day_2 = stories({"end_level": 1})
    flight.begin([f"p{n}" for n in range(90)])
    sizes = []
    for story in flight, day_2:
        story.after_tournament = lambda events: sizes.append(len(events))
    flight.wait(10 * MINUTE).chops([t.seats[1].player for t in flight.t.layout.tables.values()])
    assert day_2.takes(flight.wait(MINUTE)).wait(MINUTE).t.left == 90
    assert max(sizes) < 45
