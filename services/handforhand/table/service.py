"""Puts the table service together."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from handforhand.engine.room import guests
from handforhand.engine.table.host import room_of
from handforhand.kinds import KINDS
from handforhand.kinds.table import TABLES
from handforhand.runtime.journal.approvals import Approvals
from handforhand.runtime.journal.keeping import Keeping
from handforhand.runtime.journal.moderation import Moderation
from handforhand.runtime.process.node import Node
from handforhand.runtime.process.running import Process
from handforhand.table.damage import Damage
from handforhand.table.dealer import Dealer
from handforhand.table.histories import Histories
from handforhand.table.inspection import Inspection
from handforhand.table.players import Players
from handforhand.table.standalone import Standalone
from handforhand.views import chat


@contextmanager
def keeping_tables(node: Node) -> Iterator[Keeping]:
    keeping = Keeping(node, KINDS)
    journals = keeping.keep(TABLES)
    journals.on_damage = Damage(journals, node).found
    dealer, players = Dealer(journals, node), Players(journals, node)
    keeping.answer_with(dealer, players, Standalone(journals, node))
    keeping.answer_with(Histories(node), Inspection(journals))
    keeping.answer_with(Approvals(players.at_the_till, guests.approve))
    keeping.answer_with(Moderation(journals, room_of, chat.in_room))
    with keeping.firing(journals, dealer.on_alarm), keeping.the_rest_for("table"):
        yield keeping


@asynccontextmanager
async def table_service(process: Process) -> AsyncIterator[str]:
    with keeping_tables(process) as keeping:
        async with process.serve_journals("table", keeping) as address:
            yield address
