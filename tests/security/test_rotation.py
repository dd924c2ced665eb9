"""Changing the secret during play, by the steps in docs/operate/security.md."""

import itertools
import secrets
from contextlib import AsyncExitStack

from handforhand.gateway.service import gateway
from handforhand.launcher.ports import LOOPBACK, available_port
from handforhand.runtime.process import running
from handforhand.runtime.process.keyring import Keyring
from handforhand.runtime.process.settings import ServiceSettings
from handforhand.table.service import table_service
from handforhand.v1 import table_service_pb2 as tables
from handforhand.v1.auth_service_pb2 import ROLE_OBSERVER
from tests.e2e.cardroom import Cardroom, has, operator_token, refused, to_act, until
from tests.security.vault import OTHER_SECRET, command


class Replica:
    """A service in this process, which comes back on the same port."""

    def __init__(self, service, redis_url):
        self.service, self.redis_url, self.port = service, redis_url, available_port(LOOPBACK)
        self.address, self.running = f"{LOOPBACK}:{self.port}", AsyncExitStack()

    async def restart(self, secret, *others):
        await self.running.aclose()
        settings = ServiceSettings(
            self.redis_url, self.redis_url, secret, port=self.port, other_secrets=others
        )
        connected = await self.running.enter_async_context(running.connect(settings))
        await self.running.enter_async_context(self.service(connected))


async def test_replicas_restarted_one_by_one_always_accept_each_other(rediss_url):
    old, new, url = secrets.token_hex(16), secrets.token_hex(16), rediss_url.replace("/0?", "/2?")
    table, *gateways = replicas = [Replica(s, url) for s in (table_service, gateway, gateway)]

    async def everything_works(operators_secret):
        """A token from either gateway works at either, and they reach the table service."""
        for minting, asked in itertools.product(gateways, repeat=2):
            async with Cardroom(minting.address, operator_token(operators_secret)) as operator:
                token = await operator.token(ROLE_OBSERVER)
            async with Cardroom(asked.address, token) as observer:
                assert (await observer.table(id)).id == id

    async with AsyncExitStack() as running:
        for replica in replicas:
            running.push_async_exit(replica.running)
            await replica.restart(old)
        both = f"ipv4:{gateways[0].address},{gateways[1].address}"
        early = await running.enter_async_context(Cardroom(both, operator_token(old)))
        request = tables.CreateTableRequest(settings={"name": "Cash", "blinds": {"big_blind": 2}})
        id = (await early.tables.CreateTable(request)).table.id

        for step, operators_secret in [((old, new), old), ((new, old), old), ((new,), new)]:
            for replica in gateways[0], table, gateways[1]:
                await replica.restart(*step)
                await everything_works(operators_secret)

        with refused("TOKEN_INVALID"):
            await early.table(id)
        await gateways[0].restart(old)
        async with Cardroom(gateways[0].address, operator_token(old), patience=0) as left_behind:
            with refused("SERVICE_DOWN") as caught:
                await left_behind.table(id)
        assert "refuses its caller's secret" in str(caught.value)


async def test_a_data_directorys_secret_changes_mid_hand_with_no_restart(vault, room):
    processes = vault.launcher.children()
    id, before = await room.running("ann", "bob")
    table = await room.dealt(f"{id}-1")
    with before[to_act(table)].seat(id) as seat:
        await until(seat, has("prompt"))

        assert command("secret", "rotate", "--data-dir", vault.data_dir).exit_code == 0
        operator = room.with_token(operator_token(vault.secret))
        after = {name: await room.player(name) for name in before}  # by the older operator's token
        for client in operator, before["ann"], after["ann"]:
            assert (await client.table(table.id)).hand.id == table.hand.id

        retired = command("secret", "retire", "--data-dir", vault.data_dir)
        assert retired.stdout == "Retired 1 older secret.\n"
        with refused("TOKEN_INVALID"):
            await before["ann"].tournament(id)
        with refused("TOKEN_INVALID"):
            await until(seat, lambda _: False)
    await operator.play_out(id, after)
    assert (await operator.standings(id))[0].stack == 2000
    assert vault.launcher.children() == processes


async def test_other_secrets_are_accepted_and_never_logged(vault, room):
    await room.with_token(operator_token(OTHER_SECRET)).create()
    assert OTHER_SECRET not in vault.logs()
    assert vault.secret not in vault.logs()


def test_a_spoilt_file_leaves_the_secrets_as_they_were(tmp_path):
    file, first, second = tmp_path / "secret", "1" * 32, "2" * 32
    file.write_text(first)
    keyring = Keyring(ServiceSettings("", "", first, secret_file=file))
    for spoil in lambda: file.write_text("short"), lambda: file.write_text(""), file.unlink:
        spoil()
        assert keyring.refresh() == (first,)
    file.write_text(f"{second}\r\n\r\n{first}\r\n")
    assert keyring.refresh() == (second, first)


def test_bad_secrets_get_one_clear_line(tmp_path):
    for words, cause in [
        (["serve", "--other-secrets", "short"], "each secret in --other-secrets must have"),
        (["serve", "--secret-file", tmp_path / "absent"], "cannot read the secrets in"),
        (["serve", "--secret-file", tmp_path, "--secret", "s" * 32], "not both"),
        (["secret", "rotate", "--data-dir", tmp_path], "There is no secret in"),
    ]:
        ran = command(*words)
        assert (ran.exit_code, len(ran.stderr.splitlines())) == (1, 1)
        assert cause in ran.stderr
