"""What a director does before a tournament is created."""

import io
from pathlib import Path

import openpyxl
import pytest

from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import game_pb2
from handforhand.v1 import planning_service_pb2 as pb
from handforhand.v1 import tournament_service_pb2 as lobby
from tests.e2e.cardroom import level, refused, rest, seconds

EXAMPLES = Path(__file__).parents[2] / "examples"
STEPS = [level(100, 600), rest(300), level(200, 600)]
TERMS = {
    "generated": {"buy_in": 1000, "fee": 100, "bounty": {"amount": 250}},
    "guaranteed": {"buy_in": 1000, "guarantee": 99_999, "payouts": {"amounts": [3, 2, 1]}},
    "shares": {"buy_in": 333, "payouts": {"share_basis_points": [7000, 3000]}},
    "everything": {
        "late_registration_levels": 1,
        "max_re_entries": 2,
        "rebuy": {"price": 0},
        "add_on": {"chips": 5},
        "rules": {"preset": "RULES_PRESET_TDA"},
        "hand_for_hand_eliminations": 0,
    },
}


async def read_sheet(room, content, **more):
    request = pb.ReadStructureSheetRequest(content=content, **more)
    return await room.planning.ReadStructureSheet(request)


async def preview(room, entries, **settings):
    request = pb.PreviewTournamentRequest(settings={"name": "Plan"} | settings, entries=entries)
    return await room.planning.PreviewTournament(request)


async def test_a_preset_is_what_its_sheet_says(room):
    presets = (await room.planning.ListPresets(pb.ListPresetsRequest())).presets
    assert [preset.name for preset in presets] == ["turbo", "regular", "deep"]
    sheet = await read_sheet(room, (EXAMPLES / "structures" / "turbo.csv").read_bytes())
    assert (sheet.steps, presets[0].starting_stack) == (presets[0].steps, 10_000)


async def test_a_sheet_says_who_pays_the_ante_and_the_starting_stack(room):
    sheet = await read_sheet(room, b"Stack: 5,000\nBlinds,Ante,Minutes\n50/100,10,15")
    assert (sheet.ante_kind, sheet.starting_stack) == (game_pb2.ANTE_KIND_EACH, 5000)


async def test_a_roster_may_be_a_file_of_one_line(room):
    request = pb.ReadRosterRequest(content="José, Bjørn, Søren".encode("cp1252"))
    players = (await room.planning.ReadRoster(request)).players
    assert [player.display_name for player in players] == ["José", "Bjørn", "Søren"]


async def test_what_is_empty_is_refused_in_plain_words(room):
    with refused("UNREADABLE_SHEET") as caught:
        await read_sheet(room, b"", file_name="friday.csv")
    assert "friday.csv: the file is empty" in str(caught.value)
    with refused("UNREADABLE_ROSTER") as caught:
        await room.planning.ReadRoster(pb.ReadRosterRequest())
    assert "there are no players" in str(caught.value)


async def test_a_workbook_is_read_and_a_bad_sheet_is_refused_by_its_row(room):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ["Small blind", "Big blind"], [25, 50], [50, 100], [40, 80]:
        book.active.append(row)
    book.save(file)
    sheet = await read_sheet(room, file.getvalue(), level_duration=seconds(900))
    read = [(step.blinds.big_blind, step.duration.seconds) for step in sheet.steps]
    assert read == [(50, 900), (100, 900), (80, 900)]
    assert any("row 4" in warning for warning in sheet.warnings)
    with refused("UNREADABLE_SHEET") as caught:
        await read_sheet(room, b"SB,BB,Minutes\n25,50,10\n50,1o0,10\n", file_name="friday.csv")
    assert "friday.csv, row 3" in str(caught.value)
    with refused("UNREADABLE_SHEET"):
        await read_sheet(room, file.getvalue()[:500])


