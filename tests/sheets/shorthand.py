"""Steps in a few characters: `25/50/50 20, break 10` is a level with an ante, then a break."""

from handforhand import sheets
from handforhand.engine.structure import Level
from handforhand.engine.units import MINUTE


def read(sheet, minutes=None):
    content = sheet.encode() if isinstance(sheet, str) else sheet
    return sheets.read(content, "sheet", minutes and minutes * MINUTE)


def steps(sheet, minutes=None):
    return ", ".join(
        f"{_played(step)} {step.duration / MINUTE:g}" for step in read(sheet, minutes).steps
    )


def _played(step):
    if not isinstance(step, Level):
        return "break"
    blinds = step.blinds
    return f"{blinds.small}/{blinds.big}" + (f"/{blinds.ante}" if blinds.ante else "")
