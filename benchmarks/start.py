"""From the start command to cards at every table, here and in the release, by turns.

Each runs its own `handforhand load`, with the default settings, on a server of its own.
"""

import argparse
import json
from statistics import median

from benchmarks import release


def _seconds_in(checkout: release.Checkout, players: int) -> float:
    command = "-m", "handforhand.cli", "load", f"--players={players}", "--seconds=1", "--json"
    report = json.loads(checkout.run(*command).output)
    if report["errors"] or report["timeouts"]:
        print(f"In {checkout.root}: {report['error_causes']}, {report['timeouts']} time-outs")
    return float(report["start_seconds"])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.start", description=__doc__)
    release.add_flag(parser)
    parser.add_argument("--players", type=int, default=10_000)
    parser.add_argument("--turns", type=int, default=3, help="of each checkout")
    given = parser.parse_args()
    with release.checked_out(given.against) as other:
        both = release.OURS, other
        turns = [[_seconds_in(each, given.players) for each in both] for _ in range(given.turns)]
    ours, theirs = map(median, zip(*turns, strict=True))
    print(f"{given.players:,} players have cards in {ours:.2f} s, and in {theirs:.2f} s", end=" ")
    print(f"in {given.against}\nRatio: {ours / theirs:.2f} (target 0.5 at 10,000)")


if __name__ == "__main__":
    main()
