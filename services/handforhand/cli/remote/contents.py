"""Which commands each group has, in the order of its help."""

from typing import Final

import typer

from handforhand.cli.export.command import export
from handforhand.cli.remote import attention, webhooks
from handforhand.cli.remote.bot import command
from handforhand.cli.remote.calling import finding
from handforhand.cli.remote.calling.wiring import Group
from handforhand.cli.remote.people import inviting, players, statements, tokens
from handforhand.cli.remote.records import (
    archives,
    books,
    hands,
    metadata,
    receipts,
    reviewing,
    settling,
)
from handforhand.cli.remote.seasons import calendars, dates, leaderboard, recurrences, series
from handforhand.cli.remote.tables import standalone, table_terms
from handforhand.cli.remote.tournaments import (
    chat,
    deals,
    directing,
    entering,
    lobby,
    log,
    watching,
)

_BOOKS: Final = (
    books.ledger,
    books.directives,
    books.purchases,
    books.approve,
    books.refuse,
    metadata.metadata,
)
_SILENCING: Final = (chat.silence, chat.unsilence, chat.silences)
_HANDS: Final = (hands.hands, hands.hand, reviewing.review, reviewing.pairs)
_INVITING: Final = (inviting.invite, inviting.let_in, inviting.turn_away)
_PERSONAL_LINKS: Final = (inviting.personal_link, inviting.personal_links)


def _tournament() -> typer.Typer:
    group = Group("tournament", finding.tournament)
    group.add("The lobby", lobby.create, lobby.list_, lobby.show, lobby.steps, lobby.standings)
    group.add("The lobby", lobby.tables, lobby.prizes, log.log, watch=watching.watch_tournament)
    group.add("The lobby", recurrences.repeat, calendar=calendars.of_tournament)
    group.add("Invitations", *_INVITING, *_PERSONAL_LINKS)
    group.add("Players", entering.register, entering.unregister, entering.rebuy)
    group.add("Players", entering.decline_rebuy, entering.add_on, entering.sit_out, entering.sit_in)
    for panel, commands in directing.PANELS.items():
        group.add(panel, *commands)
    group.add("Hands", *_HANDS, hands.broadcast)
    group.add("Chat", *_SILENCING)
    group.add("The books", *_BOOKS, archives.delete)
    deal = Group("deal", finding.tournament, help="Share the prizes that are left.")
    deal.add(None, deals.propose, deals.accept, deals.reject)
    group.app.add_typer(deal.app, rich_help_panel="The floor")
    return group.app


def _table() -> typer.Typer:
    group = Group("table", finding.table)
    group.add("Tables", table_terms.create, table_terms.edit, standalone.list_, standalone.show)
    group.add("Tables", standalone.void_hand, standalone.close, watch=watching.watch_table)
    group.add(
        "Players", standalone.sit_down, standalone.top_up, entering.sit_out, standalone.sit_in
    )
    group.add("Players", standalone.leave)
    group.add("Invitations", *_INVITING, *_PERSONAL_LINKS)
    group.add("Hands", *_HANDS)
    group.add("Chat", chat.say, *_SILENCING)
    group.add("The books", *_BOOKS, archives.delete)
    return group.app


def _recurrence() -> typer.Typer:
    group = Group("recurrence", recurrences.find)
    group.add("Every date", recurrences.create, recurrences.list_, recurrences.show)
    group.add("Every date", recurrences.edit, recurrences.stop, calendar=calendars.of_recurrence)
    group.add("One date", dates.skip, dates.change, dates.restore, dates.open_)
    group.add("Invitations", *_INVITING)
    return group.app


def _player() -> typer.Typer:
    group = Group("player", finding.event)
    group.add(None, players.list_, players.show, players.rename, players.bar, players.unbar)
    group.add(None, players.erase, statements.ledger)
    return group.app


def _series() -> typer.Typer:
    group = Group("series", finding.event)
    group.add(None, series.create, series.add, leaderboard.standings, series.list_, series.show)
    group.add(None, series.edit, series.remove, series.delete)
    return group.app


def _token() -> typer.Typer:
    group = Group("token", finding.event)
    group.app.command()(tokens.operator)
    group.add(None, tokens.create, tokens.list_, tokens.revoke, tokens.link, tokens.links)
    return group.app


def _webhook() -> typer.Typer:
    group = Group("webhook", finding.event)
    group.add(None, webhooks.create, webhooks.list_, webhooks.show, webhooks.log, webhooks.replay)
    group.add(None, webhooks.pause, webhooks.resume, webhooks.rotate, webhooks.delete)
    return group.app


def _alone() -> typer.Typer:
    group = Group("handforhand", finding.event)
    group.add(None, command.bot, export, attention.attention, settling.settle_up)
    group.add(None, receipts.receipt, receipts.public_key)
    audit = archives.or_from_a_file(group.callback(archives.audit))
    group.app.command("audit", help=archives.audit.__doc__)(audit)
    return group.app


ALONE: Final = _alone()  # the commands that are in no group
GROUPS: Final = {
    "tournament": _tournament(),
    "table": _table(),
    "recurrence": _recurrence(),
    "series": _series(),
    "player": _player(),
    "webhook": _webhook(),
    "token": _token(),
}
