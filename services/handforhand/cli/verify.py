"""`handforhand verify`: checking a receipt, or the proof of a deal, with no server."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Final

import typer

from handforhand.cli import options, pinning
from handforhand.cli.printing import counted, fail, money, print_json, say
from handforhand.engine.decoding import decode
from handforhand.engine.file_kinds import require_plain
from handforhand.engine.refusals import Malformed

LARGEST_FILE: Final = 32 * 2**20

_NEITHER: Final = "it is neither a receipt nor the proof of a deal"


def verify(
    file: Annotated[Path, typer.Argument(help="A receipt, or the proof of a deal.")],
    key: pinning.Key = None,
    earlier: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="An earlier receipt, whose lines this one must keep."),
    ] = None,
    promise: Annotated[
        str,
        typer.Option(
            metavar="BASE64",
            help="For a proof as the API gives it: the `next_deal_promise` of the hand before.",
            show_default=False,
        ),
    ] = "",
    as_json: options.Json = False,
) -> None:
    """Check a receipt, or the proof of a deal, with no server. The exit status is 1 if it fails.

    Example: handforhand verify receipt.json
    """
    document = _document_in(file)
    is_receipt = "handforhand_receipt" in document
    if promise if is_receipt else earlier:
        fail("--promise is for a proof, and --earlier for a receipt", 2)
    faults, facts, words = (
        _receipt(file, document, key, earlier) if is_receipt else _proof(file, document, promise)
    )
    if as_json:
        print_json({"verified": not faults, "faults": faults, **facts})
    else:
        say(*words, *(f"NOT VERIFIED: {fault}." for fault in faults), *["Verified."] * (not faults))
    if faults:
        raise typer.Exit(1)


_Outcome = tuple[list[str], dict[str, object], list[str]]  # its faults, as JSON, and in words


def _receipt(
    file: Path, document: dict[str, Any], key: str | None, earlier: Path | None
) -> _Outcome:
    from handforhand.views import receipts

    try:
        receipt = receipts.read(document)
    except Malformed as cause:
        return [str(cause)], {"kind": "receipt"}, []
    said, signer, before = receipt.statement, receipt.public_key, None
    if earlier:
        try:
            other = receipts.read(_document_in(earlier))
        except Malformed as cause:
            fail(f"{earlier}: {cause}")
        before = other.statement
        is_alike = before.event_id == said.event_id and said.player_id in ("", before.player_id)
        if not is_alike or other.public_key != signer or before.issue_time > said.issue_time:
            fail(f"{earlier} is not an earlier receipt of the same event, player and key as {file}")
    faults = list(filter(None, [pinning.fault(signer, key), *receipts.faults(said, before)]))
    words = [
        f"{said.event_name} ({said.event_id}), for {said.player_id or 'everyone'}, "
        f"as it stood at {said.issue_time}:",
        *(
            f"  {each.display_name}: place {each.place}, {money(int(each.prize), said.currency)}"
            + ", disqualified" * each.disqualified
            for each in said.results
            if each.place
        ),
        f"  {counted(len(said.lines), 'ledger line')}, net {money(said.net, said.currency)}",
        *pinning.told(signer, key),
    ]
    facts = {"kind": "receipt", "public_key": signer, "pinned": signer == key}
    return faults, {**facts, "statement": asdict(said)}, words


def _proof(file: Path, document: dict[str, Any], promise: str) -> _Outcome:
    from google.protobuf.json_format import ParseDict, ParseError

    from handforhand.client import fairness
    from handforhand.v1.deal_record_pb2 import DealRecord

    is_bare = "leaves" in document
    try:
        record = ParseDict({"proof": document} if is_bare else document, DealRecord(), True)
        if promise:
            ParseDict({"promise": promise}, record)
    except (ParseError, TypeError, ValueError) as error:
        fail(f"{file}: it cannot be read as the proof of a deal: {str(error)[:200]}")
    if not (record.hand_id or record.proof.leaves):
        fail(f"{file}: {_NEITHER}")
    if is_bare:
        record.promised_seats.extend(each.seat for each in record.proof.contributions)
    found = fairness.check(record)
    holds = found.verdict in (fairness.Verdict.CHECKED, fairness.Verdict.UNCUT)
    cards = fairness.opened(record.proof) if holds else {}
    words = [
        f"{f'Hand {record.hand_id}' if record.hand_id else 'This hand'}: {found.why}.",
        *(f"  {f'seat {seat}' if seat else 'board'}: {its}" for seat, its in cards.items()),
        f"  {counted(found.withheld, 'seed')} of {len(record.promised_seats)} withheld",
        "A proof is not signed: it is evidence to whoever saw the promise before the hand.",
    ]
    fault = found.why + ": give its --promise" * (is_bare and not promise)
    facts = {"kind": "proof", "hand_id": record.hand_id, "verdict": found.verdict, "cards": cards}
    return [fault] * (not holds), {**facts, "withheld": found.withheld}, words * holds


def _document_in(file: Path) -> dict[str, Any]:
    try:
        with file.open("rb") as opened:
            content = opened.read(LARGEST_FILE + 1)
        require_plain(content, Malformed)
        if len(content) > LARGEST_FILE:
            raise Malformed(f"it is over {LARGEST_FILE // 2**20} MiB: is it the right file?")
        document = _object_in(decode(content, Malformed))
        is_a_reply = document.keys() == {"receipt"}  # as curl saves it
        return _object_in(document["receipt"]) if is_a_reply else document
    except Malformed as cause:
        fail(f"{file}: {cause}")
    except OSError as error:
        fail(f"{file}: {str(error.strerror).lower()}")


def _object_in(text: str) -> dict[str, Any]:
    try:
        found = json.loads(text, object_pairs_hook=_each_name_once)
    except json.JSONDecodeError as error:
        if not text.strip():
            raise Malformed("it is empty") from None
        where = f"line {error.lineno}, column {error.colno}"
        raise Malformed(f"it is not JSON at {where}: was it edited, or cut short?") from None
    except (RecursionError, TypeError, ValueError):
        raise Malformed(_NEITHER) from None
    if not isinstance(found, dict):
        raise Malformed(_NEITHER)
    return found


def _each_name_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Or a person would read one value, and the signature would vouch for another."""
    if len(found := dict(pairs)) < len(pairs):
        raise Malformed("a name comes twice in it: it was changed after it was written")
    return found
