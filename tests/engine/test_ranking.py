from itertools import pairwise

import pytest

from handforhand.engine import cards, ranking
from handforhand.engine.ranking import Category

# The best and the worst of each category that seven cards can make, from the top down.
LADDER = [
    ("AsKsQsJsTs2c3d", Category.STRAIGHT_FLUSH),
    ("5s4s3s2sAsKcKd", Category.STRAIGHT_FLUSH),
    ("AsAhAdAcKs2c3d", Category.FOUR_OF_A_KIND),
    ("2s2h2d2c3s3c3d", Category.FOUR_OF_A_KIND),
    ("AsAhAdKcKs2c3d", Category.FULL_HOUSE),
    ("2s2h2d3c3s5c7d", Category.FULL_HOUSE),
    ("AsKsQsJs9s2c3d", Category.FLUSH),
    ("7s5s4s3s2sKcKd", Category.FLUSH),
    ("AsKhQdJcTs2c3d", Category.STRAIGHT),
    ("6s5h4d3c2sKcKd", Category.STRAIGHT),
    ("5s4h3d2cAsKcKd", Category.STRAIGHT),
    ("AsAhAdKcQs2c3d", Category.THREE_OF_A_KIND),
    ("2s2h2d3c4s5c7d", Category.THREE_OF_A_KIND),
    ("AsAhKdKcQs2c3d", Category.TWO_PAIR),
    ("3s3h2d2c4s5c7d", Category.TWO_PAIR),
    ("AsAhKdQcJs2c3d", Category.PAIR),
    ("2s2h3d4c5s7c8d", Category.PAIR),
    ("AsKhQdJc9s2c3d", Category.HIGH_CARD),
    ("9s8h7d5c4s3c2d", Category.HIGH_CARD),
]


def rank(text):
    return ranking.rank(cards.parse(text))


@pytest.mark.parametrize(("seven", "category"), LADDER)
def test_a_hand_is_called_by_its_category(seven, category):
    assert ranking.category(rank(seven)) is category


def test_a_better_hand_has_a_lower_rank():
    assert all(rank(better) < rank(worse) for (better, _), (worse, _) in pairwise(LADDER))


def test_a_straight_does_not_go_round_the_ace():
    assert ranking.category(rank("QsKhAd2c3s7c8d")) is Category.HIGH_CARD


def test_a_straight_flush_needs_the_same_five_cards():
    assert ranking.category(rank("9s8s7s6s5h2sKd")) is Category.FLUSH


def test_the_fifth_card_breaks_a_tie_and_the_sixth_does_not():
    assert rank("AsAhKdQc9s3c2d") < rank("AsAhKdQc8s7c2d") == rank("AsAhKdQc8s3c2d")


def test_the_best_five_leave_out_what_does_not_play():
    assert cards.spell(ranking.best_five(cards.parse("Ks2cKd9h9c9s3d"))) == "KsKd9h9c9s"


@pytest.mark.parametrize(
    ("board", "holes", "kicker"),
    [
        ("As7d9h3s2c", "AhKd AdQc", "Kd"),
        ("AsKs9h3s2c", "AhJd AdTc 4c4d", "Jd"),  # both play the king
        ("As7d9h3s2c", "AhKd AcKc AdQc", "Kc"),  # a tie above a beaten hand
        ("AsAd9h9s2c", "Kh3d Qc3c", "Kh"),
        ("AsKs9s3d2c", "Qs4s Js5s", "Qs"),
        ("As7d9h3s2c", "AhKd AdKc", None),  # a tie
        ("As7d9h3s2c", "AhKd KhKc", None),  # a higher pair
        ("As7d9h3s2c", "Ah9d Ad7c", None),  # a higher second pair
        ("2s3d4h5sKc", "6h9d Ad9c", None),  # a higher straight
        ("As7d9h3s2c", "AhKd", None),
    ],
)
def test_a_kicker_decides_only_between_hands_of_the_same_name(board, holes, kicker):
    found = ranking.kicker([cards.parse(hole + board) for hole in holes.split()])
    assert kicker == (None if found is None else cards.NAMES[found])
