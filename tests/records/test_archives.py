"""Archives that have been mangled, through the command that reads them."""

import gzip
import json
import random

import pytest
from typer.testing import CliRunner

from handforhand.cli.main import app
from handforhand.records import archives, audit_trail, tables
from handforhand.store.v1.archive_pb2 import ArchivePage
from tests.engine.audit.recording import RecordedEvent


@pytest.fixture(scope="module")
def record():
    return RecordedEvent(3, plain=True).record


@pytest.fixture
def pages(record):
    first = record.page()
    first.next_token = "3-0"
    return archives.encode(first), archives.encode(
        ArchivePage(event_id=first.event_id, token="3-0")
    )


def audit(path, *options):
    return CliRunner().invoke(app, ["audit", str(path), *options], catch_exceptions=False)


def test_an_archive_is_audited_with_no_server(pages, record, tmp_path):
    (path := tmp_path / "event").write_bytes(b"".join(pages))
    result = audit(path, "--json")
    told = json.loads(result.stdout)
    assert (result.exit_code, told["discrepancies"], told["hands"]) == (0, [], len(record.hands))


def test_a_discrepancy_is_printed_and_fails_the_command(record, tmp_path):
    page = record.page()
    del page.hands[0]
    (path := tmp_path / "event").write_bytes(archives.encode(page))
    result = audit(path)
    assert result.exit_code == 1
    assert result.stdout.startswith(
        "hand: hand 1 at table 1: it counted, and its history is missing"
    )


@pytest.mark.parametrize(
    ("cause", "mangle"),
    [
        ("empty", lambda first, last: b""),
        ("not an archive", lambda first, last: b"name,place\n"),
        ("unpack it first", lambda first, last: gzip.compress(first + last)),
        ("format 3, and this version reads up to 2", lambda a, b: a.replace(b"2\n", b"3\n", 1) + b),
        ("as if it were text", lambda first, last: (first + last).replace(b"\n", b"\r\n")),
        ("cut short", lambda first, last: first),
        ("cut short", lambda first, last: first + last[:-3]),
        ("repeated", lambda first, last: first + last + last),
        ("damaged", lambda first, last: first + last + b"more"),
    ],
)
def test_a_mangled_archive_gets_its_name_and_the_cause(pages, tmp_path, cause, mangle):
    (path := tmp_path / "event.hfh").write_bytes(mangle(*pages))
    result = audit(path)
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith(f"error: {path}: ")
    assert cause in result.stderr


def test_no_changed_byte_of_a_page_goes_unnoticed(pages, tmp_path):
    chance, path = random.Random(0), tmp_path / "event.hfh"
    for _ in range(15):
        first = bytearray(pages[0])
        first[chance.randrange(40, len(first))] ^= chance.randrange(1, 256)
        path.write_bytes(first + pages[1])
        assert audit(path).stderr.startswith(f"error: {path}: ")


def test_a_shelved_hand_is_much_smaller_than_its_events(record):
    shelved = sum(len(audit_trail.encode_hand(history)) for history in record.hands.values())
    assert shelved < 0.75 * sum(len(tables.encode_events(each)) for each in record.hands.values())
