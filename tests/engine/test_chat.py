"""What may be said at a table, how often, and how much of it is kept."""

import pytest

from handforhand.engine import chat, silences
from handforhand.engine.chat import Remark, Talk, Voice
from handforhand.engine.refusals import InvalidField
from handforhand.engine.units import HOUR, SECOND
from tests.engine.room.story import BY, room

NOON = 1_000_000


def remark(speaker, at=NOON, voice=Voice.PLAYER):
    return Remark(0, at, voice, speaker, "nh")


def said(remarks):
    talk = Talk()
    for each in remarks:
        talk = talk.with_(each)
    return talk


@pytest.mark.parametrize(
    "text", ["", " \u200b", "\u202e", "a\nb", "\x1b[2J", "a\u2028b", "x" * 201]
)
def test_a_line_is_one_short_line_that_shows_something(text):
    with pytest.raises(InvalidField):
        chat.as_said(text)


def test_a_line_keeps_any_script_and_cannot_turn_the_text_around_it():
    family = "👩\u200d👧"
    assert chat.as_said(f" \u202e<b>שלום</b>\u2066 {family} ") == f"<b>שלום</b> {family}"


def test_one_speaker_says_five_lines_in_ten_seconds():
    talk = said(remark("ann", NOON + n * SECOND) for n in range(5))
    assert talk.wait_for(remark("ann", NOON + 4 * SECOND)) == 6 * SECOND
    assert talk.wait_for(remark("ann", NOON + 10 * SECOND)) == talk.wait_for(remark("bob")) == 0
    assert talk.wait_for(remark("ann", NOON - HOUR)) == 0  # the clock was set back


def test_a_crowd_can_neither_slow_the_players_nor_push_their_lines_out():
    crowd = [remark(f"fan{n}", voice=Voice.SPECTATOR) for n in range(100)]
    talk = said([remark("ann"), *crowd])
    assert talk.wait_for(remark("one more", voice=Voice.SPECTATOR)) == 10 * SECOND
    assert talk.wait_for(remark("ann")) == 0
    assert [each.speaker for each in talk.remarks] == ["ann", *(f"fan{n}" for n in range(70, 100))]


def test_a_table_that_talks_too_much_still_hears_the_staff():
    talk = said(remark(f"p{n % 10}") for n in range(20))
    assert talk.wait_for(remark("p0")) and not talk.wait_for(remark("dana", voice=Voice.STAFF))


def test_lines_last_an_hour_and_their_ids_go_on_rising():
    first = said([remark("ann"), remark("bob")])
    later = first.as_of(NOON + HOUR).with_(remark("cy", NOON + HOUR))
    ids = [each.id for each in (*first.remarks, *later.remarks)]
    assert len(later.remarks) == 1 and ids == sorted(set(ids))


def test_only_so_many_are_silenced_one_by_one():
    story = room()
    story.room.silenced = tuple(f"p{n}" for n in range(silences.MOST_SILENCED))
    with pytest.raises(silences.TooManySilenced):
        story.ask(silences.set_silence, "one more", True, BY)
    story.ask(silences.set_silence, silences.EVERYONE, True, BY)
    assert silences.EVERYONE in story.room.silenced


def test_the_players_chat_closes_only_for_an_all_in_near_the_money():
    assert chat.is_closed(True, [500, 0])
    assert not (chat.is_closed(False, [500, 0]) or chat.is_closed(True, [500, 1]))
    with pytest.raises(chat.ChatClosed):
        chat.voice_of(silenced=False, playing=True, seated_here=True, closed=True)
    watching = chat.voice_of(silenced=False, playing=False, seated_here=False, closed=True)
    assert watching is Voice.SPECTATOR
