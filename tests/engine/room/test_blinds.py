"""Sitting out does not dodge the big blind. `RoomStory.hands` says how to read the hands."""

from handforhand.engine.room import guests
from tests.engine.room.story import room


def after_missing_the_big_blind():
    story = room("ABCD")
    assert story.hands(1) == "abCd"
    assert story.ask(guests.set_away, "D", True).hands(2) == "bcA caB"
    return story


def test_a_player_who_missed_the_big_blind_waits_for_it():
    story = after_missing_the_big_blind().ask(guests.set_away, "D", False)
    assert story.hands(3) == "abC bcDa cdAb"


def test_a_player_who_missed_the_big_blind_may_post_it_and_does_so_once():
    story = room("ABCDE")
    story.hands(1)
    story.ask(guests.set_away, "D", True).hands(3)
    assert story.ask(guests.set_away, "D", False, True).hands(2) == "abCd+e bcDea"


def test_posting_does_not_buy_a_seat_between_the_button_and_the_small_blind():
    story = after_missing_the_big_blind().ask(guests.set_away, "D", False, True)
    assert story.hands(2) == "abC bcDa"


def test_a_player_who_is_back_before_the_big_blind_owes_nothing():
    story = room("ABCDE")
    story.hands(1)
    assert story.ask(guests.set_away, "E", True).hands(1) == "bcDa"
    assert story.ask(guests.set_away, "E", False).hands(1) == "cdEab"


def test_a_new_player_posts_nothing_extra():
    story = room("ABCD")
    story.hands(1)
    assert story.sit("X").hands(1) == "bcDxa"


def test_changing_seats_does_not_dodge_the_big_blind():
    story = room("ABCDE")
    story.hands(1)
    assert story.ask(guests.leave, "D").sit("D", 9).hands(2) == "bcEa ceDab"


def test_a_player_who_owes_takes_the_big_blind_against_the_only_other():
    story = after_missing_the_big_blind().ask(guests.leave, "A").ask(guests.leave, "B")
    assert story.ask(guests.set_away, "D", False).hands(2) == "cD dC"


def test_when_everyone_owes_the_game_starts_afresh():
    story = room("ABC")
    story.hands(1)
    for player in "ABC":
        story.ask(guests.leave, player)
    assert story.sit("A").sit("B").hands(2) == "bA aB"
