"""Exporting, auditing and deleting an event that has ended."""

import io
import json
import os
import sys
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import IO, Annotated, Any, Final

import typer
from rich.console import Console
from rich.progress import Progress

from handforhand.cli.printing import counted, fail, say
from handforhand.cli.remote.credentials import login_name
from handforhand.cli.remote.desk import Desk
from handforhand.cli.remote.finding import Event
from handforhand.client import Client, Denied
from handforhand.engine.refusals import InvalidField
from handforhand.records import archives
from handforhand.records.audits import ArchiveAudit
from handforhand.v1 import archive_service_pb2 as pb
from handforhand.v1.auth_service_pb2 import ROLE_AUDIT, CreateTokenRequest

SUFFIX: Final = ".hfh"

_AUDITORS_TOKEN_LASTS: Final = timedelta(hours=6)


class Format(StrEnum):
    ARCHIVE = "archive"


async def export(
    desk: Desk,
    event: Event,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write.")],
    format: Annotated[Format, typer.Option(help="What to write.")] = Format.ARCHIVE,
) -> None:
    """Write a finished tournament, or a closed standalone table, to a file.

    An archive is the whole record, with every card. It needs an audit token or the operator's.

    Example: handforhand export "Friday Night" --output friday.hfh
    """
    with _whole_or_absent(output) as file:
        await _WRITERS[format](desk, event, file)
        size = file.tell()
    written = {"event_id": event.id, "output": str(output), "format": format, "bytes": size}
    desk.tell(written, lambda: say(f"Wrote {event.settings.name} to {output}: {size:,} bytes."))


async def audit(desk: Desk, event: Event) -> None:
    """Replay a finished event, and check every hand, stack, place, prize and ledger line.

    Give an event on a server, or the file that `export` wrote, which needs no server. The exit
    status is 1 if anything is amiss.

    Example: handforhand audit friday.hfh
    """
    check, token = ArchiveAudit(), ""
    async for response in _pages(desk, event):
        for page in archives.pages(io.BytesIO(response.data), token):
            check.read(page)
        token = response.next_page_token
    _report(check, desk.as_json)


def or_from_a_file(on_a_server: Callable[..., None]) -> Callable[..., None]:
    @wraps(on_a_server)
    def callback(**given: Any) -> None:
        path = Path(given["event"])
        if path.suffix == SUFFIX or os.path.isfile(path):  # noqa: PTH113 - a name may be no path
            _audit_file(path, given["as_json"])
        else:
            on_a_server(**given)

    return callback


async def delete(
    desk: Desk,
    event: Event,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Remove an event that has ended, with its hands and its ledger, for good.

    Example: handforhand {group} delete "Friday Night"
    """
    if "-" in event.id:
        raise InvalidField("table", "belongs to a tournament: delete the whole tournament")
    named = f"{event.settings.name!r} ({event.id})"
    if not yes:
        typer.confirm(f"Delete {named}, with its hands and its ledger?", abort=True, err=True)
    response = await desk.client.archive.DeleteEvent(pb.DeleteEventRequest(event_id=event.id))
    desk.show(response, lambda: say(f"Deleted {named}."))


async def _write_archive(desk: Desk, event: Event, file: IO[bytes]) -> None:
    async for response in _pages(desk, event):
        file.write(response.data)


_WRITERS: Final = {Format.ARCHIVE: _write_archive}


async def _pages(desk: Desk, event: Event) -> AsyncIterator[pb.ExportEventResponse]:
    client, request = await _as_auditor(desk, event), pb.ExportEventRequest(event_id=event.id)
    with Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as progress:
        bar = progress.add_task("Reading", total=None)
        async for page in client.pages(client.archive.ExportEvent, request):
            progress.update(bar, completed=page.records_done, total=page.records_total)
            yield page


async def _as_auditor(desk: Desk, event: Event) -> Client:
    """The operator mints an audit token. Any other token is left for the server to judge."""
    request = CreateTokenRequest(role=ROLE_AUDIT, subject=login_name(), event_id=event.id)
    request.lifetime.FromTimedelta(_AUDITORS_TOKEN_LASTS)
    try:
        return desk.client.with_token((await desk.client.auth.CreateToken(request)).token)
    except Denied:
        return desk.client


@contextmanager
def _whole_or_absent(path: Path) -> Iterator[IO[bytes]]:
    """And private, since it may hold cards."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".export.") as directory:
            draft = Path(directory, "draft")
            draft.touch(0o600)
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        fail(f"cannot write {path}: {error.strerror}")


def _audit_file(path: Path, as_json: bool) -> None:
    check = ArchiveAudit()
    try:
        with path.open("rb") as file:
            for page in archives.pages(file):
                check.read(page)
        _report(check, as_json)
    except archives.UnreadableArchive as cause:
        fail(f"{path}: {cause}")
    except OSError as error:
        fail(f"{path}: {error.strerror}")


def _report(check: ArchiveAudit, as_json: bool) -> None:
    found = check.close()
    if as_json:
        typer.echo(json.dumps({"event_id": check.event_id, **asdict(found)}))
    else:
        say(
            *(f"{each.subject}: {each.where}: {each.problem}" for each in found.discrepancies),
            f"{found.name} ({check.event_id}): checked {counted(found.hands, 'hand')}, "
            f"{counted(found.actions, 'action')}, {counted(found.entries, 'entry', 'entries')} "
            f"and {counted(found.ledger_lines, 'ledger line')}, and found "
            f"{counted(len(found.discrepancies), 'discrepancy', 'discrepancies')}.",
        )
    if found.discrepancies:
        raise typer.Exit(1)
