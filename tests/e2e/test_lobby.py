"""Creating, entering, starting and listing."""

import asyncio
import uuid
from datetime import UTC, datetime

import pytest

from handforhand.runtime.redis.keys import JournalKeys
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import game_pb2 as game
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.table_service_pb2 import ListTablesRequest
from tests.e2e.cardroom import level, milestone, refused, rest, seconds, until


async def test_a_name_is_enough_and_the_reply_has_every_default(room):
    request = lobby.CreateTournamentRequest(settings={"name": "Пятница ♠ 金曜"})
    settings = (await room.tournaments.CreateTournament(request)).tournament.settings
    assert (settings.name, settings.table_size) == ("Пятница ♠ 金曜", 9)
    assert settings.rules == game.Rules(
        min_raise=game.MIN_RAISE_DOUBLE,
        ante_kind=game.ANTE_KIND_BIG_BLIND,
        button=game.BUTTON_RULE_FORWARD,
    )
    assert (settings.timing.action_time.seconds, settings.timing.time_bank.seconds) == (20, 60)
    again = await room.tournaments.CreateTournament(
        lobby.CreateTournamentRequest(settings=settings)
    )
    assert again.tournament.settings == settings


async def test_the_tda_preset_fills_in_only_the_rules_not_given(room):
    id = await room.create(rules={"preset": "RULES_PRESET_TDA", "ante_kind": "ANTE_KIND_EACH"})
    assert (await room.tournament(id)).settings.rules == game.Rules(
        min_raise=game.MIN_RAISE_INCREMENT,
        ante_kind=game.ANTE_KIND_EACH,
        button=game.BUTTON_RULE_DEAD,
    )


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"name": " "}, "name"),
        ({"name": "two\nlines"}, "name"),
        ({"table_size": 11}, "table_size"),
        ({"starting_stack": -1}, "starting_stack"),
        ({"steps": [rest(60)]}, "steps"),
        ({"steps": [level(0)]}, "steps[0].big_blind"),
        ({"steps": [level(100), level(200, 0)]}, "steps[1].duration"),
        ({"payouts": {"share_basis_points": [5000, 3000]}}, "payouts.share_basis_points"),
        ({"payouts": {"amounts": [1, 2]}}, "payouts.amounts"),
        ({"add_on": {"level": 1}}, "add_on"),
        ({"rebuy": {}}, "rebuy.level"),
        ({"start_when_full": True}, "start_when_full"),
        ({"rules": {"button": 9}}, "button"),
        ({"buy_in": 2**62}, "buy_in"),
    ],
)
async def test_bad_settings_are_refused_by_the_name_of_the_field(room, settings, field):
    with refused("INVALID_FIELD") as caught:
        await room.create(**settings)
    assert caught.value.metadata["field"] == field


async def test_a_repeated_request_gets_its_first_reply_and_takes_effect_once(room):
    create = lobby.CreateTournamentRequest(
        request_id=str(uuid.uuid4()), settings={"name": "Once", "buy_in": 500}
    )
    first, second = await asyncio.gather(*(room.tournaments.CreateTournament(create) for _ in "ab"))
    assert first == second
    id = first.tournament.id
    register = lobby.RegisterRequest(request_id="r1", tournament_id=id, player_id="ann")
    entered = await room.tournaments.Register(register)
    await room.tournaments.Unregister(lobby.UnregisterRequest(tournament_id=id, player_id="ann"))
    assert await room.tournaments.Register(register) == entered
    assert [(line.amount, line.reversal) for line in await room.lines(id)] == [
        (-500, False),
        (500, True),
    ]
    register.player_id = "bob"
    with refused("REQUEST_ID_REUSED"):
        await room.tournaments.Register(register)
    another_caller = await room.acting_as(auth.ROLE_DIRECTOR)
    assert (await another_caller.tournaments.Register(register)).entry.player_id == "bob"


async def test_a_player_enters_once_and_leaves_only_before_the_start(room):
    id = await room.create()
    players = await room.enter(id, "ann")
    with refused("ALREADY_REGISTERED"):
        await room.enter(id, "ann")
    with refused("TOO_FEW_ENTRIES"):
        await room.start(id)
    await room.enter(id, "bob")
    await room.start(id)
    with refused("ALREADY_STARTED"):
        await players["ann"].tournaments.Unregister(lobby.UnregisterRequest(tournament_id=id))
    with refused("REGISTRATION_CLOSED"):
        await room.enter(id, "cat")
    await room.cancel(id)


