"""A director's part in the chat. `watch` shows what is said."""

from typing import Annotated

import typer

from handforhand.cli import printing
from handforhand.cli.remote.calling.arguments import Speaker
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.finding import Event, name_of
from handforhand.v1 import chat_service_pb2 as pb
from handforhand.v1.table_pb2 import Table

_Reason = Annotated[str, typer.Option(help="Why, for the record.", show_default=False)]


async def say(
    desk: Desk, table: Table, text: Annotated[str, typer.Argument(help="Up to 200 characters.")]
) -> None:
    """Say a line in the chat at any table.

    Example: handforhand table say Friday "Last hand at midnight"
    """
    response = await desk.send(desk.client.chat.Say, pb.SayRequest(table_id=table.id, text=text))
    desk.show(response, lambda: printing.say(f"Said: {response.line.text}"))


async def silence(desk: Desk, event: Event, speaker: Speaker = "", reason: _Reason = "") -> None:
    """Stop somebody from chatting, or everyone but staff.

    Example: handforhand {group} silence Friday bob --reason "Talking about a live hand"
    """
    request = pb.SilenceRequest(event_id=event.id, speaker_id=speaker, reason=reason)
    await desk.send(desk.client.chat.Silence, request)
    if speaker and not await name_of(desk, event, speaker):
        printing.note(f"no player here is named {speaker!r}, so it is taken for a spectator's id")
    await silences(desk, event)


async def unsilence(desk: Desk, event: Event, speaker: Speaker = "", reason: _Reason = "") -> None:
    """Let somebody chat again, or lift the silence of the whole event.

    Example: handforhand {group} unsilence Friday bob
    """
    request = pb.UnsilenceRequest(event_id=event.id, speaker_id=speaker, reason=reason)
    await desk.send(desk.client.chat.Unsilence, request)
    await silences(desk, event)


async def silences(desk: Desk, event: Event) -> None:
    """Say who may not chat.

    Example: handforhand {group} silences Friday
    """
    response = await desk.client.chat.GetSilences(pb.GetSilencesRequest(event_id=event.id))
    found = response.silences
    lines = ["Only staff may chat."] * found.everyone
    names = [await name_of(desk, event, id) or id for id in found.speaker_ids]
    lines += [f"Silenced: {', '.join(names)}."] * bool(names)
    desk.show(response, lambda: printing.say(*lines or ["Nobody is silenced."]))
