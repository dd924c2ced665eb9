"""Puts the tournament service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from secrets import SystemRandom

from handforhand.runtime import relay, serving
from handforhand.runtime.alarms import Alarms
from handforhand.runtime.books import Books
from handforhand.runtime.journal.journals import Journals
from handforhand.runtime.node import Node
from handforhand.tournament.archives import tournament_archives
from handforhand.tournament.broker import LEAD, Broker
from handforhand.tournament.deals import Deals
from handforhand.tournament.director import Director
from handforhand.tournament.floor import Floor
from handforhand.tournament.game import TOURNAMENTS
from handforhand.tournament.inspection import Inspection
from handforhand.tournament.lobby import Lobby
from handforhand.tournament.players import Players
from handforhand.tournament.scoreboard import Scoreboard


@asynccontextmanager
async def tournament_service(node: Node) -> AsyncIterator[str]:
    alarms = Alarms(TOURNAMENTS.name, node.store, node.tasks, LEAD)
    journals = Journals(TOURNAMENTS, node.store, alarms, node.tasks)
    chance, broker = SystemRandom(), Broker(node)
    floor = Floor(journals, chance, node, broker)
    archives = tournament_archives(journals, node.store)
    handlers = serving.handlers_of(
        floor,
        archives,
        Lobby(journals, chance, node),
        Scoreboard(journals, chance, node),
        Inspection(journals, chance, node),
        Players(journals, chance, node),
        Deals(journals, chance, node),
        Director(journals, chance, node),
        Books(journals, keeper=lambda t: t, has_ended=lambda t: t.over),
    )
    node.monitor.read_with(alarms.deliveries.readings)
    server = relay.server(handlers, node)
    with closing(broker), alarms.firing(archives.also_compacting(floor.on_alarm)):
        async with node.serve(TOURNAMENTS.name, server) as address:
            yield address
