"""News for a whole field shares a write with whatever it can."""

from handforhand.v1 import table_pb2 as pb
from handforhand.v1.play_service_pb2 import ActRequest
from tests.e2e.cardroom import prompt_of, to_act, until
from tests.e2e.test_streams import announce, announcements


async def test_announcements_ride_with_the_next_action_and_none_is_lost_or_doubled(room):
    id, players = await room.running("ann", "bob", "cat")
    with players["ann"].seat(id) as seat:
        await until(seat, lambda _: seat.view.table.hand.HasField("turn"))
        cursor, actor = seat.cursor, players[to_act(seat.view.table)]
    prompt = await prompt_of(actor, id)
    for text in "one", "two", "three":
        await announce(room, id, text)
    await actor.play.Act(ActRequest(turn_id=prompt.turn_id, action={"kind": pb.ACTION_KIND_CALL}))

    heard = []

    def is_the_last(message):
        heard.append(message)
        return "three" in announcements(heard) and any(m.HasField("table") for m in heard)

    with players["ann"].seat(id, cursor) as seat:
        await until(seat, is_the_last)
    assert len(heard) < 4
    assert announcements(heard) == ["one", "two", "three"]
    assert [event.HasField("acted") for m in heard for event in m.table.events] == [True, False]
    assert {len(m.progress.leaders) for m in heard if m.HasField("progress")} == {3}
