"""The flags of `serve` for HTTP, metrics and Redis's password."""

import re
import socket
import subprocess
import sys

import pytest
import typer

from handforhand.cli.main import app
from handforhand.cli.serve import whole
from handforhand.launcher.ports import LOOPBACK, available_port
from handforhand.runtime.process.settings import Http, ServiceSettings
from handforhand.runtime.rpc import addresses
from tests.docs.commands import ROOT
from tests.security.vault import command


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--public-url poker.example.com", "--public-url must be like https://poker.example.com"),
        ("--public-url https://poker.example.com/?a=1", "--public-url must be like"),
        ("--public-url https://poker.example.com/#/join", "--public-url must be like"),
        ("--public-url ftp://poker.example.com", "--public-url must be like"),
        ("--cors-origins https://a.example/lobby", "--cors-origins must be like"),
        ("--trusted-proxies caddy", "--trusted-proxies must be addresses or networks"),
        ("--redis-password-file absent", "cannot read the password in absent"),
        ("--redis-password-file /dev/null", "there is no password in"),
    ],
)
def test_a_bad_setting_gets_one_clear_line(flags, cause):
    ran = command("serve", *flags.split())
    assert (ran.exit_code, len(ran.stderr.splitlines())) == (1, 1)
    assert cause in ran.stderr


@pytest.mark.parametrize(
    "flags",
    [
        "--grpc-port=0 --http-port",
        "--grpc-port=0 --metrics-port",
        "gateway --http-port",
        "worker --metrics-port",
    ],
)
def test_a_port_that_is_taken_is_named(flags, redis_url, tmp_path):
    serve = [sys.executable, "-m", "handforhand.cli", "serve", f"--data-dir={tmp_path}"]
    serve += [f"--redis-url={redis_url}", f"--secret={'s' * 32}", *flags.split()]
    with socket.create_server((LOOPBACK, 0)) as taken:
        port = taken.getsockname()[1]
        ran = subprocess.run([*serve, str(port)], capture_output=True, text=True, check=False)
    assert (ran.returncode, len(ran.stderr.splitlines())) == (1, 1), ran.stderr
    assert f"annot listen on {LOOPBACK}:{port}" in ran.stderr


def test_the_usual_http_port_is_used_only_if_it_is_free_and_nothing_else_is_asked(monkeypatch):
    def chosen(grpc_port, http_port):
        settings = ServiceSettings("", "", "", port=grpc_port, http=Http(port=http_port))
        return whole.http_port(LOOPBACK, settings)

    monkeypatch.setattr(whole, "USUAL_HTTP_PORT", usual := available_port(LOOPBACK))
    assert chosen(50051, None) == usual
    assert (chosen(0, None), chosen(50051, 0), chosen(50051, 9000)) == (0, 0, 9000)
    with socket.create_server((LOOPBACK, usual)):
        assert chosen(50051, None) == 0


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("HTTPS://Poker.Example.com:443/", "https://poker.example.com"),
        ("http://192.0.2.7:8080", "http://192.0.2.7:8080"),
        ("http://[2001:db8::1]:8080/Club/poker/", "http://[2001:db8::1]:8080/Club/poker"),
    ],
)
def test_the_public_url_is_kept_in_one_form(given, kept):
    assert addresses.base_url(given) == kept


@pytest.mark.parametrize(
    ("url", "completed"),
    [
        ("redis://host:6379/0", "redis://:p%40ss%2F@host:6379/0"),
        ("rediss://ann@host?ssl_ca_certs=/a/b", "rediss://ann:p%40ss%2F@host?ssl_ca_certs=/a/b"),
        ("redis+sentinel://a:1,b:2/name", "redis+sentinel://:p%40ss%2F@a:1,b:2/name"),
        ("redis://:own@host", "redis://:own@host"),
        ("amqp://host", "amqp://host"),
        ("", ""),
    ],
)
def test_a_password_from_a_file_goes_only_where_there_is_none(url, completed):
    assert addresses.with_password(url, "p@ss/") == completed


def test_the_manuals_tables_have_every_flag_of_serve_and_no_other():
    pages = [ROOT / f"docs/operate/{page}.md" for page in ("README", "security", "monitoring")]
    cells = re.findall(r"(?m)^\| (`--[^|]*)", "".join(page.read_text() for page in pages))
    options = typer.main.get_command(app).get_command(None, "serve").params
    flags = {each.opts[0] for each in options if each.opts[0][0] == "-" and not each.hidden}
    assert set(re.findall(r"--[\w-]+", "".join(cells))) == flags
