from collections import Counter
from dataclasses import astuple

import pytest

from handforhand.engine import button
from handforhand.engine.button import Positions, clockwise
from handforhand.engine.rules import ButtonRule
from tests.engine.hand.chance import seeded

FORWARD, DEAD = ButtonRule.FORWARD, ButtonRule.DEAD
either_rule = pytest.mark.parametrize("rule", ButtonRule)


def after(rule, last, seated, newcomers=()):
    """The next button, small blind and big blind, and the seats that wait."""
    positions, dealt_in = button.move(rule, Positions(*last), seated, newcomers)
    return astuple(positions), set(seated) - dealt_in


def test_clockwise_starts_left_of_a_seat_whether_or_not_it_is_taken():
    assert clockwise({9, 2, 5}, 5) == clockwise({9, 2, 5}, 7) == [9, 2, 5]


def test_the_two_left_of_the_first_button_post_and_heads_up_the_button_does():
    assert button.from_button(5, {2, 5, 9}) == Positions(5, 9, 2)
    assert button.from_button(5, {2, 5}) == Positions(5, 5, 2)


@either_rule
@pytest.mark.parametrize("players", range(2, 11))
def test_in_an_orbit_everyone_has_each_position_once(rule, players):
    seats = range(1, players + 1)
    orbit = [astuple(button.from_button(1, seats))]
    while len(orbit) < players:
        orbit.append(after(rule, orbit[-1], seats)[0])
    assert [sorted(held) for held in zip(*orbit, strict=True)] == [list(seats)] * 3


def test_a_forward_button_may_let_someone_skip_a_blind():
    assert after(FORWARD, (1, 2, 3), {1, 3, 4, 5}) == ((3, 4, 5), set())


def test_a_dead_button_falls_on_the_empty_seat_of_the_small_blind():
    assert after(DEAD, (1, 2, 3), {1, 3, 4, 5}) == ((2, 3, 4), set())


def test_when_the_big_blind_goes_out_the_small_blind_is_dead_and_then_the_button():
    assert after(DEAD, (1, 2, 3), {1, 2, 4, 5}) == ((2, 3, 4), set())
    assert after(DEAD, (2, 3, 4), {1, 2, 4, 5}) == ((3, 4, 5), set())


@either_rule
@pytest.mark.parametrize(
    ("left", "positions"), [({2, 3}, (3, 3, 2)), ({1, 3}, (3, 3, 1)), ({1, 2}, (2, 2, 1))]
)
def test_from_three_to_two_the_big_blind_moves_to_the_next_player(rule, left, positions):
    assert after(rule, (1, 2, 3), left) == (positions, set())


@either_rule
def test_when_heads_up_grows_the_big_blind_moves_to_the_next_player(rule):
    assert after(rule, (2, 2, 5), {2, 5, 7}, {7}) == ((2, 5, 7), set())
    assert after(rule, (2, 2, 5), {2, 3, 5}, {3}) == ((3, 5, 2), set())


@either_rule
def test_a_newcomer_between_the_button_and_the_small_blind_waits(rule):
    assert after(rule, (1, 3, 5), {1, 3, 4, 5, 7}, {4}) == ((3, 5, 7), {4})


@either_rule
def test_a_newcomer_may_come_in_as_the_big_blind(rule):
    assert after(rule, (1, 3, 5), {1, 3, 5, 6}, {6}) == ((3, 5, 6), set())


def test_a_newcomer_does_not_take_a_forward_button_and_make_the_blinds_post_again():
    assert after(FORWARD, (1, 3, 5), {1, 2, 3, 5}, {2}) == ((3, 5, 1), {2})


@either_rule
def test_a_newcomer_does_not_wait_unless_two_others_are_dealt_in(rule):
    assert after(rule, (1, 3, 5), {4, 5}, {4}) == ((5, 5, 4), set())


