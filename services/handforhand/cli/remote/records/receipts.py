"""Signed receipts, and the key that checks them."""

from pathlib import Path
from typing import Annotated

import typer

from handforhand.cli.drafts import whole_or_unchanged
from handforhand.cli.printing import say
from handforhand.cli.remote.calling.arguments import OnePlayer
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.finding import Event
from handforhand.v1.receipt_service_pb2 import GetPublicKeyRequest, GetReceiptRequest


async def receipt(
    desk: Desk,
    event: Event,
    player: OnePlayer = "",
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Save it here.", show_default="standard output"
        ),
    ] = None,
) -> None:
    """Get the signed results and ledger of an event that has ended, as JSON.

    A player's token gives that player's own. `handforhand verify` checks it with no server.

    Example: handforhand receipt "Friday Night" --player ann --output receipt.json
    """
    request = GetReceiptRequest(event_id=event.id, player_id=player)
    text = (await desk.client.receipts.GetReceipt(request)).receipt
    if output is None or output == Path("-"):
        typer.echo(text, nl=False)
        return
    with whole_or_unchanged(output) as file:
        file.write(text.encode())
    facts = {"event_id": event.id, "output": str(output)}
    desk.tell(facts, lambda: say(f"Wrote a receipt for {event.settings.name} to {output}."))


async def public_key(desk: Desk) -> None:
    """Print the key that signs the server's receipts and archives.

    Keep it, and give it as --key to `verify` and `audit`.

    Example: handforhand public-key
    """
    response = await desk.client.receipts.GetPublicKey(GetPublicKeyRequest())
    desk.show(response, lambda: say(response.public_key))
