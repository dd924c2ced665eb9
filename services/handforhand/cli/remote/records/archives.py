"""Archiving, auditing and deleting an event that has ended."""

import io
import os
from collections.abc import AsyncIterator, Callable
from dataclasses import asdict
from datetime import timedelta
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO, Final

import typer

from handforhand.cli import pinning
from handforhand.cli.printing import counted, fail, print_json, say
from handforhand.cli.remote.calling.credentials import login_name
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.finding import Event
from handforhand.cli.ticker import Ticker
from handforhand.client import Denied, ServerError
from handforhand.engine.audit.findings import Subject
from handforhand.engine.refusals import InvalidField, Refusal
from handforhand.v1 import archive_service_pb2 as pb
from handforhand.v1.auth_service_pb2 import ROLE_AUDIT, CreateTokenRequest

if TYPE_CHECKING:  # it imports the whole engine, which would double the time of every command
    from handforhand.kinds.audits import ArchiveAudit

SUFFIX: Final = ".hfh"

_AUDITORS_TOKEN_LASTS: Final = timedelta(hours=6)
_NEEDS: Final = {
    "NOT_ENDED": "{} to have ended. Meanwhile, `export --format phh` gives the hands so far",
    "WRONG_ROLE": "the operator's token or an audit token, and {} to have ended",
}


async def audit(desk: Desk, event: Event, key: pinning.Key = None) -> None:
    """Replay a finished event, and check every deal, draw, hand, place, prize and signature.

    Give an event on a server, or the archive that `export` wrote, which needs no server. The exit
    status is 1 if anything is amiss.

    Example: handforhand audit friday.hfh
    """
    from handforhand.kinds.audits import ArchiveAudit
    from handforhand.records import archives

    check, token = ArchiveAudit(), ""
    with Ticker() as ticker:
        async for response in _pages(desk, event, ticker, "an audit"):
            for page in archives.pages(io.BytesIO(response.data), token):
                check.read(page)
            token = response.next_page_token
    _report(check, key, desk.as_json)


def or_from_a_file(on_a_server: Callable[..., None]) -> Callable[..., None]:
    @wraps(on_a_server)
    def callback(**given: Any) -> None:
        path = Path(given["event"])
        if path.suffix == SUFFIX or os.path.isfile(path):  # noqa: PTH113 - a name may be no path
            _audit_file(path, given["key"], given["as_json"])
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
        desk.confirm(f"Delete {named}, with its hands and its ledger?")
    response = await desk.client.archive.DeleteEvent(pb.DeleteEventRequest(event_id=event.id))
    desk.show(response, lambda: say(f"Deleted {named}."))


async def write(desk: Desk, event: Event, file: BinaryIO, ticker: Ticker) -> int:
    """Gives how many records the archive has."""
    records = 0
    async for response in _pages(desk, event, ticker, "an archive"):
        file.write(response.data)
        records = response.records_done
    return records


async def auditors_token(desk: Desk, event: Event | None) -> str:
    """The operator mints one. Any other token gets none, and is left for the server to judge."""
    request = CreateTokenRequest(role=ROLE_AUDIT, subject=login_name())
    request.event_id = event.id if event else ""
    request.lifetime.FromTimedelta(_AUDITORS_TOKEN_LASTS)
    try:
        return (await desk.client.auth.CreateToken(request)).token
    except Denied:
        return ""


async def _pages(
    desk: Desk, event: Event, ticker: Ticker, job: str
) -> AsyncIterator[pb.ExportEventResponse]:
    client = desk.patient(await auditors_token(desk, event))
    request = pb.ExportEventRequest(event_id=event.id)
    try:
        async for page in client.pages(client.archive.ExportEvent, request):
            ticker.count("Read", page.records_done, page.records_total, "records")
            yield page
    except ServerError as error:
        if error.reason not in _NEEDS:
            raise
        needs = _NEEDS[error.reason].format(event.settings.name)
        raise Refusal(f"{job} reads everyone's cards, so it needs {needs}") from None


def _audit_file(path: Path, key: str | None, as_json: bool) -> None:
    from handforhand.kinds.audits import ArchiveAudit
    from handforhand.records import archives

    check = ArchiveAudit()
    try:
        with path.open("rb") as file:
            for page in archives.pages(file):
                check.read(page)
        _report(check, key, as_json)
    except archives.UnreadableArchive as cause:
        fail(f"{path}: {cause}")
    except OSError as error:
        fail(f"{path}: {error.strerror}")


def _report(check: "ArchiveAudit", key: str | None, as_json: bool) -> None:
    found, signer = check.close(), check.public_key.hex()
    if fault := pinning.fault(signer, key):
        found.note(Subject.RECORD, "the archive", fault)
    if as_json:
        signed = {"public_key": signer, "pinned": bool(key) and key == signer}
        print_json({"event_id": check.event_id, **signed, **asdict(found)})
    else:
        say(
            *(f"{each.subject}: {each.where}: {each.problem}" for each in found.discrepancies),
            f"{found.name} ({check.event_id}): checked {counted(found.hands, 'hand')}, "
            f"{counted(found.actions, 'action')}, {counted(found.entries, 'entry', 'entries')} "
            f"and {counted(found.ledger_lines, 'ledger line')}, and found "
            f"{counted(len(found.discrepancies), 'discrepancy', 'discrepancies')}.",
        )
        if unsealed := found.unsealed_hands:
            say(f"Unsealed, as an earlier release dealt them: {counted(unsealed, 'hand')}.")
        if unpromised := found.unpromised_hands:
            say(f"With no promise on record, as a table's first: {counted(unpromised, 'hand')}.")
        if found.draw_seal:
            say(f"Checked {counted(found.draws, 'draw')} against the seal {found.draw_seal}.")
        if not fault:
            say(*pinning.told(signer, key))
    if found.discrepancies:
        raise typer.Exit(1)
