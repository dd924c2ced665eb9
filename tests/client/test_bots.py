from collections import Counter
from functools import cache
from random import Random

import pytest

from handforhand.client.bots import odds, plausible
from handforhand.engine.button import Positions
from handforhand.engine.hand.events import Acted, BoardDealt, Move, PotAwarded
from handforhand.engine.orders import Order, Sitter, Wish
from handforhand.engine.rules import HOUSE, TDA, Blinds
from handforhand.engine.table import play
from handforhand.engine.table.state import Table
from handforhand.simulation.sight import Sight
from handforhand.views import requests

BIG_BLIND = 100
BLINDS = Blinds(BIG_BLIND // 2, BIG_BLIND, BIG_BLIND)


def play_hand(bots, stacks, random, blinds=BLINDS, rules=HOUSE):
    """The first has the button. An illegal action raises."""
    sitters = tuple(
        Sitter(seat, seat, str(seat), "Bot", stack, 0, Wish(), True, 0)
        for seat, stack in enumerate(stacks, start=1)
    )
    positions = Positions(1, 2, 3) if len(stacks) > 2 else Positions(1, 1, 2)
    table = Table()
    play.take_order(table, Order(1, 1, 10, rules, blinds, positions, 1, sitters), 0, random)
    sight = Sight("s1", table, table.hand)
    while table.playing:
        player, spot = sight.next_turn()
        action = requests.action(bots[int(player) - 1](spot))
        play.act(table, player, 1, table.turn.number, action, 0)
    return table


@cache
def at_a_full_table(big_blinds, hands=300):
    """How often each thing happens: for each player dealt in, or else for each hand."""
    random, seen = Random(1), Counter()
    for _ in range(hands):
        stacks = [round(big_blinds * BIG_BLIND * random.uniform(0.8, 1.2)) for _ in range(9)]
        table = play_hand([plausible(random) for _ in stacks], stacks, random)
        events, kinds = table.news, [type(event) for event in table.news]
        before_flop = events[: kinds.index(BoardDealt)] if BoardDealt in kinds else events
        put_in = [e for e in before_flop if type(e) is Acted and e.move in (Move.CALL, Move.RAISE)]
        seen["plays"] += len({acted.seat for acted in put_in}) / 9
        seen["opens small"] += bool(put_in and put_in[0].stack and put_in[0].move is Move.RAISE)
        seen["steal"] += bool(put_in) and not table.hand.board
        seen["flop"] += bool(table.hand.board)
        seen["showdown"] += len(table.hand.live()) > 1
        seen["bust"] += not all(player.stack for player in table.hand.players)
        seen["side pot"] += kinds.count(PotAwarded) > 1
    return {what: count / hands for what, count in seen.items()}


def test_deep_stacks_play_a_quarter_of_their_hands_and_seldom_go_broke():
    often = at_a_full_table(100)
    assert 0.2 < often["plays"] < 0.3
    assert 0.4 < often["flop"] < 0.75
    assert 0.1 < often["showdown"] < 0.3
    assert often["bust"] < 0.03


def test_short_stacks_push_or_fold():
    often = at_a_full_table(8)
    assert often["opens small"] < 0.02
    assert often["steal"] > 0.25
    assert often["bust"] > 0.08
    assert often["side pot"] > 0.01


def always_calls(random):
    return lambda spot: spot.check_or_call()


def at_random(random):
    def bot(spot):
        total = random.randint(spot.prompt.raise_to.min, spot.prompt.raise_to.max)
        return random.choice([spot.check_or_fold(), spot.check_or_call(), spot.raise_to(total)])

    return bot


def always_all_in(random):
    return lambda spot: spot.all_in()


@pytest.mark.parametrize("opponent", [always_calls, at_random, always_all_in])
def test_it_beats_a_bot_that_ignores_its_cards(opponent):
    random, hands, won = Random(1), 500, 0
    ours = [plausible(random), plausible(random)]
    for _ in range(hands):
        bots = random.sample([*ours, opponent(random), opponent(random)], 4)
        hand = play_hand(bots, [4000] * 4, random).hand
        won += sum(hand.at[bots.index(bot) + 1].stack - 4000 for bot in ours)
    assert won / 2 / hands > BIG_BLIND / 4


def test_it_acts_legally_with_any_stacks_and_blinds():
    random = Random(1)
    for _ in range(400):
        big = random.choice([1, 2, 15, 100, 10**9])
        blinds = Blinds(random.randint(0, big), big, random.choice([0, big, 50 * big]))
        depths = random.choices([1, 2, 10, 300], k=random.randint(2, 10))
        stacks = [random.randint(1, depth * big) for depth in depths]
        bots = [random.choice([plausible, plausible, at_random])(random) for _ in stacks]
        hand = play_hand(bots, stacks, random, blinds, random.choice([HOUSE, TDA])).hand
        assert hand.over


def test_starting_hands_are_in_a_players_order():
    shares = [
        odds.top_share(hand.split()) for hand in ("As Ah", "Kd Ad", "9c 9d", "Jh Th", "7c 2d")
    ]
    assert shares == sorted(set(shares))
    assert shares[0] == 6 / 1326


def test_made_hands_are_in_a_players_order():
    board = ["Kh", "9h", "6h", "6c", "Td"]
    hands = ("9c 9d", "Ah 2h", "Qc Jd", "Ac 6d", "Ac Kd", "Kc 2d", "Ac 9d", "3c 3d", "Ac 2d")
    strengths = [odds.strength(hand.split(), board) for hand in hands]
    assert strengths == sorted(set(strengths), reverse=True)


@pytest.mark.parametrize(
    ("cards", "board", "outs"),
    [
        ("Ah 2h", "Kh 9h 6c", 9),
        ("8c 7d", "Kh 9h 6c", 8),
        ("Ac 2d", "3h 4s Kc", 4),
        ("8h 7h", "Kh 9h 6c", 15),
        ("2c 2d", "9h 8h 7h 6h", 0),
        ("Ah 2h", "Kh 9h 6c 4d Js", 0),
    ],
)
def test_it_counts_its_outs(cards, board, outs):
    assert odds.outs(cards.split(), board.split()) == outs
