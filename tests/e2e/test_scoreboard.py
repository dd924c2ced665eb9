"""What someone who opens a tournament midway, or after its end, can read of it."""

import asyncio
from itertools import pairwise

import pytest

from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import table_service_pb2 as tables
from handforhand.v1 import tournament_pb2
from handforhand.v1 import tournament_service_pb2 as lobby
from tests.e2e.cardroom import eventually, refused

NAMES = {"zoe": "Zoë Strauß", "ann": "Ann Lee", "lee-2": "李小龍", "bob": "Bob"}


async def found(room, id, query, **more):
    request = lobby.ListStandingsRequest(tournament_id=id, query=query, **more)
    pages = [page async for page in room.pages(room.tournaments.ListStandings, request)]
    entries = [(entry.rank, entry.player_id) for page in pages for entry in page.entries]
    assert {page.total_size for page in pages} == {len(entries)}
    return entries


async def log_of(client, id, topic=0):
    request = lobby.ListLogLinesRequest(tournament_id=id, topic=topic, page_size=4)
    pages = client.pages(client.tournaments.ListLogLines, request)
    return [line async for page in pages for line in page.lines]


async def history_of(room, id, *entries):
    request = lobby.GetTournamentHistoryRequest(tournament_id=id, entry_ids=entries)
    return await room.tournaments.GetTournamentHistory(request)


@pytest.fixture
async def played(room):
    id, players = await room.running(*"abcdefg", table_size=3, buy_in=100)
    request = desk.AnnounceRequest(tournament_id=id, text="Good luck", reason="not for players")
    await room.director.Announce(request)
    await room.play_out(id, players)
    return id


async def test_a_search_keeps_the_ranks_of_the_whole_field(room):
    id = await room.create(timing={"hand_pause": {"seconds": 60}})
    await room.enter_roster(id, NAMES)
    await room.start(id)
    for player, chips in ("bob", 50), ("ann", -50):
        request = desk.CorrectStackRequest(tournament_id=id, player_id=player, chips=chips)
        await room.director.CorrectStack(request)
    assert await found(room, id, "") == [(1, "bob"), (2, "zoe"), (2, "lee-2"), (4, "ann")]
    assert await found(room, id, " LEE ", page_size=1) == [(2, "lee-2"), (4, "ann")]
    assert await found(room, id, "zoe strauss") == await found(room, id, "OË") == [(2, "zoe")]
    assert await found(room, id, "小") == [(2, "lee-2")]
    assert await found(room, id, ".*") == []
    assert (await room.entry(id, "ann")).rank == 4
    await room.cancel(id, desk.CANCELLATION_SETTLE)
    assert await found(room, id, "e") == [(2, "zoe"), (2, "lee-2"), (4, "ann")]


async def test_a_large_field_is_mapped_searched_and_sampled_within_bounds(room):
    id = await room.create(timing={"hand_pause": {"seconds": 60}}, table_size=2)
    await room.enter_roster(id, {f"n{n}": "" for n in range(1, 1102)})
    await room.start(id)
    request = tables.ListTableSummariesRequest(tournament_id=id, page_size=9999)

    async def drawn():
        """A big field is seated in pieces."""
        pages = [page async for page in room.pages(room.tables.ListTableSummaries, request)]
        return sum(len(table.seats) for page in pages for table in page.tables) == 1101 and pages

    pages = await eventually(drawn)
    assert [(len(page.tables), page.total_size) for page in pages] == [(500, 551), (51, 551)]
    assert sum(sum(table.stacks) for page in pages for table in page.tables) == 1_101_000
    entry = await room.entry(id, "n1100")
    table = [*pages[0].tables, *pages[1].tables][entry.table_number - 1]
    assert (table.id, entry.seat in table.seats) == (entry.table_id, True)
    assert await found(room, id, "n110") == [(1, "n110"), (1, "n1100"), (1, "n1101")]
    history = await history_of(room, id, 500, 501)
    assert (history.samples[0].players_left, history.samples[0].average_stack) == (1101, 1000)
    assert [bool(line.points) for line in history.stacks] == [True, False]
    assert await log_of(room, id, lobby.LOG_TOPIC_MOVES) == []  # the first draw is no news
    await room.cancel(id, desk.CANCELLATION_SETTLE)
    request = lobby.ListLogLinesRequest(tournament_id=id, topic=lobby.LOG_TOPIC_ELIMINATIONS)
    assert (await room.tournaments.ListLogLines(request)).total_size == 1101
    assert (await history_of(room, id)).samples[-1].players_left == 1101


async def test_the_map_has_each_tables_hand(room):
    id, _ = await room.running(*"abcd", table_size=2)
    dealt = await asyncio.gather(room.dealt(f"{id}-1"), room.dealt(f"{id}-2"))
    listed = await room.tables.ListTableSummaries(
        tables.ListTableSummariesRequest(tournament_id=id)
    )
    assert [(t.state, t.hand_id) for t in listed.tables] == [(t.state, t.hand.id) for t in dealt]


async def test_the_history_runs_from_the_start_to_the_winner(room, played):
    history, standings = await history_of(room, played), await room.standings(played)
    first, last = history.samples[0], history.samples[-1]
    tournament = await room.tournament(played)
    assert (first.time, first.players_left, first.biggest_stack) == (tournament.start_time, 7, 1000)
    assert (last.time, last.players_left, last.average_stack) == (tournament.end_time, 1, 7000)
    assert all(a.players_left >= b.players_left for a, b in pairwise(history.samples))
    assert [line.player_id for line in history.stacks] == [e.player_id for e in standings[:5]]
    winner = history.stacks[0].points
    assert [point.sample for point in winner] == list(range(len(history.samples)))
    assert (winner[0].stack, winner[-1].stack) == (1000, 7000)
    assert history.stacks[1].points[-1].sample < winner[-1].sample
    with refused("INVALID_FIELD"):
        await history_of(room, played, 8)


async def test_the_log_is_whole_newest_first_and_keeps_reasons_from_players(room, played):
    lines = await log_of(room, played)
    assert [line.number for line in lines] == list(range(len(lines), 0, -1))
    assert lines[0].event.milestone == tournament_pb2.MILESTONE_FINISHED
    by_topic = {topic: await log_of(room, played, topic) for topic in lobby.LogTopic.values()[1:]}
    for topic, own in by_topic.items():
        assert [line.event for line in own] == [line.event for line in lines if line.topic == topic]

    out = [line.event.entry_changed.entry for line in by_topic[lobby.LOG_TOPIC_ELIMINATIONS]]
    assert [e.place for e in out if e.id] == [e.place for e in await room.standings(played)]
    moves = [line.event.entry_changed.seat_change for line in by_topic[lobby.LOG_TOPIC_MOVES]]
    assert any(0 < move.from_table_number != move.to_table_number > 0 for move in moves)
    given = [line.directive for line in reversed(lines) if line.HasField("directive")]
    assert given == await room.directives(played)
    assert given[-1].reason == "not for players"

    for role in auth.ROLE_PLAYER, auth.ROLE_OBSERVER:
        seen = await log_of(await room.acting_as(role, "a"), played)
        assert [line.event for line in seen] == [line.event for line in lines]
        assert "Good luck" in str(seen)
        assert not any(line.HasField("directive") for line in seen)


async def test_hands_can_be_listed_from_the_latest(room, played):
    request = tables.ListHandsRequest(event_id=played, newest_first=True, page_size=2)
    pages = room.pages(room.tables.ListHands, request)
    assert [hand async for page in pages for hand in page.hands] == (await room.hands(played))[::-1]
