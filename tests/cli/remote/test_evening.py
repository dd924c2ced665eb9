"""The manual's first evening, typed as it is written."""

import csv
import re
import subprocess
import uuid

from tests.docs.commands import BASH, ROOT, commands_in, terminal
from tests.e2e.cardroom import PATIENCE


def test_the_evening_seats_a_roster_and_a_late_entry_and_gives_out_their_links(cli, stack):
    name = uuid.uuid4().hex
    script = commands_in(ROOT / "docs/direct/README.md", "An evening").replace("Friday", name)
    script = re.sub(r"(?m)^handforhand (serve|tournament watch) .*", "", script)  # they never end
    (cli.directory / "examples").symlink_to(ROOT / "examples")
    subprocess.run(
        [*BASH, script], env=terminal(stack), cwd=cli.directory, timeout=4 * PATIENCE, check=True
    )
    entries = cli.json(f"tournament standings {name}")["entries"]
    seated = {entry["player_id"] for entry in entries if entry["seat"]}
    assert seated == {"ann", "bob", "cy", "dee", "eve"}
    links = list(csv.DictReader((cli.directory / "links.csv").read_text().splitlines()))
    assert [row["player_id"] for row in links] == ["ann", "bob", "cy", "dee"]
    cli.text(f"tournament show {name} --token {links[0]['link'].rpartition('/')[2]}")
    cli.text(f"tournament cancel {name} --refund")
