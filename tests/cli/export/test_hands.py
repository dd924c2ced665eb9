"""`handforhand export` of real events' hands, read back by pokerkit."""

import io
import re
import stat
from decimal import Decimal

import pytest
from pokerkit import HandHistory

from handforhand.cli import ticker
from handforhand.cli.export import hands, source
from handforhand.v1.ledger_pb2 import LEDGER_KIND_BOUNTY
from handforhand.v1.table_service_pb2 import LeaveTableRequest, SitDownRequest
from tests.cli.export.conftest import NAMES, in_a_cardroom
from tests.e2e.cardroom import to_act
from tests.e2e.test_standalone import open_table, sit
from tests.engine.phh.test_against_pokerkit import played_by_pokerkit
from tests.export.trackers import hands_in, read_by_pokerkit, stacks_after

pytestmark = pytest.mark.filterwarnings(
    "ignore:There is no reason", "ignore:The field .time_zone_a"
)
CARD = "[2-9TJQKA][cdhs]"
FORMATS = pytest.mark.parametrize("format", ["phh", "pokerstars"])


def final_stacks(history):
    return {each.seat: each.stack for each in history.events[-1].hand_ended.stacks}


def pokerkit_plays_alike(history):
    """Not after a short blind or ante, or with odd chips: see docs/integrate/exports.md."""
    table, pots = history.events[0].hand_started, (e.pot_awarded for e in history.events)
    forced = table.hand.blinds.big_blind + table.hand.blinds.ante
    odd_chips = any(len({share.amount for share in pot.shares}) > 1 for pot in pots)
    return not odd_chips and all(seat.stack > forced for seat in table.seats if seat.dealt_in)


def phh_in(text):
    return list(HandHistory.load_all(io.BytesIO(text.encode())))


def cards_by_hand(text, format):
    if format == "phh":
        return {h.hand: set(re.findall(CARD, " ".join(h.actions))) for h in phh_in(text)}
    return {
        int(re.match(r"PokerStars Hand #\d{9}(\d+)", hand)[1]): set(
            " ".join(re.findall(r"\[(.*?)\]", hand)).split()
        )
        for hand in hands_in(text)
    }


def public_cards(event):
    return {
        history.events[0].hand_started.hand.number: {
            card for e in history.events for card in (*e.board_dealt.cards, *e.shown.cards)
        }
        for history in event.hands
    }


@pytest.fixture(params=["friday", "cash_game"])
def event(request):
    return request.getfixturevalue(request.param)


def test_pokerkit_and_replay_play_the_phh_to_the_servers_stacks(cli, event):
    path = cli.directory / "hands.phhs"
    told = cli.json(f"export {event.id} --output {path}")
    assert (told["format"], told["hands"]) == ("phh", len(event.hands))
    assert stat.S_IMODE(path.stat().st_mode) == 0o600

    pairs = list(zip(phh_in(path.read_text()), event.hands, strict=True))
    assert any(pokerkit_plays_alike(history) for _, history in pairs)
    for read, history in pairs:
        names = {seat.seat: seat.display_name for seat in history.events[0].hand_started.seats}
        assert read.players == [names[seat] for seat in read.seats]
        assert dict(zip(read.seats, read.finishing_stacks, strict=True)) == final_stacks(history)
        assert "??" not in " ".join(read.actions)
        if pokerkit_plays_alike(history):
            assert played_by_pokerkit(read.dumps()) == read.finishing_stacks
    assert f"{len(pairs)} hands: {len(pairs)} matched" in cli.text(f"replay {path}")


def test_pokerkit_plays_the_pokerstars_text_to_the_servers_stacks(cli, event):
    to_a_chip = 1 if event.standings else Decimal("0.01")
    text = cli.text(f"export {event.id} --format pokerstars")
    assert any(map(pokerkit_plays_alike, event.hands))
    for hand, history in zip(hands_in(text), event.hands, strict=True):
        stacks = {seat: chips * to_a_chip for seat, chips in final_stacks(history).items()}
        assert stacks_after(hand) == stacks, hand
        if pokerkit_plays_alike(history):
            (read,) = read_by_pokerkit(hand + "\n" * 4)
            *_, end = read
            assert dict(zip(read.seats, end.stacks, strict=True)) == stacks, hand


def test_no_name_forges_a_line_and_no_two_players_share_one(cli, friday):
    text = cli.text(f"export {friday.id} --format pokerstars")
    names = set(re.findall(r"(?m)^Seat \d+: (.*) \(\d+ in chips, ", text))
    assert names - {"Ann", "ann", "Ann_2", "ann_2"} == {
        "HYPERLINK_x_y",
        "x_2_2",
        "Eve_collected_500_from_pot",
        "_Seat_9_Bob_9999_in_chips",
        "Zoë_As_Ad_山田",
    }
    assert len({name.casefold() for name in names}) == len(NAMES)


def test_the_pokerstars_text_tells_each_place_prize_and_bounty_once(cli, friday):
    text = cli.text(f"export {friday.id} --format pokerstars")
    places = re.findall(r"(?m)^\S+ finished the tournament in (\d+)", text)
    assert sorted(map(int, places)) == [entry.place for entry in friday.standings[1:]]
    assert text.count("wins the tournament and receives $50.00 - congratulations!") == 1

    paid = sum(map(Decimal, re.findall(r"(?m)^\S+ wins \$([\d.]+) for ", text)))
    champions_own = Decimal(re.findall(r"increases by \S+ to \$([\d.]+)", text)[-1])
    assert 100 * (paid + champions_own) == 501 * len(NAMES)


