"""A wallet for a handforhand server. It approves what a player can afford, and pays what they win.

    python wallet.py deposit ann 5000
    HANDFORHAND_TOKEN=$(handforhand token operator) python wallet.py run
    python wallet.py balances

It may be killed at any moment: each message of the feed and its cursor are one transaction.
"""

import argparse
import asyncio
import os
import sqlite3
import sys
import uuid
from contextlib import suppress

from handforhand.client import Client, NotAllowedNow, NotFound, ServerError
from handforhand.v1 import ledger_pb2 as ledger
from handforhand.v1 import ledger_service_pb2 as calls
from handforhand.v1.feed_service_pb2 import FeedItem, WatchFeedResponse

# Amounts are in minor units, and "eur" is EUR. The house is the player ''.
SCHEMA = """
CREATE TABLE IF NOT EXISTS feed (only_row PRIMARY KEY, cursor);
CREATE TABLE IF NOT EXISTS payments (id PRIMARY KEY, player, currency, amount, kind);
CREATE INDEX IF NOT EXISTS by_player ON payments (player, currency);
CREATE TABLE IF NOT EXISTS waiting (
    event, purchase, player, currency, cost, reserved DEFAULT 0, answered DEFAULT 0,
    PRIMARY KEY (event, purchase)
);
"""
FREE_TO_SPEND = """
SELECT (SELECT coalesce(sum(amount), 0) FROM payments
        WHERE player = :who AND upper(currency) = upper(:currency))
     - (SELECT coalesce(sum(reserved * cost), 0) FROM waiting
        WHERE player = :who AND upper(currency) = upper(:currency))
"""


class Wallet:
    def __init__(self, path: str) -> None:
        self.db = sqlite3.connect(path, timeout=30)
        self.db.executescript(SCHEMA)

    def pay(self, id: str, player: str, currency: str, amount: int, kind: str) -> None:
        # A second payment with one id would fail here, and the feed never asks for one.
        row = id, player, currency, amount, kind
        self.db.execute("INSERT INTO payments VALUES (?, ?, ?, ?, ?)", row)

    async def follow(self, server: Client) -> None:
        (cursor,) = self.db.execute("SELECT cursor FROM feed").fetchone() or ("",)
        async for message in server.watch_feed(cursor):
            self.book(message)
            if message.caught_up:  # until then a balance may be out of date
                unanswered = "SELECT event, purchase, player, currency, cost, reserved FROM waiting"
                for purchase in self.db.execute(f"{unanswered} WHERE NOT answered").fetchall():
                    await self.answer(server, *purchase)

    def book(self, message: WatchFeedResponse) -> None:
        with self.db:
            for item in message.items:
                self.apply(item)
            self.db.execute("REPLACE INTO feed VALUES (1, ?)", [message.cursor])
        for line in (item.ledger_line for item in message.items if item.HasField("ledger_line")):
            who = line.player_id or "the house"
            print(f"{who}: {line.amount:+} {line.currency}, {kind_of(line)}", flush=True)

    def apply(self, item: FeedItem) -> None:
        line, bought = item.ledger_line, item.purchase
        match item.WhichOneof("kind"):
            case "ledger_line":
                self.pay(item.id, line.player_id, line.currency, line.amount, kind_of(line))
            case "purchase" if bought.state == ledger.PURCHASE_STATE_WAITING:
                row = item.event_id, bought.id, bought.player_id, bought.currency, bought.cost
                self.db.execute("INSERT INTO waiting VALUES (?, ?, ?, ?, ?, 0, 0)", row)
            case "purchase":  # what was reserved is free again, or is taken by the next lines
                key = item.event_id, bought.id
                self.db.execute("DELETE FROM waiting WHERE event = ? AND purchase = ?", key)
            case "event_deleted":
                self.db.execute("DELETE FROM waiting WHERE event = ?", [item.event_id])

    async def answer(
        self, server: Client, event: str, id: int, who: str, currency: str, cost: int, reserved: int
    ) -> None:
        """The money is reserved before the approval goes, so a crash cannot spend it twice."""
        (free,) = self.db.execute(FREE_TO_SPEND, {"who": who, "currency": currency}).fetchone()
        why_not = "" if reserved or cost <= max(0, free) else "There is not enough in your wallet."
        if not why_not:
            self.mark("reserved", event, id)
            try:
                approval = calls.ApprovePurchaseRequest(event_id=event, purchase_id=id)
                await server.ledger.ApprovePurchase(approval)
            except (NotAllowedNow, NotFound) as refusal:
                why_not = str(refusal)
        if why_not:
            # If it has been decided already, as by this wallet before a crash, the feed says how.
            with suppress(NotAllowedNow, NotFound):
                no = calls.RefusePurchaseRequest(event_id=event, purchase_id=id, reason=why_not)
                await server.ledger.RefusePurchase(no)
        self.mark("answered", event, id)

    def mark(self, column: str, event: str, id: int) -> None:
        with self.db:
            update = f"UPDATE waiting SET {column} = 1 WHERE event = ? AND purchase = ?"
            self.db.execute(update, [event, id])


def kind_of(line: ledger.LedgerLine) -> str:
    kind = ledger.LedgerKind.Name(line.kind).removeprefix("LEDGER_KIND_").lower()
    return f"{kind} reversed" if line.reversal else kind


async def run(wallet: Wallet) -> None:
    address = os.environ.get("HANDFORHAND_SERVER", "127.0.0.1:50051")
    async with Client(address, os.environ.get("HANDFORHAND_TOKEN", "")) as server:
        await wallet.follow(server)


def main() -> None:
    parser = argparse.ArgumentParser(description="A wallet for a handforhand server.")
    parser.add_argument("--file", default="wallet.db", help="its database (default: %(default)s)")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("run", help="follow the server, until Ctrl-C")
    commands.add_parser("balances", help="print what each player has")
    deposit = commands.add_parser("deposit", help="give a player money, in minor units")
    deposit.add_argument("player")
    deposit.add_argument("amount", type=int)
    deposit.add_argument("--currency", default="USD")
    given = parser.parse_args()

    wallet = Wallet(given.file)
    if given.command == "deposit":
        with wallet.db:
            wallet.pay(str(uuid.uuid4()), given.player, given.currency, given.amount, "deposit")
    elif given.command == "balances":
        totals = "SELECT player, sum(amount), upper(currency) FROM payments GROUP BY 1, 3"
        for player, amount, currency in wallet.db.execute(totals):
            print(f"{player or 'the house'}: {amount} {currency}")
    else:
        try:
            with suppress(KeyboardInterrupt):
                asyncio.run(run(wallet))
        except ServerError as error:
            sys.exit(f"{error.reason}: {error}")


if __name__ == "__main__":
    main()
