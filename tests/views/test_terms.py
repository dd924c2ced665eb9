"""Settings reach the API and come back by their declarations alone."""

from dataclasses import dataclass, replace

import pytest

from handforhand.engine import declaring
from handforhand.engine.declaring import setting
from handforhand.engine.refusals import InvalidField
from handforhand.engine.room.state import RoomSettings
from handforhand.engine.rules import Blinds
from handforhand.engine.tournament.settings import MOST_REPEATS, Settings, TopUp
from handforhand.records.codec import Mismatch
from handforhand.v1.settings_pb2 import AddOn, TournamentSettings
from handforhand.v1.table_pb2 import TableSettings
from handforhand.views import terms
from handforhand.views.translation import Translation


@dataclass(frozen=True)
class Offer:
    amount: int = setting(500, name="chips", between=(1, 1000))
    price: int = setting(0, otherwise=lambda offer: 2 * offer.fee)
    fee: int = setting(0, between=(0, lambda offer: offer.amount))
    level: int = 3


OFFER = Translation(Offer, AddOn, {})


def test_what_is_not_given_takes_its_default_and_an_optional_zero_is_given():
    assert OFFER.read(AddOn(fee=4)) == Offer(500, 8, 4, 3)
    assert OFFER.read(AddOn(fee=4, price=0, chips=0)) == Offer(500, 0, 4, 3)
    assert OFFER.write(Offer()) == AddOn(chips=500, price=0, level=3)


def test_a_refusal_uses_the_name_in_the_api_and_blames_the_bound_before_what_it_bounds():
    with pytest.raises(InvalidField, match=r"^offer\.chips must be from 1 to 1,000, not -1$"):
        declaring.check(Offer(amount=-1), "offer.")
    with pytest.raises(InvalidField, match=r"^fee must be from 0 to 500, not 501$"):
        declaring.check(Offer(fee=501))


def test_a_field_that_only_one_side_has_is_found_at_once():
    @dataclass(frozen=True)
    class More(Offer):
        limit: int = 0

    with pytest.raises(Mismatch, match="limit"):
        Translation(More, AddOn, {})


def test_rebuys_and_the_add_on_take_their_defaults_from_the_event():
    given = TournamentSettings(
        name="Friday", starting_stack=700, buy_in=30, rebuy={"level": 5}, add_on={"price": 0}
    )
    settings = terms.read_tournament(given)
    assert settings.rebuy == TopUp(700, 30, 0, 5, MOST_REPEATS)
    assert settings.add_on == TopUp(700, 0, 0, 5, 1)
    assert terms.read_tournament(terms.tournament(settings)) == settings


def test_a_bad_buy_in_is_not_blamed_on_the_rebuy_that_takes_its_price_from_it():
    with pytest.raises(InvalidField, match=r"^buy_in "):
        terms.read_tournament(TournamentSettings(name="F", buy_in=-1, rebuy={"level": 1})).check()


def test_a_name_alone_is_an_event():
    assert terms.read_tournament(TournamentSettings(name="Friday")) == Settings("Friday")


def test_a_table_stored_before_it_had_a_setting_shows_the_default():
    table = terms.read_table(TableSettings(name="Cash", blinds={"big_blind": 10}))
    assert table == RoomSettings("Cash", Blinds(5, 10), 200, 1000)
    assert terms.table(replace(table, return_time=None, absence_limit=None)) == terms.table(table)
