"""Small files as editors and shells save them: the same result, or the cause."""

import codecs
import gzip
import json
import threading
import time
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from typer.testing import CliRunner

from handforhand.cli.main import app
from handforhand.gateway.security import jwks
from handforhand.launcher import data_dir, erasures
from handforhand.runtime.process.settings import UnusableSetting, password_in, secrets_in
from tests.client.deal_vectors import CHECKS

FIRST, SECOND = "é" + "1" * 31, "#" + "2" * 31
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_secrets_and_a_password_read_the_same_however_they_were_saved(tmp_path, encoding):
    file = data_dir.secret_file(tmp_path)
    file.write_bytes(f"{FIRST} \r\n\r\n{SECOND}".encode(encoding))
    assert secrets_in(file) == (FIRST, SECOND)
    assert data_dir.read_secret(tmp_path) == FIRST
    file.write_bytes("open sésame\r\n  \r\n".encode(encoding))
    assert password_in(file) == "open sésame"


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (secrets_in, f"# The first line signs, and the others are accepted\n{FIRST}", "a comment"),
        (password_in, "sesame \n", "begins or ends with a space"),
        (password_in, "default\nsesame\n", "has 2 lines"),
    ],
)
def test_what_may_or_may_not_be_part_of_a_secret_is_refused(tmp_path, read, text, cause):
    (file := tmp_path / "key").write_text(text, "utf-8")
    with pytest.raises(UnusableSetting, match=cause):
        read(file)


def test_a_providers_keys_that_are_not_json_are_named_by_their_url(tmp_path):
    (tmp_path / "keys").write_text("<!doctype html><title>Sign in</title>")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.handle_request, daemon=True).start()
        with pytest.raises(ValueError, match="/keys does not answer with JSON"):
            jwks._get(f"http://127.0.0.1:{site.server_port}/keys", time.monotonic)


def test_lists_of_erasures_may_be_edited_and_joined(tmp_path):
    first, second = (f"0a1b p{n:016x} {n} True".encode() for n in range(2))
    content = codecs.BOM_UTF8 + first + b" \r\n \r\n" + codecs.BOM_UTF8 + second
    (tmp_path / erasures.FILE).write_bytes(content)
    assert erasures.read(tmp_path) == {
        erasures.Erased("0a1b", f"p{n:016x}", n, True) for n in range(2)
    }
    assert erasures.damaged_lines(tmp_path) == []


@pytest.mark.parametrize(("key", "status"), [("", 2), (" ", 2), (f"\ufeff{'aB' * 32}\r", 0)])
def test_a_key_may_come_from_a_file_but_not_from_an_empty_one(tmp_path, key, status):
    (file := tmp_path / "proof.json").write_text(
        json.dumps(json.loads(CHECKS.read_text())[0]["record"])
    )
    assert run("verify", file, "--key", key).exit_code == status


@pytest.mark.parametrize("command", ["verify", "replay", "simulate"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [(gzip.compress(b"{}", mtime=0), "unpack it first"), (b"{\\rtf1 {}}", "it is rich text")],
    ids=["gzip", "rtf"],
)
def test_a_file_of_another_kind_is_named(tmp_path, command, content, cause):
    (file := tmp_path / "friday.toml").write_bytes(content)
    result = run(command, file)
    assert result.exit_code != 0
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("text", "cause"), [("\n", "it is empty"), ('{\n"leaves": [] x}', "at line 2, column 14")]
)
def test_a_proof_that_is_not_json_is_told_where(tmp_path, text, cause):
    (file := tmp_path / "proof.json").write_text(text)
    assert cause in run("verify", file).stderr
