from itertools import permutations

import pytest

from handforhand.engine import cards


def test_cards_count_from_the_two_of_clubs_to_the_ace_of_spades():
    assert cards.parse("2c2d3cAs") == (0, 1, 4, 51)


def test_what_is_spelt_reads_back():
    assert cards.parse(cards.spell(range(52))) == tuple(range(52))


@pytest.mark.parametrize("text", ["A", "AsK", "1s", "Ax", "as", "10s", "As Kh"])
def test_a_misspelt_card_is_refused(text):
    with pytest.raises(ValueError, match="is not a card"):
        cards.parse(text)


@pytest.mark.parametrize("number", [0, 1, 10**40, cards.POSSIBLE_DECKS - 1])
def test_a_deck_has_each_card_once(number):
    assert sorted(cards.nth_deck(number)) == list(range(52))


def test_every_top_two_cards_come_equally_often():
    tops = [cards.nth_deck(10**50 + number)[:2] for number in range(52 * 51)]
    assert sorted(tops) == list(permutations(range(52), 2))


def test_the_highest_numbers_still_order_the_bottom_of_the_deck():
    bottoms = {cards.nth_deck(n * cards.POSSIBLE_DECKS // 24)[-4:] for n in range(24)}
    assert bottoms == set(permutations(range(48, 52)))