def test_a_forward_button_goes_by_before_a_newcomer_who_waited_is_dealt_in():
    seated = {1, 3, 4, 5, 7}
    assert after(FORWARD, (1, 3, 5), seated, {4}) == ((3, 5, 7), {4})
    assert after(FORWARD, (3, 5, 7), seated, {4}) == ((5, 7, 1), {4})
    assert after(FORWARD, (5, 7, 1), seated, {4}) == ((7, 1, 3), set())


def test_a_newcomer_takes_a_forward_button_or_small_blind_if_no_blind_is_then_repeated():
    assert after(FORWARD, (1, 3, 5), {1, 4, 5, 7}, {4}) == ((4, 5, 7), set())
    assert after(FORWARD, (1, 3, 5), {1, 5, 7}, {7}) == ((5, 7, 1), set())


@either_rule
def test_a_newcomer_waits_only_between_the_button_and_the_small_blind_and_not_for_long(rule):
    for rng in seeded(300):
        waited = Counter()
        for last, now, dealt_in, newcomers in comings_and_goings(rng, rule):
            waited = Counter({seat: waited[seat] + 1 for seat in newcomers - dealt_in})
            for seat, hands in waited.items():
                assert hands <= (2 if rule is FORWARD else 1)
                gaps = [(now.button, now.small_blind), (last.button, last.small_blind)]
                assert now.heads_up or any(button.between({seat}, *gap) for gap in gaps)


def comings_and_goings(rng, rule):
    """Each hand at a changing table: the last positions, the next, who plays and who waits."""
    chairs = range(1, rng.randint(2, 10) + 1)
    seated = set(rng.sample(chairs, rng.randint(2, len(chairs))))
    last, newcomers = button.from_button(rng.choice(sorted(seated)), seated), set()
    for _ in range(40):
        seated = {seat for seat in sorted(seated) if seat in newcomers or rng.random() > 0.12}
        while len(seated) < 2 or (len(seated) < len(chairs) and rng.random() < 0.3):
            arrival = rng.choice([seat for seat in chairs if seat not in seated])
            seated.add(arrival)
            newcomers.add(arrival)
        now, dealt_in = button.move(rule, last, seated, newcomers)
        assert seated - newcomers <= dealt_in <= seated
        yield last, now, dealt_in, newcomers
        last, newcomers = now, seated - dealt_in


@either_rule
def test_nobody_is_dealt_in_between_the_button_and_the_big_blind_but_the_small_blind(rule):
    for rng in seeded(300):
        for _, now, dealt_in, _ in comings_and_goings(rng, rule):
            order = clockwise(dealt_in, now.button)
            assert now.heads_up == (len(dealt_in) == 2)
            if now.heads_up:
                assert order == [now.big_blind, now.button]
            else:
                posting = [seat for seat in (now.small_blind, now.big_blind) if seat in dealt_in]
                assert order[: len(posting)] == posting
                assert now.big_blind in dealt_in - {now.button}


def test_under_a_dead_button_nobody_skips_or_repeats_the_big_blind():
    for rng in seeded(300):
        for last, now, dealt_in, newcomers in comings_and_goings(rng, DEAD):
            assert now.big_blind == clockwise(dealt_in, last.big_blind)[0] != last.big_blind
            if len(dealt_in - newcomers) > 1 and not (last.heads_up or now.heads_up):
                assert (now.button, now.small_blind) == (last.small_blind, last.big_blind)


def test_a_forward_button_goes_to_the_next_player_and_both_blinds_are_posted():
    for rng in seeded(300):
        for last, now, dealt_in, _ in comings_and_goings(rng, FORWARD):
            assert set(astuple(now)) <= dealt_in
            if last.heads_up or now.heads_up:
                assert now.big_blind == clockwise(dealt_in, last.big_blind)[0]
            else:
                assert now.button == clockwise(dealt_in, last.button)[0]
            assert now.big_blind != last.big_blind
