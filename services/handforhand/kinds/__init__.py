"""Each kind of journal, declared once. Serving, alarms, export, audit and deletion follow."""

from typing import Final

from handforhand.kinds.table import TABLES
from handforhand.kinds.tournament import TOURNAMENTS
from handforhand.runtime.journal.kind import SomeKind

KINDS: Final[tuple[SomeKind, ...]] = (TABLES, TOURNAMENTS)
