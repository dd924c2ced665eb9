from math import inf, nan

import pytest

from handforhand.engine import phh
from handforhand.engine.button import Positions
from handforhand.engine.phh import fields
from handforhand.engine.rules import AnteKind, Blinds, MinRaise
from tests.engine.phh.records import record


def setup_of(stacks, **given):
    return fields.setup(record(stacks, **given), MinRaise.INCREMENT)


def test_heads_up_the_blinds_and_antes_are_reversed_and_the_stacks_are_not():
    setup = setup_of([1000, 2000], antes=[0, 30])
    assert (setup.positions, setup.blinds) == (Positions(2, 2, 1), Blinds(50, 100, 30))
    assert setup.rules.ante_kind is AnteKind.BIG_BLIND
    assert [stake.stack for stake in setup.stakes] == [1000, 2000]


def test_a_lone_blind_is_the_big_blind():
    hand = record([1000] * 3, "p2 cbr 200", "p3 f", "p1 f", blinds_or_straddles=[100, 0, 0])
    assert phh.replay(hand).stacks == [900, 1100, 1000]


@pytest.mark.parametrize("antes", [[25, 25, 25], [25, 25, 10]])
def test_a_short_ante_may_be_written_as_owed_or_as_paid(antes):
    setup = setup_of([1000, 1000, 10], antes=antes, ante_trimming_status=True)
    assert (setup.rules.ante_kind, setup.blinds.ante) == (AnteKind.EACH, 25)


def test_trimming_need_not_be_stated_when_everyone_covers_the_ante():
    assert setup_of([1000] * 3, antes=[25] * 3).rules.ante_kind is AnteKind.EACH


def test_a_short_big_blind_may_be_written_as_posted():
    assert setup_of([1000, 30, 1000], blinds_or_straddles=[50, 30, 0]).blinds == Blinds(50, 100)


def test_whole_numbers_may_be_written_as_floats():
    hand = record([1000.0, 1000.0], "p2 cbr 200.0", "p1 f", min_bet=100.0)
    assert repr(phh.replay(hand).stacks) == "[900, 1100]"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"variant": "PO"}, "variant is 'PO': only 'NT'"),
        ({"blinds_or_straddles": [50, 100, 200]}, "straddle"),
        ({"blinds_or_straddles": [50, 100, -50]}, "post of 50, which is not a big blind"),
        ({"blinds_or_straddles": [0, 0, -100]}, "no big blind"),
        ({"blinds_or_straddles": [0, 0, 0]}, "no big blind"),
        ({"blinds_or_straddles": [200, 100, 0]}, "above the big blind"),
        ({"blinds_or_straddles": [50, 100]}, "must list 3 players, not 2"),
        ({"blinds_or_straddles": [0.5, 1, 0]}, "0.5, which is not a whole number"),
        ({"min_bet": 50}, "the least bet is the big blind"),
        ({"min_bet": 200}, "the least bet is the big blind"),
        ({"min_bet": "100"}, "min_bet has '100'"),
        ({"antes": [0, 0, 100]}, "the same for everyone"),
        ({"antes": [2000] * 3}, "ante_trimming_status must be true:"),
        ({"antes": 0}, "antes must be an array"),
        ({"ante_trimming_status": "yes"}, "true or false"),
        ({"starting_stacks": [1000]}, "2 to 10 players, not 1"),
        ({"starting_stacks": [1000] * 11}, "2 to 10 players, not 11"),
        ({"starting_stacks": [1000, 0, 1000]}, "p2 no chips"),
        ({"starting_stacks": [1000, -5, 1000]}, "must be from 0"),
        ({"starting_stacks": [1000, inf, 1000]}, "inf, which is not a whole number"),
        ({"starting_stacks": [1000, True, 1000]}, "True, which is not a whole number"),
        ({"actions": "p3 f"}, "actions must be an array"),
        ({"finishing_stacks": [950, 1050]}, "must list 3 players"),
        ({"finishing_stacks": [950, 1050, nan]}, "not a number of chips"),
        ({"finishing_stacks": [950, 1050, "1000"]}, "not a number of chips"),
    ],
)
def test_a_bad_field_is_named_with_its_fault(given, cause):
    with pytest.raises(phh.BadRecord, match=cause) as refused:
        phh.replay(record([1000] * 3, "p3 f", "p1 f", **given))
    assert refused.value.action is None


@pytest.mark.parametrize("name", list(record([1000] * 2).fields))
def test_a_missing_field_is_named(name):
    hand = record([1000] * 2, "p2 f")
    del hand.fields[name]
    with pytest.raises(phh.BadRecord, match=f"{name} is missing"):
        phh.replay(hand)
