"""pokerkit plays what we write, action by action, except where its rules are known to differ."""

import pytest
from pokerkit import HandHistory, parse_action

from handforhand.engine import phh
from handforhand.engine.hand.events import Post, Posted, PotAwarded
from handforhand.engine.hand.state import DeadBlind
from handforhand.engine.rules import AnteKind
from tests.engine.hand.chance import SCALE, finished_hand, seeded
from tests.engine.hand.story import deal

pytestmark = pytest.mark.filterwarnings("ignore:There is no reason for this player to fold")


def is_an_oracle_for(hand):
    """It prices calls from a short big blind, and gives out odd chips its own way.

    Heads-up with equal blinds, it also asks the big blind first.
    """
    blinds = hand.setup.blinds
    if len(hand.players) == 2 and blinds.small == blinds.big:
        return False
    posted = sum(e.amount for e in hand.log if isinstance(e, Posted) and e.kind is Post.BIG_BLIND)
    pots = [event for event in hand.log if isinstance(event, PotAwarded)]
    odd_chips = any(len({share.amount for share in pot.shares}) > 1 for pot in pots)
    return posted == blinds.big and not odd_chips


def played_by_pokerkit(text):
    history = HandHistory.loads(text)
    state = history.create_state()
    for action in history.actions:
        is_a_turn = action.split()[1] in ("f", "cc", "cbr")
        if not is_a_turn and state.actor_index is not None:
            # It asks the last player with chips to check.
            assert state.checking_or_calling_amount == 0
            state.check_or_call()
        if action.startswith("d db"):
            state.burn_card("??")
        parse_action(state, action)
    assert not state.status
    return state.stacks


@pytest.mark.parametrize("posting", [(1,), (3,), (4,), (3, 4)])
def test_a_big_blind_posted_out_of_turn_is_live_for_both(posting):
    story = deal([1000] * 4, posting=posting).play("raise 300", "fold").call_down()
    text = phh.write(story.hand, details={})
    assert played_by_pokerkit(text) == phh.replay(*phh.read(text)).stacks == story.stacks


@pytest.mark.parametrize("posting", [(), (3,)])
@pytest.mark.parametrize("ante", [0, 10])
@pytest.mark.parametrize("kind", AnteKind)
@pytest.mark.parametrize("stack", [1000, 130])
def test_a_dead_blind_is_in_the_main_pot_for_both(posting, ante, kind, stack):
    terms = {"ante": ante, "ante_kind": kind, "dead_blinds": (DeadBlind(3, 50),)}
    story = deal([1000, 1000, stack, 1000], posting=posting, **terms).call_down()
    text = phh.write(story.hand, details={})
    assert played_by_pokerkit(text) == phh.replay(*phh.read(text)).stacks == story.stacks


def test_random_hands_end_with_the_same_stacks():
    compared = 0
    for rng in seeded(700):
        hand = finished_hand(rng)
        if is_an_oracle_for(hand):
            text = phh.write(hand, details={}, visible=rng.choice([None, ()]))
            assert played_by_pokerkit(text) == [player.stack for player in hand.players], text
            compared += 1
    assert compared > 400 * SCALE
