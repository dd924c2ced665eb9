"""Clients that follow a table by its stream, each of which must see what a snapshot would show."""

from difflib import unified_diff

from handforhand.client import TableView
from handforhand.v1.play_service_pb2 import PlayResponse
from handforhand.views import table_events, tables

A_WATCHER = ""


class Audience:
    def __init__(self, table_id):
        self.table_id, self.views = table_id, {}

    def join(self, table, player):
        """From a snapshot, as a stream starts."""
        start = PlayResponse()
        start.snapshot.table.CopyFrom(tables.seen_by(self.table_id, table, player))
        if owner := table.sitter(player):
            start.hole_cards.CopyFrom(tables.hole_cards(self.table_id, table, owner))
        self.views[player] = TableView()
        self.views[player].take_in(start)

    def check(self, table, events, now):
        told = table_events.broadcast(self.table_id, table, events, now)
        own = {notice.player: notice.part for notice in told.notices}
        for player, view in self.views.items():
            view.take_in(PlayResponse.FromString(told.shared + own.get(player, b"")))
            seen = tables.seen_by(self.table_id, table, player)
            assert view.table == seen, _difference(seen, view.table)


def _difference(*messages):
    return "\n".join(unified_diff(*(str(message).splitlines() for message in messages)))
