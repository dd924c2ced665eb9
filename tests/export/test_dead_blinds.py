"""What is posted to come into a standalone table, in both forms of a hand."""

import tomllib

import pytest

from handforhand.cli.export.hands import as_phh
from handforhand.engine import phh
from handforhand.v1.table_pb2 import Table
from tests.engine.room.story import room
from tests.export.dealing import as_pokerstars, played

CASH = Table(id="s1", settings={"name": "Cash", "currency": "USD"})


def coming_back(missed):
    """C, who has just had the big blind, posts after missing that many hands."""
    story = room("ABCDEF")
    story.hands(1)
    story.sit_out("C").hands(missed)
    return story.sit_in("C", post=True)


def posts_in(story):
    text = as_pokerstars(story.wake().fold_round().table, event=CASH)
    return [line for line in text.splitlines() if ": posts " in line]


def test_pokerstars_text_has_the_site_s_words_for_dead_blinds():
    assert posts_in(coming_back(2))[2:] == ["C: posts small blind $0.50"]
    assert posts_in(coming_back(7))[2:] == ["C: posts small & big blinds $1.50"]


def test_a_dead_small_blind_with_no_live_one_before_it_is_written_as_an_ante():
    assert posts_in(coming_back(2).leave("E")) == [
        "C: posts the ante $0.50",
        "F: posts big blind $1",
    ]


def test_phh_counts_a_dead_blind_among_the_antes_and_says_so():
    table = coming_back(7).wake().fold_round().table
    text = as_phh(CASH, played(table))
    fields = tomllib.loads(text)
    assert fields["blinds_or_straddles"] == [50, 100, 0, 0, -100, 0]
    assert fields["antes"] == fields["_dead_blinds"] == [0, 0, 0, 0, 50, 0]
    assert phh.replay(*phh.read(text)).stacks == [player.stack for player in table.hand.players]
    with pytest.raises(phh.BadRecord, match="_dead_blinds has more than antes"):
        phh.replay(*phh.read(text.replace("_dead_blinds = [0", "_dead_blinds = [1")))
