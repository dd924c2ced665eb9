"""What needs attention, as the Floor page has it."""

from collections.abc import Iterator

import typer

from handforhand.cli.printing import counted, say
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.showing import words
from handforhand.v1 import monitor_service_pb2 as pb


async def attention(desk: Desk) -> None:
    """List what needs attention now, the gravest first, and what to do about it.

    The operator is also told of memory, disk, backups and history. The exit status is 1 if there
    is more than a notice.

    Example: handforhand attention
    """
    seen = await desk.client.monitor.GetAttention(pb.GetAttentionRequest())
    desk.show(seen, lambda: say(*_lines(seen)))
    if any(concern.severity > pb.SEVERITY_NOTICE for concern in seen.concerns):
        raise typer.Exit(1)


def _lines(seen: pb.GetAttentionResponse) -> Iterator[str]:
    for concern in seen.concerns:
        event = f"{concern.event_name or concern.event_id}: " * bool(concern.event_id)
        yield f"{words.word(pb.Severity, concern.severity).capitalize()}: {event}{concern.summary}"
        yield f"  {concern.advice}"
    if hidden := seen.total_size - len(seen.concerns):
        yield f"And {counted(hidden, 'lesser concern')}."
    if not seen.complete:
        yield "Some events could not be looked at."
    elif not seen.concerns:
        yield "Nothing needs attention."
