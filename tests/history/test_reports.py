"""The views, finding by name, and what history lets go of."""

import re
from dataclasses import replace
from pathlib import Path

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from handforhand.engine.units import HOUR
from handforhand.history import schema
from handforhand.history.moving import move_all
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.auth_service_pb2 import ROLE_OBSERVER
from tests.e2e.cardroom import Cardroom, level, refused
from tests.history import evenings
from tests.history.evenings import on_both, to_its_end
from tests.stored import midway

MANUAL = (Path(__file__).parents[2] / "docs/operate/data.md").read_text()


@on_both
async def test_the_views_agree_with_the_api_and_show_only_the_board(house):
    room = house.room
    id = await evenings.tournament(room, name="Robert'); DROP TABLE events; --")
    await house.move()
    assert await house.select(
        "SELECT id, event_id, player_id, amount, currency FROM ledger_lines ORDER BY id"
    ) == sorted((n.id, id, n.player_id, n.amount, "USD") for n in await room.lines(id))
    assert await house.select(
        "SELECT player_id, place, paid, net, event_name FROM results ORDER BY place, entry_id"
    ) == [
        (e.player_id, e.place, 1100, e.prize - 1100, "Robert'); DROP TABLE events; --")
        for e in sorted(await room.standings(id), key=lambda e: (e.place, e.id))
    ]
    public = await Cardroom.hands(await room.acting_as(ROLE_OBSERVER), id)
    assert await house.select("SELECT id, board, pot FROM hands ORDER BY id") == sorted(
        (
            hand.hand_id,
            "".join(card for event in hand.events for card in event.board_dealt.cards),
            sum(share.amount for event in hand.events for share in event.pot_awarded.shares),
        )
        for hand in public
    )

    def columns_and_drift(sql):
        views = "results", "ledger_lines", "hands"
        ask = sql.connection.exec_driver_sql
        drift = compare_metadata(MigrationContext.configure(sql.connection), schema.METADATA)
        return {view: [*ask(f"SELECT * FROM {view} LIMIT 0").keys()] for view in views}, drift

    columns, drift = await house.worker.database.run(columns_and_drift)
    assert drift == []
    for view, names in columns.items():
        (row,) = re.findall(rf"(?m)^\| `{view}` \|.*\|(.*)\|$", MANUAL)
        assert re.findall(r"`(\w+)`", row) == names


async def test_a_name_is_found_without_loading_the_other_events(house, monkeypatch):
    room, made = house.room, {}
    for name in "Straße", "Other", "STRASSE", "100%", "strasse":
        made[name] = await room.create(name=name)
        if name != "STRASSE":
            await room.cancel(made[name])
    await house.move()
    await house.select("DELETE FROM journals WHERE event_id = :id", id=made["Other"])

    async def named(name, **more):
        request = lobby.ListTournamentsRequest(name=name, page_size=2, **more)
        pages = room.pages(room.tournaments.ListTournaments, request)
        return [each.settings.name async for page in pages for each in page.tournaments]

    assert await named("Strasse") == ["strasse", "STRASSE", "Straße"]
    assert await named("Strasse", open_only=True) == ["STRASSE"]
    assert [await named(name) for name in ("100%", "%", "\0")] == [["100%"], [], []]


@on_both
async def test_old_hands_are_dropped_only_if_asked_and_the_books_stay(house, monkeypatch):
    room, worker = house.room, house.worker
    create = lobby.CreateTournamentRequest(
        settings={"name": "x", "steps": [level(100)]}, request_id="1"
    )
    await room.cancel((await room.tournaments.CreateTournament(create)).tournament.id)
    id = await evenings.tournament(room)
    await house.move()
    lines, standings, now, steady = (
        await room.lines(id),
        await room.standings(id),
        worker.clock.now,
        worker.clock.steady,
    )

    async def tidy(days_later, keep_hands_days):
        monkeypatch.setattr(worker.clock, "now", lambda: now() + days_later * 24 * HOUR)
        monkeypatch.setattr(worker.clock, "steady", lambda: steady() + days_later * 24 * HOUR)
        settings = replace(worker.settings, keep_hands_days=keep_hands_days)
        await move_all(replace(worker, settings=settings), [])
        monkeypatch.undo()

    for later, kept in (3650, 0), (29, 30):
        await tidy(later, kept)
        assert not any(hand.lost for hand in await room.hands(id))
    assert await house.select("SELECT count(*) FROM receipts") == [(0,)]
    assert {*await house.select("SELECT count(*) FROM commits GROUP BY event_id, part")} == {(2,)}
    with refused("REQUEST_ID_REUSED"):
        await room.tournaments.CreateTournament(create)
    assert await to_its_end(room.watch_tournament(id))
    assert (await midway.audit(room, id)).discrepancies == []

    await tidy(31, 30)
    assert all(hand.lost for hand in await room.hands(id))
    assert await house.select("SELECT * FROM hands") == []
    assert (await room.lines(id), await room.standings(id)) == (lines, standings)
    assert await house.select("SELECT count(*) FROM results WHERE event_id = :id", id=id) == [(4,)]
    with refused("HANDS_DROPPED"):
        await midway.audit(room, id)
