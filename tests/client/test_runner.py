import grpc
import pytest

from handforhand.client import NotAllowedNow, TableView
from handforhand.client.bots.runner import respond
from handforhand.v1.play_service_pb2 import PlayResponse
from handforhand.v1.table_pb2 import Action
from handforhand.v1.tournament_pb2 import Progress


class RefusedSeat:
    def __init__(self, reason):
        self.view, self.reason, self.tries = TableView(), reason, 0
        self.progress = Progress()

    async def act(self, prompt, action):
        self.tries += 1
        raise NotAllowedNow(grpc.StatusCode.FAILED_PRECONDITION, self.reason, "refused", {})


async def take_a_turn(seat):
    await respond(None, "t1", seat, PlayResponse(prompt={"turn_id": "1"}), lambda spot: Action())


async def test_a_bot_keeps_its_seat_at_a_stopped_table():
    seat = RefusedSeat("JOURNAL_DAMAGED")
    await take_a_turn(seat)
    assert seat.tries == 1


async def test_a_bots_own_mistake_is_raised():
    with pytest.raises(NotAllowedNow):
        await take_a_turn(RefusedSeat("RAISE_TOO_SMALL"))
