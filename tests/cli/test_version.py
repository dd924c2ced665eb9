"""`handforhand version`, and what `--json` says of a choice and of bytes."""

import json
import socket
from importlib import metadata

from google.protobuf.wrappers_pb2 import BytesValue

from handforhand.cli.remote.showing.json_form import json_form
from handforhand.launcher.ports import LOOPBACK
from handforhand.runtime.journal.commits import FORMAT
from handforhand.runtime.process.version import engine_is_compiled
from handforhand.v1.table_pb2 import TableEvent
from tests.security.vault import command

OURS = {"release": metadata.version("handforhand"), "api": "v1", "stored_format": FORMAT}
HERE = OURS | {"compiled": engine_is_compiled()}


def test_it_tells_the_servers_version_beside_its_own(stack):
    asking = "version", "--server", stack.address, "--secret", stack.secret
    assert json.loads(command(*asking, "--json").stdout) == HERE | {"server": OURS}
    assert f"The server at {stack.address}: release {OURS['release']}" in command(*asking).stdout


def test_it_needs_no_server_and_no_secret(tmp_path):
    with socket.socket() as down:
        down.bind((LOOPBACK, 0))
        server = f"{LOOPBACK}:{down.getsockname()[1]}"
        for proof in ("--data-dir", tmp_path), ("--token", "any"):
            ran = command("version", "--json", "--server", server, *proof)
            assert (ran.exit_code, json.loads(ran.stdout)) == (0, HERE | {"server": None})
            assert f"the version of {server} is not known" in ran.stderr


def test_a_choice_that_is_not_set_is_null():
    kinds = [field.name for field in TableEvent.DESCRIPTOR.oneofs_by_name["kind"].fields]
    form = json_form(TableEvent(**{kinds[0]: {}}))
    assert [kind for kind in kinds if form[kind] is not None] == kinds[:1]


def test_bytes_are_in_hex():
    assert json_form(BytesValue(value=b"\xff\x00")) == {"value": "ff00"}
