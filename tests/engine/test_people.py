"""Ids and names that look alike."""

import pytest

from handforhand.engine import purchases
from handforhand.engine.people import NameTaken, People, SimilarPlayerId
from handforhand.engine.refusals import InvalidField
from handforhand.engine.text import folded, require_name
from handforhand.engine.timing import Timing
from handforhand.engine.tournament import cashier, desk
from handforhand.engine.units import MINUTE
from handforhand.records.tournaments import decode_state, encode_state
from tests.engine.tournament.story import lobby

ALIKE = [
    ("milo", "Milo"),
    ("milo", "milo "),
    ("milo", "\u00a0milo"),
    ("milo", "mi\u200blo"),
    ("milo", "\uff4d\uff49\uff4c\uff4f"),
    ("Zo\u00e9", "Zoe\u0301"),
    ("Zo\u00e9", "ZO\u00c9"),
    ("Strau\u00df", "STRAUSS"),
    ("Ann Lee", "Ann  Lee"),
]


def register(event, player, name=""):
    return event.do(cashier.register, player, name, event.now)


@pytest.mark.parametrize(("first", "second"), ALIKE)
def test_an_id_like_one_in_the_event_is_refused_and_pays_nothing(first, second):
    event = lobby([first])
    with pytest.raises(SimilarPlayerId) as refusal:
        register(event, second, "Somebody else")
    assert (refusal.value.facts, event.money()) == ({"other": first}, {first: -100})


@pytest.mark.parametrize(("first", "second"), ALIKE)
def test_nobody_takes_a_name_that_another_shows(first, second):
    event = lobby()
    register(event, "p1", first)
    with pytest.raises(NameTaken):
        register(event, "p2", second)
    with pytest.raises(NameTaken):
        cashier.register(decode_state(encode_state(event.t)), "p2", second, event.now)


@pytest.mark.parametrize("pair", [("Zoe", "Zo\u00e9"), ("ann lee", "annlee"), ("p1", "p01")])
def test_what_reads_differently_is_different(pair):
    assert folded(pair[0]) != folded(pair[1])


def test_withdrawing_frees_an_id_and_a_name():
    event = lobby(["milo"])
    event.do(cashier.unregister, "milo")
    register(event, "Milo")
    assert event.money() == {"Milo": -100}


def test_an_entry_that_waits_for_approval_holds_its_id_and_name_until_it_is_refused():
    event = lobby(["milo"], timing=Timing(approval_time=MINUTE))
    with pytest.raises(SimilarPlayerId):
        register(event, "Milo", "M")
    with pytest.raises(NameTaken):
        register(event, "m2", "Milo")
    event.do(purchases.refuse, 1, "")
    assert register(event, "Milo").number == 2


def test_a_re_entry_keeps_its_name_and_nobody_else_takes_it_meanwhile():
    event = lobby("BCD", late_levels=2, re_entries=1)
    register(event, "A", "Ann")
    event.do(desk.start, event.now)
    event.deal().beats("B", "A")
    with pytest.raises(NameTaken):
        register(event, "E", "ann")
    register(event, "A")
    assert (event["A"].id, event["A"].name) == (5, "Ann")


def test_look_alikes_who_are_already_in_an_event_each_remain_themselves():
    people = People([("milo", "Milo"), ("Milo", "Milo")])
    people.require_distinct("Milo", "Milo")
    people.remove("milo", "Milo")
    assert (people.similar_to("milo"), people.is_taken("milo", "other")) == ("Milo", True)


def test_a_name_of_invisible_characters_is_empty():
    with pytest.raises(InvalidField, match="must not be empty"):
        require_name("display_name", "\u200b \u2060")
