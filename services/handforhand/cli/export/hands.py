"""Writing every hand of an export. No more than a page of them is ever in memory."""

import asyncio
import pickle
import tempfile
from typing import BinaryIO

from handforhand.cli.export.source import Source, dealt_in
from handforhand.cli.remote.calling.finding import Event
from handforhand.engine import phh
from handforhand.export.played import Played
from handforhand.export.pokerstars.endings import Envelopes
from handforhand.export.pokerstars.writer import Writer
from handforhand.v1.ledger_pb2 import LEDGER_KIND_BOUNTY
from handforhand.v1.table_pb2 import HandHistory
from handforhand.v1.tournament_pb2 import Tournament
from handforhand.views.terms import read_tournament


async def write_phh(source: Source, file: BinaryIO) -> int:
    written = 0
    async for stage in source.stages():
        async for history in stage.histories():
            if stage.includes(history):
                written += 1
                file.write(f"[{written}]\n{as_phh(stage.event, stage.played(history))}\n".encode())
    return written


def as_phh(event: Event, played: Played) -> str:
    seats, start = [played.seats[player.seat] for player in played.hand.players], played.start
    details = {
        "event": event.settings.name,
        "year": start.year,
        "month": start.month,
        "day": start.day,
        "time": start.time().replace(microsecond=0),
        "time_zone": "UTC",
        "table": played.table or event.id,
        "hand": played.number,
        "level": played.level,
        "seat_count": played.table_size,
        "players": [seat.display_name for seat in seats],
        "_player_ids": [seat.player_id for seat in seats],
        "_entries": [seat.entry_id for seat in seats],
    }
    return phh.write(played.hand, details=details, visible=played.visible)


async def write_pokerstars(source: Source, file: BinaryIO) -> int:
    return sum([await _write_pokerstars(stage, file) async for stage in source.stages()])


async def _write_pokerstars(source: Source, file: BinaryIO) -> int:
    """An entry's last hand gives its place, and only the later hands show which one that was.

    So the hands wait in a temporary file until all have been read.
    """
    done = {id: e for id, e in (await source.standings()).items() if not e.next_tournament_id}
    writer = Writer(source.event, done, await _envelopes(source))
    kept = 0
    with tempfile.TemporaryFile() as spool:
        async for history in source.histories():
            writer.foresee(history.events[0].hand_started.hand.number, dealt_in(history))
            if source.includes(history):
                pickle.dump(history.SerializeToString(), spool)
                kept += 1
        spool.seek(0)
        for written in range(1, kept + 1):
            played = source.played(HandHistory.FromString(pickle.load(spool)))
            file.write(writer.write(played).encode())
            source.ticker.count("Wrote", written, kept, "hands")
            await asyncio.sleep(0)  # or Ctrl-C would wait for the last
    return kept


async def _envelopes(source: Source) -> Envelopes:
    """As far as the ledger may be read. Any other bounty follows from the hand itself."""
    event = source.event
    if not (isinstance(event, Tournament) and source.reads_the_ledger):
        return {}
    format = read_tournament(event.settings).format
    if format.on_head(format.stake()) == format.stake():
        return {}
    return {
        (line.entry_id, int(line.reference.removeprefix("entry "))): line.amount
        async for line in source.ledger()
        if line.kind == LEDGER_KIND_BOUNTY and not line.reversal
    }
