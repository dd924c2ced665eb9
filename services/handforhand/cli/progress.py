"""A tournament's progress on standard error: in place on a terminal, else a line for each level."""

from rich.console import Console
from rich.live import Live
from rich.text import Text

from handforhand.cli.printing import blinds, printable
from handforhand.client import Client
from handforhand.v1.tournament_pb2 import Progress


async def show_progress(client: Client, id: str) -> None:
    """Until the tournament ends."""
    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    level = 0
    with Live(
        console=console, transient=True, redirect_stdout=False, redirect_stderr=False
    ) as live:
        async for message in client.watch_tournament(id):
            progress = message.progress
            if message.HasField("snapshot"):
                progress = message.snapshot.tournament.progress
            if not progress.players_left:
                continue
            lines = _describe(progress)
            live.update(Text("\n".join(lines)))
            if progress.clock.level != level and not console.is_terminal:
                console.print("  ".join(lines))
            level = progress.clock.level


def _describe(progress: Progress) -> list[str]:
    clock, tables = progress.clock, progress.tables
    leaders = ", ".join(f"{printable(p.display_name)} {p.stack:,}" for p in progress.leaders)
    stage = "Break" if clock.on_break else f"Level {clock.level} ({blinds(clock.blinds)})"
    return [
        f"{stage if clock.level else 'Registering'}{', hand-for-hand' * progress.hand_for_hand}.",
        f"{progress.players_left:,} of {progress.entries:,} players left at {tables:,} "
        f"table{'s' * (tables != 1)}, after {progress.hands:,} hands.",
        f"Leaders: {leaders}",
    ]
