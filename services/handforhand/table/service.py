"""Puts the table service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from secrets import SystemRandom

from handforhand.engine.table.host import room_of
from handforhand.runtime import relay, serving
from handforhand.runtime.alarms import Alarms
from handforhand.runtime.books import Books
from handforhand.runtime.journal.journals import Journals
from handforhand.runtime.node import Node
from handforhand.table.archives import table_archives
from handforhand.table.damage import Damage
from handforhand.table.dealer import Dealer
from handforhand.table.game import TABLES
from handforhand.table.inspection import Inspection
from handforhand.table.standalone import Standalone


@asynccontextmanager
async def table_service(node: Node) -> AsyncIterator[str]:
    alarms = Alarms(TABLES.name, node.store, node.tasks)
    journals = Journals(TABLES, node.store, alarms, node.tasks)
    chance = SystemRandom()
    dealer = Dealer(journals, node, chance)
    journals.on_damage = Damage(journals, node).found
    books = Books(journals, keeper=room_of, has_ended=lambda table: table.closed)
    archives = table_archives(journals, node.store)
    handlers = serving.handlers_of(
        dealer, Standalone(journals, chance), Inspection(journals), books, archives
    )
    node.monitor.read_with(alarms.deliveries.readings)
    server = relay.server(handlers, node)
    with alarms.firing(archives.also_compacting(dealer.on_alarm)):
        async with node.serve(TABLES.name, server) as address:
            yield address
