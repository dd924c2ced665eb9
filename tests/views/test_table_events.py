"""What a table's watchers are told of its pots."""

from handforhand.engine.hand.actions import Call
from handforhand.records import audit_trail
from handforhand.v1.play_service_pb2 import PlayResponse
from handforhand.views import histories, table_events
from tests.engine.table.story import TableStory, order

TABLE = "s0000000000000000"


def last_call(story):
    """The events that watchers get for it."""
    table = story.table
    events = story.act(story.to_act, table.last_hand, table.turn.number, Call())
    told = table_events.broadcast(TABLE, table, events, story.now)
    return PlayResponse.FromString(told.shared).table.events


def pots_by_street(events):
    streets = [event.board_dealt for event in events if event.HasField("board_dealt")]
    return [[(pot.amount, list(pot.seats)) for pot in street.pots] for street in streets]


def test_every_street_of_a_run_out_has_the_side_pots_as_it_is_dealt_and_in_its_history():
    story = TableStory(order(stacks=(300, 1000, 700))).play("all-in", "all-in")
    expected = [[(900, [2, 3, 1]), (800, [2, 3])]] * 3
    assert pots_by_street(last_call(story)) == expected
    stored = audit_trail.decode_hand(audit_trail.encode_hand(story.table.history))
    assert pots_by_street(histories.as_events(TABLE, stored, ()).events) == expected
