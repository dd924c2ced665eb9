import json

import grpc

from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.showing import commentary, words
from handforhand.client import Denied
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1.table_service_pb2 import WatchTableResponse

ALL_IN_BY_THE_BLINDS = "starting_stack = 50\nbounty.amount = 300"


def test_a_tournament_is_told_to_its_end(cli):
    id = cli.tournament("ann bob", ALL_IN_BY_THE_BLINDS)
    with cli.watching(f"tournament watch {id}") as output:
        cli.text(f"tournament announce {id} 'Shuffle up'")
        cli.text(f"tournament start {id}")
        told = output.read()
    for news in "Shuffle up", "(first draw)", "knocks out", "takes place 1, for 20.00 USD":
        assert news in told
    assert told.endswith("Finished, with 2 entries.\n")
    [line] = cli.text(f"tournament watch {id} --json").splitlines()
    assert json.loads(line)["snapshot"]["tournament"]["progress"]["prize_pool"] == 2000


def test_a_table_is_told_until_it_closes(cli):
    line = "table create --name Cash --blinds 50/100 --action-time 50ms --time-bank 0s"
    id = cli.json(f"{line} --hand-pause 0s")["table"]["id"]
    with cli.watching(f"table watch {id}") as output:
        for player in "ann", "bob":
            cli.text(f"table sit-down {id} {player} 5000")
        cli.until(f"table show {id}", lambda shown: "'away': True" in str(shown))
        cli.text(f"table close {id}")
        told = output.read()
    for news in "Hand 1, at 50/100", "posts the big blind, 100", "folds", "wins 100", "leaves with":
        assert news in told
    assert told.endswith("The table is closed.\n")


async def test_a_watch_outlives_a_short_lived_token(stack):
    async def expiring(_, cursor):
        yield WatchTableResponse(cursor=cursor + "x")
        if not cursor:
            raise Denied(grpc.StatusCode.UNAUTHENTICATED, "TOKEN_EXPIRED", "expired", {})

    tokens = map(str, range(9))
    async with Desk(stack.address, lambda: next(tokens), as_json=True) as desk:
        assert [message.cursor async for message in desk.follow(expiring)] == ["x", "xx"]


def test_a_message_tells_the_clock_once_and_names_players_as_others_see_them():
    progress = pb.Progress(state=pb.TOURNAMENT_STATE_RUNNING)
    winner = {"player_id": "7", "display_name": "Ann"}
    events = [
        pb.TournamentEvent(milestone=pb.MILESTONE_CLOCK_CHANGED),
        pb.TournamentEvent(knockout={"player_id": "8", "display_name": "Bob", "shares": [winner]}),
        pb.TournamentEvent(milestone=pb.MILESTONE_LEVEL_BEGAN),
    ]
    told = list(commentary.in_tournament(events, progress, "USD"))
    assert told == ["Ann knocks out Bob.", words.status(progress)]
