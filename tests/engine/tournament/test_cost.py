"""The work for a hand does not grow with the field. Lines run are counted, and not time."""

import sys
from random import Random

from handforhand.engine.orders import Outcome, Result
from handforhand.engine.tournament import cashier, desk, flow, hands
from handforhand.engine.tournament.alarms import alarms
from handforhand.engine.tournament.settings import Settings
from handforhand.engine.tournament.state import Tournament
from handforhand.records import tournaments as records
from handforhand.views import tournament_events
from tests.engine.tournament.story import LEVELS
from tests.engine.uncompiled import uncompiled

NOW = 1_000_000


def lines_run_for_twenty_hands(entries):
    t, chance = Tournament(), Random(1)
    flow.create(t, Settings("Big", 1000, LEVELS, buy_in=100), NOW)
    for n in range(entries):
        cashier.register(t, f"p{n}", f"p{n}", NOW)
    flow.run(t, NOW, chance, lambda: desk.start(t, NOW))
    while t.unseated:
        flow.proceed(t, NOW, chance)
    t.take_news()

    def commit(command, *arguments):
        flow.run(t, NOW, chance, lambda: command(t, *arguments, NOW))
        events = t.take_news()
        alarms(t, events), records.encode_events(events)
        tournament_events.broadcast("t0123456789abcdef", t, events, NOW)

    lines = 0

    def count(*_):
        nonlocal lines
        lines += 1
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        for _ in range(20):
            table = t.layout.tables[min(t.layout.due)]
            commit(hands.deal, table.number, table.deal_at)
            order = hands.open_order(t, table.number)
            loser, winner, *rest = (s for s in order.sitters if s.dealt_in)
            stacks = {loser: 0, winner: winner.stack + loser.stack} | {s: s.stack for s in rest}
            outcomes = (Outcome(s.entry, n, 0, s.away, (winner.entry,)) for s, n in stacks.items())
            commit(hands.record, table.number, Result(order.hand, tuple(outcomes), 0, NOW), "")
    finally:
        sys.settrace(before)
    assert t.left == entries - 20
    return lines


def growth():
    return lines_run_for_twenty_hands(9 * 2000) / lines_run_for_twenty_hands(9 * 50)


def test_a_hand_costs_the_same_in_a_field_forty_times_the_size():
    assert uncompiled(growth) < 1.1  # compiled lines cannot be counted
