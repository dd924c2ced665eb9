"""Seeded random hands, with stacks short enough to make every awkward case common."""

import os
from random import Random

from handforhand.engine import button, cards
from handforhand.engine.hand import betting, dealer
from handforhand.engine.hand.actions import Call, Check, Fold, RaiseTo
from handforhand.engine.hand.state import Hand, Setup, Stake
from handforhand.engine.rules import AnteKind, Blinds, ButtonRule, MinRaise, Rules

SCALE = int(os.environ.get("HANDFORHAND_TEST_SCALE", "1"))


def seeded(runs):
    """A generator for each run. A failing test's last line of output names the seed."""
    for seed in range(runs * SCALE):
        print("seed", seed)
        yield Random(seed)


def dealt_hand(rng):
    rules = Rules(*(rng.choice(list(kind)) for kind in (MinRaise, AnteKind, ButtonRule)))
    big = rng.choice([2, 10, 25, 100])
    blinds = Blinds(rng.choice([big // 2] * 5 + [big]), big, rng.choice([0, 1, big // 2, big]))
    seats = rng.sample(range(1, 11), rng.choice([2, 3, 4, rng.randint(2, 10)]))
    depths = rng.choice([(1, 3, 8), (2, 6, 40), (40,)])
    stakes = [Stake(seat, 100 + seat, rng.randint(1, big * rng.choice(depths))) for seat in seats]
    hand = Hand(Setup(rules, blinds, _positions(rng, rules, seats), tuple(stakes)))
    dealer.deal(hand, cards.nth_deck(rng.randrange(cards.POSSIBLE_DECKS)))
    return hand


def _positions(rng, rules, seats):
    if rules.button is ButtonRule.FORWARD or len(seats) == 2:
        return button.from_button(rng.choice(seats), seats)
    before = {*seats, *rng.sample(range(1, 11), 4)}  # the others went out in the last hand
    last = button.from_button(rng.choice(sorted(before)), before)
    return button.move(rules.button, last, seats, ())[0]


def legal_action(rng, hand):
    allowed = betting.legal(hand)
    draw = rng.random()
    if draw < 0.25 and allowed.raise_to:
        least, most = allowed.raise_to
        return RaiseTo(rng.choice([least, least, most, rng.randint(least, most)]))
    if draw > (0.75 if allowed.to_call else 0.97):
        return Fold()
    return Call() if allowed.to_call else Check()


def turns(rng, hand):
    """Plays the hand out, pausing before each action."""
    while not hand.over:
        yield hand.to_act
        dealer.act(hand, hand.to_act.seat, legal_action(rng, hand))


def finished_hand(rng):
    hand = dealt_hand(rng)
    for _ in turns(rng, hand):
        pass
    return hand