async def test_a_sit_and_go_starts_when_it_is_full_and_lets_in_no_more(room):
    id = await room.create(max_entries=6, start_when_full=True, table_size=4)
    crowd = (room.enter(id, f"p{n}") for n in range(10))
    outcomes = await asyncio.gather(*crowd, return_exceptions=True)
    assert sum(isinstance(outcome, dict) for outcome in outcomes) == 6
    assert (await room.progress(id)).state == pb.TOURNAMENT_STATE_RUNNING
    listed = await room.tables.ListTables(ListTablesRequest(tournament_id=id))
    assert [len(table.seats) for table in listed.tables] == [3, 3]
    await room.cancel(id)


async def test_a_tournament_starts_at_its_time_or_is_refunded_if_too_few_came(room):
    soon = datetime.now(UTC) + seconds(4)
    enough, too_few = [await room.create(start_time=soon, buy_in=7, min_entries=n) for n in (2, 3)]
    watches = {id: room.watch_tournament(id) for id in (enough, too_few)}
    for id, watch in watches.items():
        await anext(watch)
        await room.enter(id, "ann", "bob")
    started = await until(watches[enough], milestone(pb.MILESTONE_STARTED))
    assert started.tournament.time.ToDatetime(UTC) >= soon - seconds(0.001)
    cancelled = await until(watches[too_few], milestone(pb.MILESTONE_CANCELLED))
    assert "too few entries" in cancelled.progress.reason
    assert [line.amount for line in await room.lines(too_few)] == [-7, -7, 7, 7]
    await room.cancel(enough)


async def test_the_same_players_finish_several_tournaments_at_once(room):
    names = [f"{uuid.uuid4()} {{é}}" for _ in range(5)]
    shares = {"share_basis_points": [7000, 3000]}
    events = [
        await room.running(*names, table_size=n, buy_in=100, payouts=shares) for n in (2, 3, 9)
    ]
    await asyncio.gather(*(room.play_out(id, players) for id, players in events))
    for id, _ in events:
        standings = await room.standings(id)
        assert (standings[0].place, standings[0].stack, standings[0].prize) == (1, 5000, 350)
        assert sum(entry.prize for entry in standings) == 500
    request = lobby.ListTournamentsRequest(entered_by=names[0], page_size=2)
    pages = room.pages(room.tournaments.ListTournaments, request)
    listed = [found.id async for page in pages for found in page.tournaments]
    assert listed == [id for id, _ in reversed(events)]


async def test_a_tournament_that_has_ended_leaves_the_open_list(room):
    async def open_ones(client):
        request = lobby.ListTournamentsRequest(open_only=True)
        pages = client.pages(client.tournaments.ListTournaments, request)
        return [found.id async for page in pages for found in page.tournaments]

    id = await room.create()
    limited = await room.acting_as(auth.ROLE_OBSERVER, event_id=id)
    assert id in await open_ones(room)
    assert await open_ones(limited) == [id]
    await room.cancel(id)
    assert id not in await open_ones(room)
    assert await open_ones(limited) == []


async def test_what_does_not_exist_is_not_found(room):
    for id in "t0000000000000000", "nonsense", "t" * 5000:
        with refused("TOURNAMENT_NOT_FOUND"):
            await room.tournament(id)
    id = await room.create()
    with refused("TABLE_NOT_FOUND"):
        await room.table(f"{id}-1")
    with refused("NOT_REGISTERED"):
        await room.entry(id, "nobody")


@pytest.mark.parametrize(("version", "reason"), [(1, "JOURNAL_DAMAGED"), (99, "NEWER_FORMAT")])
async def test_a_tournament_that_cannot_be_read_does_not_hide_the_others(
    room, store, version, reason
):
    sound, broken = await room.create(), await room.create()
    head = JournalKeys(broken).head
    before = await store.call("HMGET", head, "position", "format")
    await store.call("HSET", head, "position", "99-00000000", "format", version)
    try:
        with refused(reason):
            await room.tournament(broken)
        listed = await room.tournaments.ListTournaments(lobby.ListTournamentsRequest())
        assert {sound, broken} & {each.id for each in listed.tournaments} == {sound}
    finally:
        await store.call("HSET", head, "position", before[0], "format", before[1])
