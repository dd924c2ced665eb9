"""Each kind of journal, declared once. Serving, alarms, export, audit and deletion follow."""

from typing import Any, Final

from handforhand.kinds.table import TABLES
from handforhand.kinds.tournament import TOURNAMENTS
from handforhand.runtime.journal.kind import Kind

KINDS: Final[tuple[Kind[Any], ...]] = (TABLES, TOURNAMENTS)
