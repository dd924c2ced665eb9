"""What exporting and deleting must know of a standalone table."""

from handforhand.engine.room.state import Room
from handforhand.engine.table.host import room_of
from handforhand.engine.table.state import Table
from handforhand.runtime import directories
from handforhand.runtime.archives import Archives, NotEnded
from handforhand.runtime.erasure import Traces
from handforhand.runtime.journal.journals import Journals
from handforhand.runtime.store import Store


def table_archives(journals: Journals[Table], store: Store) -> Archives[Table]:
    return Archives(journals, store, _ended, _traces)


def _ended(table: Table) -> Room:
    if not table.closed:
        raise NotEnded("this table is not closed")
    return room_of(table)


def _traces(table: Table) -> Traces:
    return Traces(room_of(table).opened_at, (directories.TABLES, directories.OPEN_TABLES))
