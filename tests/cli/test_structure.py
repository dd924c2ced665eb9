import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from handforhand.cli import event_file
from handforhand.cli.main import app
from handforhand.engine.presets import PRESETS

CHECKOUT = Path(__file__).parents[2]
SAMPLES = Path(os.environ.get("HANDFORHAND_SHARED", CHECKOUT.parent / "shared")) / "structures"
EVENING = ("--players", 20, "--stack", 10_000, "--hours", 4)


def run(*arguments):
    return CliRunner().invoke(app, ["structure", *map(str, arguments)])


def steps(*arguments):
    result = run(*arguments, "--json")
    return json.loads(result.stdout)["steps"] if result.exit_code == 0 else None


@pytest.fixture
def sheet(tmp_path):
    path = tmp_path / "friday.csv"
    path.write_text("Blinds,Ante,Minutes\n500/1k,1k,20\nBreak,,5\n400/800,800,20\n")
    return path


def test_show_prints_steps_for_scripts_and_warns_apart(sheet):
    result = run("show", sheet, "--json")
    assert json.loads(result.stdout)["steps"] == [
        {"small_blind": 500, "big_blind": 1000, "ante": 1000, "seconds": 1200},
        {"break": True, "seconds": 300},
        {"small_blind": 400, "big_blind": 800, "ante": 800, "seconds": 1200},
    ]
    assert "warning: row 4: the blinds fall" in result.stderr


def test_people_see_when_each_level_starts(sheet):
    lines = [line.split() for line in run("show", sheet).stdout.splitlines()]
    assert ["2", "400", "800", "800", "20", "0:25"] in lines


@pytest.mark.parametrize("name", PRESETS)
def test_the_example_sheets_are_the_presets(name):
    result = run("show", CHECKOUT / "examples" / "structures" / f"{name}.csv", "--json")
    assert json.loads(result.stdout) == json.loads(run("show", name, "--json").stdout)
    assert json.loads(result.stdout)["starting_stack"] == PRESETS[name].starting_stack


def test_a_preset_is_retimed_as_an_event_would_play_it():
    shown = steps("show", "turbo", "--level-minutes", 8)
    assert {step["seconds"] for step in shown if "break" not in step} == {480}
    played = event_file.described_by({"structure": "turbo", "level_minutes": 8}).steps
    assert [step["seconds"] for step in shown] == [step.duration.seconds for step in played]


def test_real_sheets_have_their_known_readings():
    if not SAMPLES.is_dir():
        pytest.skip(f"no sample sheets in {SAMPLES}: set HANDFORHAND_SHARED")
    expected = json.loads((SAMPLES / "expected.json").read_text())
    read = {name: steps("show", SAMPLES / name, "--level-minutes", 10) for name in expected}
    assert read == expected
    for name, said in json.loads((SAMPLES / "settings.json").read_text()).items():
        assert said.items() <= json.loads(run("show", SAMPLES / name, "--json").stdout).items()


def test_a_suggestion_can_be_saved_and_read_back(tmp_path):
    suggested = steps("suggest", *EVENING, "--output", tmp_path / "new.csv")
    assert sum(step["seconds"] for step in suggested) == pytest.approx(4 * 3600, abs=600)
    saved = json.loads(run("show", tmp_path / "new.csv", "--json").stdout)
    assert saved == json.loads(run("suggest", *EVENING, "--json").stdout) | {"warnings": []}
    assert (saved["ante_kind"], saved["starting_stack"]) == ("big_blind", 10_000)


def test_a_suggestion_never_overwrites_a_sheet(sheet):
    before = sheet.read_text()
    result = run("suggest", *EVENING, "--output", sheet)
    assert (result.exit_code, sheet.read_text()) == (1, before)
    assert "file exists" in result.stderr


def test_a_refusal_quotes_the_sheet_as_plain_text(tmp_path):
    path = tmp_path / "\x1b[2J.csv"
    path.write_text("SB,BB\n25,[/red]50\n")
    result = run("show", path)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "\\x1b[2J.csv, row 2: the big blind '[/red]50'" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (("show", "hyper"), 1, "the presets are turbo, regular, deep"),
        (("show", CHECKOUT), 1, "is a directory"),
        (("show", "turbo", "--level-minutes", "nan"), 2, "--level-minutes"),
        (("suggest", *EVENING, "--hours", "inf"), 2, "--hours"),
        (("suggest", *EVENING, "--players", 1), 2, "--players must be from 2"),
    ],
)
def test_a_mistake_is_explained(arguments, code, message):
    result = run(*arguments)
    assert result.exit_code == code
    assert message in result.stderr


def test_reading_text_loads_no_heavy_library():
    script = (
        "import sys; from handforhand.cli import money, structure, structure_file; "
        "structure_file.load(sys.argv[1], None); "
        "print({'celery', 'grpc', 'openpyxl', 'redis', 'rich'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, CHECKOUT / "examples" / "structures" / "deep.csv"]
    assert subprocess.check_output(command, text=True) == "set()\n"
