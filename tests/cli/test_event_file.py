import codecs
import time
from datetime import UTC, datetime

import pytest

from handforhand.cli import event_file, times
from handforhand.engine.refusals import Malformed
from handforhand.v1 import game_pb2
from handforhand.v1.settings_pb2 import BOUNTY_KIND_PROGRESSIVE


@pytest.fixture
def load(tmp_path):
    def load(text, overrides=None):
        path = tmp_path / "friday.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return event_file.load(path, overrides)

    return load


def seconds(steps):
    return [step.duration.seconds for step in steps]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("buy_in = 20", "warning: buy_in of 20 is 0.20 USD. For 20 whole, write 20.00\n"),
        ("buy_in = 0.20", ""),
        ("buy_in = 20\ncurrency = 'JPY'", ""),
    ],
)
def test_a_buy_in_of_a_few_minor_units_is_pointed_out(load, capsys, text, warning):
    assert load(text).buy_in == 20
    assert capsys.readouterr().err == warning


def test_an_editor_may_add_txt_to_its_name(tmp_path):
    (path := tmp_path / "Friday.TOML.txt").write_text("fee = 1.00")
    assert event_file.is_one(str(path))
    assert event_file.load(path).name == "Friday"


def test_keys_are_the_fields_of_the_settings(load):
    settings = load("""
        buy_in = 2_000
        rules = "tda"
        hand_for_hand_eliminations = 0
        start_time = 2030-01-31T19:30:00Z
        bounty = { kind = "progressive", amount = 500 }
        payouts.percentages = [50, 33.33, 16.67]
        timing.hand_pause = "0s"
        [rebuy]
    """)
    assert (settings.name, settings.buy_in) == ("friday", 2000)
    assert settings.rules.preset == game_pb2.RULES_PRESET_TDA
    assert settings.bounty.kind == BOUNTY_KIND_PROGRESSIVE
    assert settings.payouts.share_basis_points == [5000, 3333, 1667]
    assert settings.start_time.ToDatetime(UTC) == datetime(2030, 1, 31, 19, 30, tzinfo=UTC)
    assert settings.HasField("rebuy")
    assert settings.HasField("hand_for_hand_eliminations")
    assert settings.timing.HasField("hand_pause")


def test_every_amount_may_have_decimals_and_is_in_the_events_currency(load):
    text = """
        buy_in = 20.00
        fee = "2,50"
        guarantee = 100000
        bounty.amount = "5.00"
        rebuy = { price = 0.29, fee = "1.00" }
        add_on = { price = "10.00", fee = 0.5 }
        satellite.seat_value = 1_090.00
        payouts.amounts = [500.00, "300.00"]
        currency = "eur"
    """
    s = load(text)
    assert (s.currency, s.buy_in, s.fee, s.guarantee) == ("EUR", 2000, 250, 100_000)
    assert (s.rebuy.price, s.rebuy.fee, s.add_on.price, s.add_on.fee) == (29, 100, 1000, 50)
    assert (s.bounty.amount, s.satellite.seat_value) == (500, 109_000)
    assert s.payouts.amounts == [50_000, 30_000]
    assert load(text, {"currency": "KWD"}).buy_in == 20_000


@pytest.mark.parametrize("typed", ['"500,300,200"', "[500,300,200]", '["500,300,200"]'])
def test_prizes_with_only_commas_between_them_are_three(load, typed):
    assert load(f"payouts.amounts = {typed}").payouts.amounts == [500, 300, 200]