def test_a_mystery_bounty_is_told_as_the_ledger_has_it(cli, stack):
    async def story(room):
        id, players = await room.running(
            *"abcd",
            buy_in=1000,
            bounty={"kind": "BOUNTY_KIND_MYSTERY", "amount": 1000},
            payouts={"amounts": [1000] * 4},
        )
        await room.play_out(id, players)
        return id, await room.lines(id)

    id, lines = in_a_cardroom(stack, story)
    text = cli.text(f"export {id} --format pokerstars")
    told = re.findall(r"the \$([\d.]+) bounty for eliminating", text)
    bounties = [line for line in lines if line.kind == LEDGER_KIND_BOUNTY]
    won = [line.amount for line in bounties if line.reference != f"entry {line.entry_id}"]
    assert (len(told), 100 * sum(map(Decimal, told))) == (3, sum(won))


@FORMATS
def test_a_players_export_has_just_the_cards_that_their_stream_had(cli, friday, format):
    for player, seen in friday.seen.items():
        text = cli.text(f"export {friday.id} --format {format} --player '{player}'")
        assert cards_by_hand(text, format) == seen


@FORMATS
def test_a_players_own_token_or_their_name_gives_the_same_export(cli, friday, format):
    token, line = (
        cli.text("token create player eve").strip(),
        f"export {friday.id} --format {format}",
    )
    by_id = cli.text(f"{line} --player eve")
    assert cli.text(f"{line} --token {token}") == by_id
    assert cli.text(f"{line} --player '{NAMES['eve'].upper()}'") == by_id
    assert "but the token is 'eve'" in cli.refusal(f"{line} --token {token} --player ann")


def test_a_name_that_two_have_had_in_turn_names_neither(cli, stack):
    async def story(room):
        id = await open_table(room)
        players = {name: await sit(room, id, name) for name in ("ann", "bob")}
        name = to_act(await room.dealt(id))
        await players[name].tables.LeaveTable(LeaveTableRequest(table_id=id))
        request = SitDownRequest(table_id=id, player_id="cy", display_name=name, chips=500)
        await room.tables.SitDown(request)
        return id, name

    id, name = in_a_cardroom(stack, story)
    refusal = cli.refusal(f"export {id} --format csv --player {name.upper()}")
    assert f"2 players are named '{name.upper()}': give an id: {name}, cy" in refusal


@FORMATS
def test_without_the_right_to_audit_it_has_only_shown_cards(cli, friday, format):
    token, line = cli.text("token create director").strip(), f"export {friday.id} --format {format}"
    result = cli.run(f"{line} --token {token}")
    assert cards_by_hand(result.stdout, format) == public_cards(friday)
    assert "only the cards that were shown are in it" in result.stderr
    assert cli.text(f"{line} --shown-only") == result.stdout
    assert "need their own token" in cli.refusal(f"{line} --token {token} --player ann")


def test_the_operators_reading_of_unshown_cards_is_recorded(cli, friday):
    def readings():
        return cli.text(f"tournament directives {friday.id} --json").count("read_all_cards")

    before = readings()
    cli.text(f"export {friday.id} --format phh --shown-only")
    assert readings() == before
    cli.text(f"export {friday.id} --format phh --player ann")
    assert readings() > before


def test_during_play_not_even_the_operator_exports_a_players_cards(cli):
    id = cli.tournament("ann bob", start=True)
    refusal = cli.refusal(f"export {id} --format phh --player ann")
    assert "until the event has ended" in refusal


@FORMATS
def test_a_long_export_tells_its_progress(cli, friday, format, monkeypatch):
    line, count = f"export {friday.id} --format {format}", len(friday.hands)
    at_once = cli.text(line)
    monkeypatch.setattr(source, "HANDS_A_PAGE", 2)
    monkeypatch.setattr(ticker, "SECONDS_BETWEEN_LINES", 0)
    result = cli.run(line)
    assert result.stdout == at_once
    read = re.findall(rf"Read (\d+) of {count} hands", result.stderr)
    assert list(map(int, read)) == [*range(2, count, 2), count]


def test_each_page_is_written_before_the_next_is_read(cli, friday, monkeypatch):
    monkeypatch.setattr(source, "HANDS_A_PAGE", 2)
    monkeypatch.setattr(ticker, "SECONDS_BETWEEN_LINES", 0)
    both = cli.run(f"export {friday.id} --format phh").output
    steps = re.findall(r"(?m)^(?:\[|Read )(\d+)(?:\]| of \d+ hands)", both)
    assert steps[:6] == ["1", "2", "2", "3", "4", "4"]


def test_an_export_that_fails_leaves_the_old_file(cli, friday, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    path = cli.directory / "hands.phhs"
    path.write_text("last week's")
    monkeypatch.setattr(hands, "as_phh", interrupted)
    assert cli.run(f"export {friday.id} --output {path}").exit_code
    assert [(file, file.read_text()) for file in cli.directory.iterdir()] == [(path, "last week's")]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "--format is needed"),
        ("--format phh --player nobody", "has had no player 'nobody'"),
        ("--format phh --ledger", "--ledger is only for --format csv"),
        ("--format csv --shown-only", "--shown-only is only for"),
        ("--format archive --player ann", "an archive has all"),
        ("--format csv --json", "--json needs an --output"),
        ("--format csv --output /nowhere/results.csv", "/nowhere/results.csv"),
    ],
)
def test_a_mistake_gets_one_line_with_its_cause(cli, friday, options, cause):
    assert cause in cli.refusal(f"export {friday.id} {options}")
