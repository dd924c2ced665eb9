"""Where Python is told that only ASCII exists, names and paths still keep their accents."""

import os
import shlex
import subprocess
import sys

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
ROSTER = "José, Bjørn, Søren".encode("cp1252")


def run(cli, line, typed=b""):
    command = [sys.executable, "-m", "handforhand.cli", *shlex.split(line)]
    env = os.environ | cli.env | ASCII
    return subprocess.check_output(command, input=typed, env=env, cwd=cli.directory).decode()


def test_players_come_from_standard_input_and_from_arguments(cli):
    id = cli.tournament()
    assert "Søren: registered" in run(cli, f"tournament register {id} --roster -", ROSTER)
    run(cli, f"tournament register {id} Zoé")
    standings = cli.text(f"tournament standings {id}").split()
    assert {"José", "Bjørn", "Søren", "Zoé"} <= set(standings)


def test_join_links_keep_the_names(cli):
    rows = run(cli, "token links -", ROSTER).splitlines()[1:]
    assert [row.split(",")[0] for row in rows] == ["José", "Bjørn", "Søren"]


def test_an_event_and_its_sheet_may_have_accents(cli):
    (cli.directory / "señor.csv").write_bytes("Ciegas;Duración\n25/50;20".encode("cp1252"))
    (cli.directory / "a.toml").write_bytes('name = "Café €20"\nstructure = "señor.csv"'.encode())
    shown = run(cli, "tournament create a.toml")
    assert shown.startswith("Café €20 (")
    assert "25/50 for 20:00" in shown
