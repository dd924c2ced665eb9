"""pokerkit's side of `benchmarks.replay`: play the files named, and print how many hands."""

import sys
from collections import deque
from pathlib import Path

from pokerkit import HandHistory


def replay(path: Path) -> int:
    with path.open("rb") as file:
        many = path.suffix.lower() == ".phhs"
        histories = list(HandHistory.load_all(file)) if many else [HandHistory.load(file)]
    for history in histories:
        deque(history, maxlen=0)  # going through a history's states is what plays it
    return len(histories)


if __name__ == "__main__":
    print(sum(replay(Path(name)) for name in sys.argv[1:]))
