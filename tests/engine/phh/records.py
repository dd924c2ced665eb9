"""Records told in a few words, and the real ones kept outside the repository."""

import os
from pathlib import Path

import pytest

from handforhand.engine import phh
from tests.engine.hand.story import BEST_FIRST

SHARED = Path(os.environ.get("HANDFORHAND_SHARED", Path(__file__).parents[4] / "shared"))

FLOP, TURN, RIVER = "d db 2c7d9h", "d db 3s", "d db Jc"


def record(stacks, *actions, holes=BEST_FIRST, **fields):
    """Blinds of 50 and 100. The deal is not among `actions`, but counts toward their indexes."""
    dealt = [f"d dh p{n} {cards}" for n, cards in enumerate(holes.split()[: len(stacks)], 1)]
    usual = {
        "variant": "NT",
        "antes": [0] * len(stacks),
        "blinds_or_straddles": [50, 100] + [0] * (len(stacks) - 2),
        "min_bet": 100,
        "starting_stacks": stacks,
        "actions": [*dealt, *actions],
    }
    return phh.Record(None, usual | fields)


def shared_records(folder):
    """Each record under a folder of the shared data, with a name to find it by."""
    paths = sorted((SHARED / folder).rglob("*.phh*"))
    if not paths:
        pytest.skip(f"no hand histories in {SHARED / folder}: set HANDFORHAND_SHARED")
    for path in paths:
        for found in phh.read(path.read_text(encoding="utf-8")):
            yield f"{path.name} [{found.name}]", found
