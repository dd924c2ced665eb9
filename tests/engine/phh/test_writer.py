import tomllib
from datetime import time

import pytest

from handforhand.engine import cards, phh
from handforhand.engine.button import Positions
from handforhand.engine.rules import AnteKind
from tests.engine.hand.chance import finished_hand, seeded
from tests.engine.hand.story import deal


def written(story, visible=None, **details):
    return tomllib.loads(phh.write(story.hand, details=details, visible=visible))


def test_a_hand_is_written_from_the_left_of_the_button():
    story = deal([900, None, 1000, 1100], positions=Positions(3, 4, 1), ante=100)
    story.play("raise 300", "fold", "call", "check", "bet 200", "fold")
    assert written(story, hand=7) == {
        "variant": "NT",
        "ante_trimming_status": False,
        "antes": [0, 100, 0],
        "blinds_or_straddles": [50, 100, 0],
        "min_bet": 100,
        "starting_stacks": [1100, 900, 1000],
        "actions": [
            *("d dh p1 AsAh", "d dh p2 KsKh", "d dh p3 QsQh", "p3 cbr 300", "p1 f", "p2 cc"),
            *("d db 2c7d9h", "p2 cc", "p3 cbr 200", "p2 f"),
        ],
        "seats": [4, 1, 3],
        "finishing_stacks": [1050, 500, 1450],
        "hand": 7,
    }


def test_heads_up_only_the_forced_bets_are_reversed():
    fields = written(deal([1000, 2000], ante=100).play("fold"))
    assert (fields["antes"], fields["blinds_or_straddles"]) == ([0, 100], [50, 100])
    assert (fields["starting_stacks"], fields["actions"][-1]) == ([1000, 2000], "p2 f")


def test_with_a_dead_small_blind_the_big_blind_is_p1():
    story = deal([None, 1000, 1000, 1000], positions=Positions(4, 1, 2), ante=30).call_down()
    fields = written(story)
    assert (fields["antes"], fields["blinds_or_straddles"]) == ([30, 0, 0], [100, 0, 0])


def test_a_big_blind_posted_out_of_turn_is_negative():
    story = deal([1000] * 4, posting=(3,)).call_down()
    assert written(story)["blinds_or_straddles"] == [50, 100, -100, 0]


def test_a_big_blind_ante_is_written_as_paid_and_everyones_as_owed():
    assert written(deal([1000, 140, 1000], ante=100).call_down())["antes"] == [0, 40, 0]
    each = written(deal([1000, 10, 1000], ante=25, ante_kind=AnteKind.EACH).call_down())
    assert (each["antes"], each["ante_trimming_status"]) == ([25] * 3, True)


def test_a_viewer_gets_their_own_cards_and_those_shown():
    actions = written(deal([1000] * 3).call_down(), visible={103})["actions"]
    assert actions[:3] == ["d dh p1 ????", "d dh p2 ????", "d dh p3 QsQh"]
    assert actions[-3:] == ["p1 sm AsAh", "p2 sm", "p3 sm"]


def test_events_that_are_not_the_hands_are_left_out():
    story = deal([1000] * 2).play("fold")
    plain = written(story)
    story.hand.log.insert(3, object())
    assert written(story) == plain


@pytest.mark.parametrize(
    "name",
    ["O'Hara", 'say "hi" \\', "x\n[2]\nvariant = 1", "'''", "\0\x1b\x7f\t\r", "李\U0001f0a1"],
)
def test_any_name_stays_text(name):
    details = {"players": [name, "\ufeff\xa0\u2028\U000e0001"], name: name}
    text = phh.write(deal([1000] * 2).play("fold").hand, details=details)
    assert len(text.splitlines()) == len(tomllib.loads(text))
    assert details.items() <= phh.read(text)[0].fields.items()


def test_half_a_surrogate_pair_is_replaced():
    assert written(deal([1000] * 2).play("fold"), table="a\ud800")["table"] == "a\ufffd"


def test_details_keep_their_types():
    details = {"time": time(20, 15), "time_limit": 2.5, "_final": True, "table": "7", "level": 7}
    assert details.items() <= written(deal([1000] * 2).play("fold"), **details).items()


def test_details_may_not_overrule_the_hand_or_hold_what_toml_cannot():
    story = deal([1000] * 2).play("fold")
    with pytest.raises(ValueError, match="seats"):
        written(story, seats=[1, 2])
    with pytest.raises(TypeError, match="None"):
        written(story, level=None)


def test_a_hand_under_way_has_no_history():
    with pytest.raises(ValueError, match="finished"):
        written(deal([1000] * 2))


@pytest.mark.parametrize("visible", [None, ()], ids=["all cards", "shown cards"])
def test_what_is_written_replays_to_the_same_stacks(visible):
    for rng in seeded(1000):
        hand = finished_hand(rng)
        [record] = phh.read(phh.write(hand, details={}, visible=visible))
        stacks = [player.stack for player in hand.players]
        assert phh.replay(record) == phh.Result(stacks, stacks)
        assert phh.replay(record, hand.setup.rules.min_raise).stacks == stacks


def test_no_unshown_card_of_another_is_written():
    for rng in seeded(500):
        hand = finished_hand(rng)
        viewer = rng.choice(hand.players)
        text = phh.write(hand, details={}, visible={viewer.entry})
        for player in hand.players:
            for card in player.cards:
                assert (cards.NAMES[card] in text) == (player is viewer or player.shown)
