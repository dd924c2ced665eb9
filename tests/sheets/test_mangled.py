"""Whatever is done to a file, it is read or refused: nothing else is raised."""

import os
import random

import pytest

from handforhand import sheets
from handforhand.engine.rules import Blinds
from handforhand.engine.structure import Break, Level
from handforhand.engine.units import MINUTE, MOST_CHIPS, SECOND
from tests.sheets.test_layouts import SHEETS
from tests.sheets.test_workbook import HEADER, workbook

SCALE = int(os.environ.get("HANDFORHAND_TEST_SCALE", "1"))
SPLINTERS = [*(bytes([byte]) for byte in b',;|\t\n"/-:.0 9k[{\0\xff'), b"  ", b"break", b"1e99"]


def mangled(content, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(content) + 1)
        stop = start + rng.choice([0, 1, 1, 5, 30])
        splinter = rng.choice([b"", content[start:stop] * 2, *SPLINTERS])
        content = content[:start] + splinter + content[stop:]
    return content


def is_playable(step):
    if isinstance(step, Level) and not 0 < step.blinds.small <= step.blinds.big <= MOST_CHIPS:
        return False
    return step.duration > 0 and step.duration % SECOND == 0


@pytest.mark.parametrize("kind", [*SHEETS, "xlsx"])
def test_a_mangled_sheet_is_playable_or_refused(kind):
    rng = random.Random(kind)
    sound = SHEETS[kind].encode() if kind in SHEETS else workbook(Blinds=[HEADER, [25, 50, 20]])
    for _ in range(20 * SCALE):
        content = mangled(sound, rng)
        try:
            reading = sheets.read(content, "sheet", rng.choice([None, 10 * MINUTE]))
        except sheets.UnreadableSheet as refusal:
            assert str(refusal).isprintable(), content
        else:
            assert any(isinstance(step, Level) for step in reading.steps), content
            assert all(map(is_playable, reading.steps)), content


def random_steps(rng):
    steps, small = [], rng.randint(1, 100)
    for _ in range(rng.randint(1, 12)):
        if steps and rng.random() < 0.2:
            steps.append(Break(rng.randint(1, 90) * MINUTE))
        small += rng.randint(0, 2 * small)
        length = rng.randint(1, 120) * rng.choice([MINUTE] * 20 + [SECOND])
        steps.append(Level(Blinds(small, 2 * small, rng.choice([0, 2 * small])), length))
    return tuple(steps)


def test_what_is_written_reads_back_whatever_the_separator_and_column_order():
    rng = random.Random(1)
    for _ in range(60 * SCALE):
        steps, order, mark = random_steps(rng), rng.sample(range(5), 5), rng.choice(",;\t|")
        rows = [line.split(",") for line in sheets.to_csv(steps).splitlines()]
        text = "\n".join(mark.join(row[column] for column in order) for row in rows)
        assert sheets.read(text.encode(), "sheet", None).steps == steps, text


def test_a_letter_among_a_levels_figures_is_never_passed_over():
    rng = random.Random(2)
    for _ in range(60 * SCALE):
        rows = [line.split(",") for line in sheets.to_csv(random_steps(rng)).splitlines()]
        number, row = rng.choice([each for each in enumerate(rows, 1) if each[1][0].isdigit()])
        row[rng.randint(1, 4)] += rng.choice("Oo!l")
        with pytest.raises(sheets.UnreadableSheet, match=f"row {number}: "):
            sheets.read("\n".join(map(",".join, rows)).encode(), "sheet", None)
