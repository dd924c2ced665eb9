"""The story of docs/direct/README.md, typed as it is written."""

import csv
import re
import uuid

from tests.cli.terminal import Terminal
from tests.docs.commands import ROOT, commands_in


def test_the_clubs_first_evening_reaches_its_leaderboard(stack, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli, mark = Terminal(stack, tmp_path), uuid.uuid4().hex  # other tests share the server
    script = commands_in(ROOT / "docs/direct/README.md", until="An evening").replace("\\\n", "")
    script = re.sub(r"\b(Friday|Saturday|Winter|ann|bob)\b", rf"\g<1>{mark}", script)
    for line, file in re.findall(r"(?m)^handforhand (.+?)(?: > (\S+))?(?: +#.*)?$", script):
        printed = cli.text(line)
        if file:
            (tmp_path / file).write_text(printed)
    cli.text(f"recurrence stop Friday{mark}")

    rows = csv.DictReader((tmp_path / "winter.csv").read_text().splitlines())
    played = {row["player_id"].removesuffix(mark): row["played"] for row in rows}
    assert played == dict.fromkeys(("ann", "bob", "cy", "dee", "eve"), "1")
    assert "BEGIN:VEVENT" in (tmp_path / "fridays.ics").read_text()
