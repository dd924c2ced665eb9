"""examples/wallet, as a process of its own."""

import asyncio
import os
import sqlite3
import sys
import uuid
from contextlib import asynccontextmanager, closing
from pathlib import Path

import pytest

from handforhand.v1 import ledger_service_pb2 as ledger
from tests.e2e.cardroom import eventually, feed_from, operator_token, seconds

WALLET = Path(__file__).parents[2] / "examples" / "wallet" / "wallet.py"
APPROVED = {"approval_time": seconds(600)}

# The wallet, which sends itself SIGKILL at the worst moment: when it has made a prize's payment and
# not yet stored its cursor, or when the server has an approval and the wallet has not noted that.
DOOMED = """
import os, runpy, signal, sys
moment = sys.argv.pop(1)
example = runpy.run_path(sys.argv.pop(1))
wallet = example["Wallet"]
pay, mark = wallet.pay, wallet.mark

def pay_and_die(self, id, player, currency, amount, kind):
    pay(self, id, player, currency, amount, kind)
    if moment == kind:
        os.kill(os.getpid(), signal.SIGKILL)

def die_or_mark(self, column, event, id):
    if moment == column:
        os.kill(os.getpid(), signal.SIGKILL)
    mark(self, column, event, id)

wallet.pay, wallet.mark = pay_and_die, die_or_mark
example["main"]()
"""


class Wallet:
    def __init__(self, stack, path):
        self.path = path
        token = operator_token(stack.secret)
        self.env = os.environ | {"HANDFORHAND_SERVER": stack.address, "HANDFORHAND_TOKEN": token}

    @asynccontextmanager
    async def process(self, *words, dies_at=None):
        program = ["-c", DOOMED, dies_at, WALLET] if dies_at else [WALLET]
        command = map(str, [sys.executable, *program, "--file", self.path, *words])
        process = await asyncio.create_subprocess_exec(*command, env=self.env, stdout=-1)
        try:
            yield process
        finally:
            if process.returncode is None:
                process.kill()
            await process.communicate()

    async def say(self, *words):
        async with self.process(*words) as process:
            printed, _ = await process.communicate()
        assert process.returncode == 0
        return printed.decode().splitlines()

    async def run_until_it_dies(self, at):
        async with self.process("run", dies_at=at) as process, asyncio.timeout(60):
            assert await process.wait() == -9

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.path, timeout=30)) as db, db:
            return db.execute(statement, values).fetchall()

    def payments(self, *players):
        """Other than deposits."""
        made = self.sql("SELECT player, amount FROM payments WHERE kind != 'deposit'")
        return [(player, amount) for player, amount in made if player in players]


@pytest.fixture
async def wallet(stack, room, tmp_path):
    """It starts at the feed's present end, past what other tests have left."""
    wallet = Wallet(stack, tmp_path / "wallet.db")
    await wallet.say("balances")
    wallet.sql("INSERT INTO feed VALUES (1, ?)", (await feed_from(room))[1])
    return wallet


async def none_waiting(room, id):
    async def look():
        request = ledger.ListPurchasesRequest(event_id=id)
        return not (await room.ledger.ListPurchases(request)).purchases

    await eventually(look)


async def test_each_purchase_and_prize_counts_once_however_the_wallet_is_killed(room, wallet):
    ann, bob, poor = (uuid.uuid4().hex for _ in range(3))
    for player, amount in (ann, 1100), (bob, 5000), (poor, 1099):
        await wallet.say("deposit", player, amount)
    id = await room.create(APPROVED, buy_in=1000, fee=100, payouts={"amounts": [1300, 700]})
    players = await room.enter(id, ann, bob, poor)

    await wallet.run_until_it_dies(at="answered")
    assert [entry.player_id for entry in await room.standings(id)] == [ann]
    async with wallet.process("run"):
        await none_waiting(room, id)
    assert [entry.player_id for entry in await room.standings(id)] == [ann, bob]

    del players[poor]
    await room.start(id)
    await room.play_out(id, players)
    owed = [(line.player_id, line.amount) for line in await room.lines(id) if line.player_id]
    await wallet.run_until_it_dies(at="prize")
    assert all(amount < 0 for _, amount in wallet.payments(ann, bob))

    async def caught_up():
        return len(wallet.payments(ann, bob)) >= len(owed)

    async with wallet.process("run"):
        await eventually(caught_up)
    again = await room.create(APPROVED, buy_in=9999)
    await room.enter(again, poor)
    async with wallet.process("run"):  # it has read on from its cursor once it has answered this
        await none_waiting(room, again)

    assert wallet.payments(ann, bob, poor) == owed
    won = {entry.player_id: entry.prize for entry in await room.standings(id)}
    assert sorted(won.values()) == [700, 1300]
    balances = {f"{ann}: {won[ann]} USD", f"{bob}: {3900 + won[bob]} USD", f"{poor}: 1099 USD"}
    assert balances <= set(await wallet.say("balances"))


async def test_money_that_is_reserved_in_one_event_is_not_spent_in_another(room, wallet):
    ann = uuid.uuid4().hex
    await wallet.say("deposit", ann, 1500)
    events = [await room.create(APPROVED, buy_in=1000) for _ in range(2)]
    for id in events:
        await room.enter(id, ann)
    async with wallet.process("run"):
        for id in events:
            await none_waiting(room, id)
    assert sorted([(await room.progress(id)).entries for id in events]) == [0, 1]
