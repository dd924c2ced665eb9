"""Results and the ledger as CSV, for a spreadsheet."""

import codecs
import csv
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import BinaryIO, Final

from handforhand.cli.export.source import Source, dealt_in
from handforhand.cli.printing import money
from handforhand.cli.remote.showing.words import word
from handforhand.engine.ledger import THE_HOUSE
from handforhand.engine.refusals import Refusal
from handforhand.engine.units import EntryId, Money, PlayerId
from handforhand.v1 import ledger_pb2 as books
from handforhand.v1.table_pb2 import Table
from handforhand.v1.tournament_pb2 import ENTRY_STATE_OUT, Entry, EntryState

_PAYMENTS: Final = (
    books.LEDGER_KIND_BUY_IN,
    books.LEDGER_KIND_REBUY,
    books.LEDGER_KIND_ADD_ON,
    books.LEDGER_KIND_BOUNTY_STAKE,
    books.LEDGER_KIND_FEE,
)
_MONTHS: Final = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_A_VALUE_IN_LETTERS: Final = re.compile(rf"(?i)(true|false|({_MONTHS})[a-z]*[\W_]*\d[\d\W]*)\s*")
# Where a semicolon separates the columns, a spreadsheet cuts a cell there even inside its quotes.
_A_FORMULA_WITHIN: Final = re.compile(r"""(?<=;)(?=[\s"]*[-+=@\uff0d\uff0b\uff1d\uff20])""")


def as_text(words: str) -> str:
    """After an apostrophe, a spreadsheet takes nothing for a formula, a number or a date."""
    plain = not words or (words[0].isalpha() and not _A_VALUE_IN_LETTERS.fullmatch(words))
    return "'" * (not plain) + _A_FORMULA_WITHIN.sub("'", words)


class _Sheet:
    def __init__(self, file: BinaryIO, currency: str, headings: str, last: str = "") -> None:
        file.write(codecs.BOM_UTF8)  # or Excel reads it in the system's old encoding
        self._writer, self._currency = csv.writer(codecs.getwriter("utf-8")(file)), currency
        self._writer.writerow([*headings.split(), "currency", *last.split()])
        self.rows = 0

    def add(self, *cells: object, last: Sequence[object] = ()) -> None:
        self._writer.writerow([*cells, as_text(self._currency), *last])
        self.rows += 1

    def amounts(self, *amounts: Money | None) -> Sequence[Decimal | None]:
        figures = (a is not None and money(a, self._currency).split()[0] for a in amounts)
        return [Decimal(figure.replace(",", "")) if figure else None for figure in figures]


async def write_ledger(source: Source, file: BinaryIO) -> int:
    if not source.reads_the_ledger:  # said here, so that not even the headings are written
        raise Refusal("an observer's token does not read the ledger")
    headings = "id time_utc player_id entry_id kind reversal reference amount"
    sheet = _Sheet(file, source.event.settings.currency, headings)
    async for line in (line async for stage in source.stages() async for line in stage.ledger()):
        sheet.add(
            line.id,
            f"{line.time.ToDatetime():%Y-%m-%d %H:%M:%S}",
            as_text(line.player_id),
            line.entry_id or None,
            word(books.LedgerKind, line.kind),
            int(line.reversal),
            as_text(line.reference),
            *sheet.amounts(line.amount),
        )
    return sheet.rows


async def write_results(source: Source, file: BinaryIO) -> int:
    if isinstance(source.event, Table):
        return await _write_winnings(source, file)
    standings, paid = await source.standings(), Counter[EntryId]()
    if source.reads_the_ledger:
        async for line in source.ledger():
            paid[line.entry_id] -= line.amount * (line.kind in _PAYMENTS)
    headings = "place entry_id player_id display_name state stack rebuys added_on knockouts"
    headings += " paid prize bounties_won net"
    sheet = _Sheet(file, source.event.settings.currency, headings, last="adjustment")
    for entry in standings.values():
        if source.player in ("", entry.player_id):
            spent = entry.paid_earlier if entry.from_tournament_id else paid[entry.id]
            cost = spent if source.reads_the_ledger else None
            won = entry.prize + entry.bounties_won + entry.adjustment
            net = None if cost is None else won - cost
            sheet.add(
                entry.place or None,
                entry.id,
                as_text(entry.player_id),
                as_text(entry.display_name),
                _state(entry),
                entry.stack,
                entry.rebuys,
                int(entry.added_on),
                entry.knockouts,
                *sheet.amounts(cost, entry.prize, entry.bounties_won, net),
                last=sheet.amounts(entry.adjustment),
            )
    return sheet.rows


def _state(entry: Entry) -> str:
    """Whoever has a place has finished: "out" would misname the winner, and those in a deal."""
    if entry.disqualified:
        return "disqualified"
    return "finished" if entry.state == ENTRY_STATE_OUT else word(EntryState, entry.state)


@dataclass(slots=True)
class _Account:
    name: str = ""
    hands: int = 0
    bought: Money = 0
    cashed_out: Money = 0
    net: Money = 0  # from the hands, so it is right while chips are still on the table


async def _write_winnings(source: Source, file: BinaryIO) -> int:
    """A standalone table's results: a row for each player, the biggest winner first."""
    accounts = defaultdict[PlayerId, _Account](_Account)
    async for history in source.histories():
        after = {each.seat: each.stack for each in history.events[-1].hand_ended.stacks}
        for seat in dealt_in(history):
            account = accounts[seat.player_id]
            account.name, account.hands = seat.display_name, account.hands + 1
            account.net += after[seat.seat] - seat.stack
    if source.reads_the_ledger:
        async for line in source.ledger():
            accounts[line.player_id].bought -= min(line.amount, 0)
            accounts[line.player_id].cashed_out += max(line.amount, 0)
    accounts.pop(THE_HOUSE, None)  # its lines are the rake
    headings = "player_id display_name hands bought cashed_out net"
    sheet = _Sheet(file, source.event.settings.currency, headings)
    for player, of in sorted(accounts.items(), key=lambda each: -each[1].net):
        if source.player in ("", player):
            booked = (of.bought, of.cashed_out) if source.reads_the_ledger else (None, None)
            sheet.add(as_text(player), as_text(of.name), of.hands, *sheet.amounts(*booked, of.net))
    return sheet.rows
