"""Lists of journals, newest first."""

from handforhand.runtime.journal.history import History


def entered_by(player: str) -> str:
    """Whatever is in the id stays out of the directory's name."""
    return f"entered-by:{player.encode().hex()}"


async def page(history: History, directory: str, size: int, token: str) -> tuple[list[str], str]:
    """Some journals, and the token for the next page if there is one."""
    lines = await history.lines(directory, token, size + 1)
    journals = [line.partition(".")[2] for line in lines[:size]]
    return journals, lines[size - 1] if len(lines) > size else ""