def test_a_time_with_no_offset_is_local(load, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5")
        time.tzset()
        start = load("start_time = 2030-01-31 19:30:00").start_time
    time.tzset()
    assert start.ToJsonString() == "2030-02-01T00:30:00Z"


@pytest.mark.parametrize(("given", "least", "most"), [("in 10 min", 590, 601), ("7:05", 0, 90_000)])
def test_a_time_with_no_date_is_to_come(given, least, most):
    assert least <= times.moment("start_time", given) / 1000 - time.time() <= most


@pytest.mark.parametrize(
    ("given", "millis"),
    [
        ("20s", 20_000),
        ("12 min", 720_000),
        ("1h30m", 5_400_000),
        ("1.5 H", 5_400_000),
        ("50ms", 50),
    ],
)
def test_lengths_of_time(given, millis):
    assert times.length("action_time", given) == millis


def test_a_preset_gives_the_stack_unless_the_file_does(load):
    assert load('structure = "turbo"').starting_stack == 10_000
    assert load('structure = "turbo"\nstarting_stack = 5000').starting_stack == 5000


def test_a_preset_may_be_named_in_any_case(load):
    assert load('structure = "Turbo"') == load('structure = "turbo"')


def test_level_minutes_retimes_a_preset_and_keeps_its_breaks_hourly(load):
    steps = load('structure = "turbo"\nlevel_minutes = 30').steps
    assert seconds(steps[:2]) == [1800, 1800]
    assert steps[2].is_break


def test_a_sheet_is_found_beside_the_file_and_its_warnings_are_shown(load, tmp_path, capsys):
    (tmp_path / "blinds.csv").write_text("sb,bb\n50,100\n25,50\n")
    settings = load('structure = "blinds.csv"\nlevel_minutes = 15')
    assert [step.blinds.big_blind for step in settings.steps] == [100, 50]
    assert seconds(settings.steps) == [900, 900]
    assert "warning:" in capsys.readouterr().err


def test_steps_may_be_written_out(load):
    steps = load("""
        level_minutes = 2
        steps = [{ big_blind = 20, ante = 5 }, { break = true, duration = "1m" }]
    """).steps
    assert (steps[0].blinds.big_blind, steps[0].blinds.ante, steps[1].is_break) == (20, 5, True)
    assert seconds(steps) == [120, 60]


def test_overrides_win_and_a_structure_replaces_the_steps(load):
    text = 'fee = 1\nsteps = [{ big_blind = 20, duration = "1m" }]'
    settings = load(text, {"fee": 2, "structure": "deep"})
    assert (settings.fee, settings.steps[0].blinds.big_blind) == (2, 200)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace(" ", "\xa0").encode(),
    ],
)
def test_a_file_is_read_however_an_editor_saved_it(load, save):
    settings = load(save('name = "Soirée"\nfee = 5\n'))
    assert (settings.name, settings.fee) == ("Soirée", 5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("buyin = 5", "buyin is not a key: did you mean buy_in?"),
        ("stack = 5", "did you mean starting_stack?"),
        (
            "[timing]\naction_tme = '5s'",
            "timing.action_tme is not a key: did you mean action_time?",
        ),
        ("[rebuy]\nbuy_in = 5", "rebuy.buy_in is not a key: it belongs at the top"),
        ("time_bank = '5s'", "it belongs under [timing]"),
        ("buy_in = 1.000", 'buy_in is "1.000", but USD has 2 decimals'),
        ("fee = '1,000'", 'fee is "1,000", which could be 1,000.00 USD or 10.00 USD'),
        ("fee = 2.5\ncurrency = '€'", "currency must be 1 to 12 letters"),
        ("starting_stack = 20.000", "starting_stack must be a whole number"),
        ("payouts.amounts = [5, 2.5]", 'payouts.amounts has "2.5" beside "5", which is 0.05 USD'),
        ("fee = true", "fee must be an amount"),
        ("fee = -1", "fee cannot be negative"),
        ("table_size = 3000000000", "table_size is far too large"),
        ("rebuy.max_count = 0", "rebuy.max_count cannot be 0"),
        ("name = 7", "name must be text"),
        ("start_when_full = 'yes'", "must be true or false"),
        ("add_on = true", "add_on must be a table"),
        ("bounty.kind = 'pko'", "bounty.kind must be one of knockout, progressive, mystery"),
        ("timing.action_time = 20", "timing.action_time must be a length with its unit"),
        ("timing.action_time = '99999999999d'", "is too long"),
        ("start_time = 2030-01-31", "start_time must be a time"),
        ("payouts.percentages = [50, 30]", "must add up to 100, not 80"),
        ("payouts.paid_percent = nan", "must be from 0.01 to 100"),
        ("level_minutes = 0", "level_minutes must be from a second"),
        ("steps = [{ big_blind = 20 }]", "steps[0].duration is required"),
        ("structure = 'turbo'\nsteps = [{ big_blind = 20 }]", "keep one of them"),
        ("structure = 'turbbo'", "there is no such file, and the presets are turbo"),
        ("fee = 1\nname = Friday", 'line 2 is `name = Friday`: put the value in "quotes"'),
        ("fee = €10", 'put the value in "quotes"'),
        ("name = \u201cFriday\u201d", "use straight quotes"),
        ("name: Friday", "write a key, = and a value"),
        ("buy in = 10.00", "join the words of a key with _"),
        ("starting_stack = 10,000", "write a number as 10000 or 10.50"),
        ('structure = "C:\\Users\\blinds.csv"', "in 'single quotes'"),
        ("invitation_only = True", "in lower case"),
        ("start_time = 2030-01-31 7:00", "give the seconds"),
        ("// Friday", "a comment begins with #"),
        ("```toml\nfee = 1\n```", "leave out the lines of ```"),
        ("fee = 1\nfee = 2", "line 2 is `fee = 2`: give it only once"),
        ("payouts.amounts = [5 3]", "(at line 1, column 22): `payouts.amounts = [5 3]`"),
        ('{\\rtf1\\ansi name = "Friday"}', "it is rich text"),
        ("# nothing", "it is empty"),
    ],
)
def test_a_refusal_names_the_file_the_key_and_the_cause(load, text, cause):
    with pytest.raises(Malformed, match=r"friday\.toml: ") as refusal:
        load(text)
    assert cause in str(refusal.value)


@pytest.mark.parametrize("share", ["12.5", "12.50", '"12.5"', '"12.5%"', '" 12,5 % "'])
def test_a_flights_share_reads_the_same_however_it_is_typed(load, share):
    typed = load(f"[[stages]]\nname = 'A'\nend_percent = {share}\n[[stages]]\nname = 'B'")
    assert typed == load("stages = [{ name = 'A', end_basis_points = 1250 }, { name = 'B' }]")


def test_the_last_stage_may_be_written_as_the_others_are(load):
    first, start = "{ name = 'A', shootout = true }", "start_time = 2030-01-31T19:30:00Z"
    text = f"stages = [{first}, {{ name = 'B', shootout = true, {start} }}]"
    assert load(text) == load(f"{start}\nstages = [{first}, {{ name = 'B' }}]")
    moved = load(text, {"start_time": "2031-01-01T00:00Z"})
    assert moved.start_time.ToDatetime(UTC).year == 2031
    assert not moved.stages[1].HasField("start_time")
