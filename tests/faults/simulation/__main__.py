"""python -m tests.faults.simulation SEEDS [FIRST] [--trace]"""

import argparse
import sys
from collections import Counter

from tests.faults.simulation.run import simulate


def main():
    parser = argparse.ArgumentParser(description="Play the whole system through seeded faults.")
    parser.add_argument("seeds", type=int, help="how many to run")
    parser.add_argument("first", type=int, nargs="?", default=1)
    parser.add_argument("--trace", action="store_true", help="print all that happens")
    parser.add_argument("--stop", action="store_true", help="at the first seed that fails")
    asked = parser.parse_args()
    if asked.seeds < 1:
        parser.error("seeds must be at least 1")
    faults, reached, failed, hands = Counter(), Counter(), [], 0
    for seed in range(asked.first, asked.first + asked.seeds):
        outcome = simulate(seed)
        faults += outcome.faults
        reached += outcome.reached
        hands += outcome.hands
        if asked.trace:
            print(*outcome.trace, sep="\n")
        if outcome.failure:
            failed.append(seed)
            print(f"Seed {seed} FAILED ({outcome.plan}): {outcome.failure}", flush=True)
            if asked.stop:
                break
    print(f"Seeds {asked.first} to {seed}: {hands:,} hands, {faults.total():,} faults")
    for what, count in *sorted(faults.items()), *sorted(reached.items()):
        print(f"{count:>10,}  {what}")
    print("Failed:", ", ".join(map(str, failed)) or "none")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
