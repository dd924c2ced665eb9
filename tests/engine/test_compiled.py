"""The compiled engine is the engine: it plays alike, and never outlives an edit."""

import copy
import hashlib
import os
import pickle
import runpy
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from random import Random

import pytest

import handforhand
from handforhand.engine import button, cards
from handforhand.engine.hand import betting, dealer
from handforhand.engine.hand.actions import Call, RaiseTo, RaiseTooLarge
from handforhand.engine.hand.state import Hand, Setup, Stake
from handforhand.engine.refusals import Refusal
from handforhand.engine.rules import HOUSE, Blinds
from handforhand.engine.table import play
from handforhand.runtime.process.version import engine_is_compiled
from handforhand.simulation.rehearsal import Rehearsal
from tests.engine.uncompiled import uncompiled
from tests.simulation.events import event

FINDER = Path(__file__).parents[2] / "scripts/compiled_finder.py"


def all_in_heads_up(stack):
    stakes = Stake(1, 1, stack), Stake(2, 2, stack)
    hand = Hand(Setup(HOUSE, Blinds(1, 2), button.from_button(1, [1, 2]), stakes))
    dealer.deal(hand, cards.parse("AsAh7c2dKdQd3s8h9c"))
    with pytest.raises(RaiseTooLarge):
        dealer.act(hand, 1, RaiseTo(stack + 1))
    dealer.act(hand, 1, RaiseTo(betting.legal(hand).raise_to[1]))
    dealer.act(hand, 2, Call())
    return hand


def every_hand_of_a_rehearsal():
    rehearsal, played = Rehearsal(event(), 40, "1"), hashlib.sha256()
    rehearsal.after_hand = lambda it, table: played.update(repr(it.tables[table].history).encode())
    rehearsal.play()
    return [rehearsal.tournament.hands, played.hexdigest()]


@pytest.mark.skipif(not engine_is_compiled(), reason="the engine is not compiled")
def test_a_seed_plays_the_same_compiled_and_not():
    assert every_hand_of_a_rehearsal() == uncompiled(every_hand_of_a_rehearsal)


def test_it_is_compiled_wherever_that_is_required():
    assert engine_is_compiled() or os.environ.get("HANDFORHAND_COMPILE") != "required"


@pytest.mark.parametrize("stack", [2**62 - 1, 2**63, 10**30])
def test_chips_are_exact_beyond_a_machine_word(stack):
    assert [player.stack for player in all_in_heads_up(stack).players] == [2 * stack, 0]


def test_events_can_be_copied_and_pickled():
    events = all_in_heads_up(100).log
    assert copy.deepcopy(events) == pickle.loads(pickle.dumps(events)) == events


def test_every_refusal_can_give_its_facts():
    """One that is defined in a compiled module cannot."""
    kinds = [Refusal]
    for kind in kinds:
        kinds += kind.__subclasses__()
        assert kind.__new__(kind).facts == {}, kind
    assert play.StaleTurn in kinds


def test_a_decks_number_is_read_one_card_at_a_time():
    random = Random(1)
    drawn = [random.randrange(cards.POSSIBLE_DECKS) for _ in range(20)]
    for number in 0, cards.POSSIBLE_DECKS - 1, *drawn:
        deck, left = cards.nth_deck(number), list(range(52))
        for card in deck:
            number, index = divmod(number, len(left))
            assert left.pop(index) == card
        assert not left


@pytest.mark.parametrize(
    ("edited", "is_used"),
    [
        ("engine/cards.py", False),
        ("engine/units.py", False),  # not compiled, but its constants are copied in
        ("simulation/turns.py", False),
        ("simulation/venue.py", True),
    ],
)
def test_a_compiled_copy_is_used_only_while_its_sources_are_the_checkouts(
    tmp_path, monkeypatch, edited, is_used
):
    ours, theirs = tmp_path / "checkout/handforhand", tmp_path / "copy/handforhand"
    for name in "engine/cards", "engine/units", "simulation/turns", "simulation/venue":
        for file in ours / f"{name}.py", theirs / f"{name}.py":
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("LIMIT = 1\n")
    for name in "engine/cards", "simulation/turns":
        (theirs / f"{name}{EXTENSION_SUFFIXES[0]}").touch()
    monkeypatch.setattr(handforhand, "__path__", [str(ours)])
    monkeypatch.setattr(sys, "meta_path", sys.meta_path.copy())
    finder = runpy.run_path(str(FINDER))["Finder"]

    def is_found():
        return finder(theirs.parent).find_spec("handforhand.engine.cards", None) is not None

    assert is_found()
    (ours / edited).write_text("LIMIT = 2\n")
    assert is_found() == is_used