@pytest.mark.parametrize("terms", [*TERMS, "satellite"])
async def test_a_preview_is_what_comes_of_creating_it_and_so_is_a_clone(room, terms):
    settings = TERMS.get(terms) or {
        "buy_in": 700,
        "satellite": {"target_tournament_id": await room.create(buy_in=5000)},
    }
    plan = await preview(room, 40, steps=STEPS, **settings)
    assert [(s.level, s.start_offset.seconds) for s in plan.schedule] == [
        (1, 0),
        (0, 600),
        (2, 900),
    ]
    request = lobby.CreateTournamentRequest(settings=plan.settings)
    id = (await room.tournaments.CreateTournament(request)).tournament.id
    await room.enter_roster(id, {f"n{n}": "" for n in range(40)})
    await room.start(id)
    made = await room.tournament(id)
    prizes = await room.tournaments.GetPrizes(lobby.GetPrizesRequest(tournament_id=id))
    assert (plan.prizes, plan.seats_to_win) == (prizes.prizes, prizes.seats_to_win)
    for figure in "prize_pool", "bounty_pool", "paid_places", "tables", "chips":
        assert getattr(plan, figure) == getattr(made.progress, figure), figure
    await room.cancel(id, desk.CANCELLATION_SETTLE)

    request = lobby.CreateTournamentRequest(settings=(await room.tournament(id)).settings)
    assert (await room.tournaments.CreateTournament(request)).tournament.settings == plan.settings


async def test_a_preview_refuses_what_creating_would_and_takes_the_largest_field(room):
    for entries, settings, field in [
        (1, {}, "entries"),
        (10, {"max_entries": 9}, "entries"),
        (10, {"table_size": 11}, "table_size"),
        (10, {"start_time": {"seconds": 1}}, "start_time"),
    ]:
        with refused("INVALID_FIELD") as caught:
            await preview(room, entries, **settings)
        assert caught.value.metadata["field"] == field
    plan = await preview(room, 500_000, buy_in=100, fee=7, guarantee=60_000_000)
    assert (plan.paid_places, plan.overlay, plan.fees) == (75_000, 10_000_000, 3_500_000)
    assert sum((b.last_place - b.first_place + 1) * b.amount for b in plan.prizes) == 60_000_000


async def test_a_pasted_roster_is_entered_and_one_refusal_stops_no_other(room):
    text = "Name\tMember no.\nAnn Lee\t007\nBob\t008\nCy\t009\nDee\t010\n"
    roster = await room.planning.ReadRoster(pb.ReadRosterRequest(text=text))
    id = await room.create(max_entries=3)
    await room.enter(id, "008")
    request = lobby.RegisterPlayersRequest(request_id="1", tournament_id=id, players=roster.players)
    done = await room.tournaments.RegisterPlayers(request)
    outcomes = [each.failure.reason or each.entry.display_name for each in done.registrations]
    assert outcomes == ["Ann Lee", "ALREADY_REGISTERED", "Cy", "TOURNAMENT_FULL"]
    assert await room.tournaments.RegisterPlayers(request) == done
    with refused("UNREADABLE_ROSTER"):
        await room.planning.ReadRoster(pb.ReadRosterRequest(text=text + "Eve\t007"))


async def test_a_roster_buys_no_re_entry_and_waits_for_approval_if_it_must(room):
    id, _ = await room.running("ann", "bob", "cat", late_registration_levels=1, max_re_entries=1)
    await room.director.DisqualifyPlayer(
        desk.DisqualifyPlayerRequest(tournament_id=id, player_id="ann")
    )
    (again,) = await room.enter_roster(id, {"ann": ""})
    assert again.failure.reason == "ALREADY_REGISTERED"
    id = await room.create({"approval_time": seconds(600)}, buy_in=100)
    (waiting,) = await room.enter_roster(id, {"ann": ""})
    assert (waiting.purchase.cost, waiting.purchase.display_name) == (100, "ann")
