"""TLS on every hop."""

import asyncio
import codecs
import socket
import subprocess
import sys
from dataclasses import replace

import grpc
import pytest
from kombu.exceptions import OperationalError

from handforhand.client import Unavailable
from handforhand.launcher.ports import LOOPBACK
from handforhand.runtime.process.settings import Tls
from handforhand.runtime.redis.client import probe
from handforhand.runtime.redis.location import UnusableStore
from handforhand.runtime.redis.pipeline import StoreUnavailable
from handforhand.runtime.rpc.link import RELAY
from handforhand.runtime.rpc.tls import Dialler, check, exposure, server_credentials
from handforhand.tournament.broker import celery_app
from handforhand.v1.monitor_service_pb2 import GetVersionRequest
from tests.e2e.test_access import outcome
from tests.faults.servers import node_with
from tests.security.vault import SERVICES_NAME, command

LONE = ("--secret", "s" * 32, "--redis-url")


async def test_a_tournament_is_played_with_tls_on_every_hop(room):
    id, players = await room.running("ann", "bob", "cat", "dan", table_size=2, buy_in=100)
    await room.play_out(id, players)
    assert (await room.standings(id))[0].stack == 4000
    assert sum(line.amount for line in await room.lines(id)) == 0


async def test_the_gateway_is_not_reached_in_plaintext_or_by_another_authority(vault, strangers):
    for trust in {"ca": None}, {"ca": strangers.ca}, {"ca": None, "tls": True}:
        async with vault.operator(patience=0, **trust) as client:
            with pytest.raises(Unavailable):
                await client.create()


async def test_certificates_may_be_saved_as_windows_does(vault, certificates, tmp_path):
    files = {name: tmp_path / name for name in ("cert", "key", "ca")}
    for name, file in files.items():
        pem = getattr(certificates, name).read_bytes()
        file.write_bytes(codecs.BOM_UTF8 + pem.replace(b"\n", b"\r\n"))
    check(tls := Tls(**files))
    server = grpc.aio.server()
    port = server.add_secure_port(f"{LOOPBACK}:0", server_credentials(tls))
    await server.start()
    async with Dialler.of(tls).dial(f"{LOOPBACK}:{port}", []) as channel:
        await asyncio.wait_for(channel.channel_ready(), 10)
    await server.stop(0)
    async with vault.operator(ca=files["ca"], patience=5) as client:
        assert (await client.monitor.GetVersion(GetVersionRequest())).api == "v1"


async def test_a_list_of_gateways_is_reached_by_one_name_in_their_certificates(vault):
    with socket.socket() as down:
        down.bind((LOOPBACK, 0))
        listed = replace(vault, address=f"ipv4:{LOOPBACK}:{down.getsockname()[1]},{vault.address}")
        for name in "", SERVICES_NAME:
            async with listed.operator(tls_name=name, patience=5) as client:
                assert (await client.monitor.GetVersion(GetVersionRequest())).api == "v1"
        async with listed.operator(tls_name="another.test", patience=0) as client:
            with pytest.raises(Unavailable):
                await client.monitor.GetVersion(GetVersionRequest())


@pytest.mark.parametrize("service", ["table", "tournament"])
async def test_nor_is_a_service(vault, strangers, service):
    async def reason(**tls):
        async with Dialler.of(Tls(**tls)).dial(vault.address_of(service), []) as channel:
            return await outcome(channel, RELAY, b"")

    assert await reason(ca=vault.certificates.ca, name=SERVICES_NAME) == "UNAUTHENTICATED"
    assert await reason(ca=vault.certificates.ca, name="another.test") == "UNAVAILABLE"
    assert await reason(ca=strangers.ca) == "UNAVAILABLE"
    assert await reason() == "UNAVAILABLE"


async def test_nor_is_redis_or_the_broker(rediss_url, certificates, strangers):
    def reach_broker(url):
        with celery_app(node_with(url)).connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)

    await probe(rediss_url)
    reach_broker(rediss_url)
    for url in [
        rediss_url.replace("rediss:", "redis:").partition("?")[0],
        rediss_url.replace(str(certificates.ca), str(strangers.ca)),
        rediss_url.replace("127.0.0.1", "localhost"),  # not a name in its certificate
    ]:
        with pytest.raises(StoreUnavailable):
            await probe(url)
        with pytest.raises(OperationalError):
            reach_broker(url)


async def test_the_command_line_takes_an_authority(vault, room):
    id = await room.create()
    show = "tournament", "show", id, "--server", vault.address, "--data-dir", vault.data_dir
    shown = await asyncio.to_thread(command, *show, "--tls-ca", vault.certificates.ca)
    assert id in shown.stdout
    refused = await asyncio.to_thread(command, *show, "--tls-ca", "absent.pem")
    assert refused.stderr == "error: --tls-ca absent.pem: no such file or directory\n"


def test_a_service_that_cannot_use_its_files_says_so_in_one_line(certificates, strangers):
    cert, key = ("--tls-cert", certificates.cert), ("--tls-key", certificates.key)
    for flags, cause in [
        (cert, "--tls-cert and --tls-key must be given together"),
        (("--tls-cert", "absent.pem", *key), "--tls-cert absent.pem: no such file"),
        ((*cert, "--tls-key", "absent.pem"), "--tls-key absent.pem: no such file"),
        ((*cert, "--tls-key", strangers.key), "is not the key of"),
        (("--tls-cert", certificates.key, *key), "holds no certificate"),
        (("--tls-ca", certificates.ca.parent), "--tls-ca"),
        (("--tls-ca", certificates.ca), "the services need a --tls-cert"),
        (("--tls-name", SERVICES_NAME), "--tls-name needs --tls-ca"),
    ]:
        ran = command("serve", *flags)
        assert (ran.exit_code, len(ran.stderr.splitlines())) == (1, 1)
        assert cause in ran.stderr


async def test_a_redis_url_that_names_no_file_is_refused(rediss_url):
    with pytest.raises(UnusableStore, match=r"No such file or directory: '.*ca\.pem\.absent'"):
        await probe(rediss_url + ".absent")


def test_listening_beyond_loopback_without_tls_is_warned_of(certificates):
    for host in "0.0.0.0", "::", "192.0.2.7", "poker.example":
        assert "without TLS" in exposure(host, Tls())
        assert not exposure(host, Tls(certificates.cert, certificates.key))
    for host in "127.0.0.1", "127.8.8.8", "::1", "[::1]", "localhost":
        assert not exposure(host, Tls())


@pytest.mark.parametrize("what", [["--grpc-host"], ["table", "--internal-host"]])
def test_the_warning_comes_at_the_start(what, tmp_path):
    """The bad URL stops it before it listens."""
    serve = [sys.executable, "-m", "handforhand.cli", "serve", f"--data-dir={tmp_path}"]
    ran = subprocess.run(
        [*serve, *what, "0.0.0.0", *LONE, "nonsense"], capture_output=True, text=True, check=False
    )
    warning, error = ran.stderr.splitlines()
    assert "listening on 0.0.0.0 without TLS" in warning
    assert "Redis URL cannot be used" in error
