"""`handforhand simulate`, from start to exit, against the release. They take turns, seed by seed.

A seed plays differently in the two, since rules have changed, so the hands are counted too.
"""

import argparse
import json
from dataclasses import dataclass
from typing import Final

from benchmarks import release
from handforhand.runtime.process.version import engine_is_compiled

MUST_REACH: Final = 3


@dataclass(slots=True)
class Score:
    checkout: release.Checkout
    hands: int = 0
    cpu_seconds: float = 0

    def play(self, players: int, seed: int) -> None:
        flags = f"--players={players}", f"--seed={seed}", "--json"
        finished = self.checkout.run("-m", "handforhand.cli", "simulate", *flags)
        self.hands += int(json.loads(finished.output)["hands"])
        self.cpu_seconds += finished.cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.simulate", description=__doc__)
    parser.add_argument("--players", type=int, default=1000)
    parser.add_argument("--seeds", type=int, default=5, help="how many tournaments each plays")
    release.add_flag(parser)
    given = parser.parse_args()
    if given.seeds < 1:
        parser.error("--seeds must be at least 1")

    with release.checked_out(given.against) as other:
        ours, theirs = Score(release.OURS), Score(other)
        for checkout in release.OURS, other:  # so that neither pays for its first imports
            Score(checkout).play(players=2, seed=0)
        for seed in range(1, given.seeds + 1):
            ours.play(given.players, seed)
            theirs.play(given.players, seed)

    built = "compiled" if engine_is_compiled() else "not compiled"
    print(f"simulate --players {given.players}, {built}: the mean of {given.seeds} seeds")
    for name, score in ("this checkout", ours), (given.against, theirs):
        seconds, hands = score.cpu_seconds / given.seeds, score.hands / given.seeds
        print(f"  {name:14} {seconds:5.2f} CPU seconds, {hands:,.0f} hands")
    ratio = theirs.cpu_seconds / ours.cpu_seconds
    print(f"  {ratio:.1f} times as fast (must reach {MUST_REACH} when compiled)")


if __name__ == "__main__":
    main()
