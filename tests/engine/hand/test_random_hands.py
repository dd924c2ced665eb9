from dataclasses import astuple
from inspect import getmembers

import pytest

from handforhand.engine import ranking
from handforhand.engine.hand import betting, dealer, pots
from handforhand.engine.hand.actions import Call, Check, Fold, IllegalAction, RaiseTo
from handforhand.engine.hand.events import BetReturned, PotAwarded
from handforhand.engine.hand.state import Hand
from tests.engine.hand.chance import dealt_hand, finished_hand, seeded, turns


def picture(hand):
    """Everything about a hand, as values that compare."""
    return {
        **{name: it for name, it in getmembers(hand) if name[0] != "_" and not callable(it)},
        "log": list(hand.log),
        "at": list(hand.at),
        "unfolded": [player.seat for player in hand.unfolded],
        "after": {seat: player.seat for seat, player in hand.after.items()},
        "players": [astuple(player) for player in hand.players],
        "to_act": hand.to_act and hand.to_act.seat,
        "aggressor": hand.aggressor and hand.aggressor.seat,
        "mucked": [player.seat for player in hand.mucked],
    }


def rebuilt(hand, events=None):
    copy = Hand(hand.setup)
    for event in hand.log if events is None else events:
        copy.record(event)
    return copy


def before_the_pots(hand):
    return rebuilt(hand, [event for event in hand.log[:-1] if not isinstance(event, PotAwarded)])


def accepts(hand, action):
    try:
        dealer.act(rebuilt(hand), hand.to_act.seat, action)
    except IllegalAction:
        return False
    return True


def test_every_chip_is_in_a_stack_a_bet_or_a_pot():
    for rng in seeded(1500):
        hand = dealt_hand(rng)
        brought = sum(stake.stack for stake in hand.setup.stakes)
        for _ in turns(rng, hand):
            held = sum(player.stack + player.bet for player in hand.players)
            assert held + sum(pot.amount for pot in pots.cut(hand)) == brought
            assert min(player.stack for player in hand.players) >= 0
        assert sum(player.stack for player in hand.players) == brought


def test_a_refused_action_changes_nothing():
    for rng in seeded(150):
        hand = dealt_hand(rng)
        for player in turns(rng, hand):
            before = picture(hand)
            for seat, action in [
                (hand.players[(hand.players.index(player) + 1) % len(hand.players)].seat, Fold()),
                (player.seat, Check() if betting.legal(hand).to_call else Call()),
                (player.seat, RaiseTo(hand.price)),
                (player.seat, RaiseTo(player.bet + player.stack + 1)),
            ]:
                with pytest.raises(IllegalAction):
                    dealer.act(hand, seat, action)
            assert picture(hand) == before


def test_what_is_offered_is_exactly_what_is_accepted():
    for rng in seeded(250):
        hand = dealt_hand(rng)
        for player in turns(rng, hand):
            allowed = betting.legal(hand)
            assert accepts(hand, Fold())
            assert accepts(hand, Check()) == (allowed.to_call == 0)
            assert accepts(hand, Call()) == (allowed.to_call > 0)
            least, most = allowed.raise_to or (0, -1)
            for edge in (hand.least_raise, player.bet + player.stack):
                for total in (edge - 1, edge, edge + 1):
                    assert accepts(hand, RaiseTo(total)) == (least <= total <= most)


def test_the_events_alone_rebuild_the_state():
    for rng in seeded(200):
        hand = dealt_hand(rng)
        for _ in turns(rng, hand):
            assert picture(rebuilt(hand)) == picture(hand)
        assert picture(rebuilt(hand)) == picture(hand)


def test_nobody_wins_more_from_another_than_they_risked():
    for rng in seeded(1500):
        hand = finished_hand(rng)
        before = before_the_pots(hand)
        for player in before.players:
            won = hand.at[player.seat].stack - player.stack
            matched = sum(min(other.put_in, player.put_in) for other in before.players)
            assert won <= (0 if player.folded else matched + before.dead_money)


def test_no_pot_goes_past_a_better_hand_and_no_bet_goes_back_to_a_fold():
    for rng in seeded(1500):
        hand = finished_hand(rng)
        for event in hand.log:
            if isinstance(event, BetReturned):
                assert not hand.at[event.seat].folded
            if isinstance(event, PotAwarded) and len(event.contenders) > 1:
                ranks = {s: ranking.rank(hand.at[s].cards + hand.board) for s in event.contenders}
                best = [seat for seat, rank in ranks.items() if rank == min(ranks.values())]
                assert [share.seat for share in event.shares] == best
                assert all(hand.at[seat].shown for seat in best)
