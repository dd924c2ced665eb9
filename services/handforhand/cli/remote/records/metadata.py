"""The operator's own ids and notes."""

from collections.abc import Mapping
from typing import Annotated

import typer

from handforhand.cli.printing import say
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.finding import Event
from handforhand.engine.refusals import InvalidField
from handforhand.v1.metadata_service_pb2 import UpdateMetadataRequest

Pairs = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=VALUE", help="A note of your own, which players never see."),
]
ExternalId = Annotated[str, typer.Option(help="Your own id for it, which no other may have.")]


async def metadata(
    desk: Desk,
    event: Event,
    pairs: Annotated[
        list[str] | None, typer.Argument(help="KEY=VALUE to set a key, and KEY= to remove it.")
    ] = None,
    player: Annotated[str, typer.Option(help="That of this player's entry or seat.")] = "",
) -> None:
    """Show or change your own notes on an event or an entry. Players never see them.

    Example: handforhand {group} metadata Friday campaign=spring sponsor=
    """
    request = UpdateMetadataRequest(event_id=event.id, player_id=player, metadata=read(pairs))
    response = await desk.send(desk.client.metadata.UpdateMetadata, request)
    desk.show(response, lambda: say(*(worded(response.metadata) or ["There is no metadata."])))


def read(pairs: list[str] | None) -> dict[str, str]:
    for pair in pairs or ():
        if "=" not in pair:
            raise InvalidField("metadata", f"must be KEY=VALUE, not {pair!r}")
    return {key: value for key, _, value in (pair.partition("=") for pair in pairs or ())}


def worded(pairs: Mapping[str, str]) -> list[str]:
    return [f"{key}={value}" for key, value in sorted(pairs.items())]
