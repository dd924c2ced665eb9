"""`handforhand backup` and `handforhand restore`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from handforhand.cli import options
from handforhand.cli.local import backup as files
from handforhand.cli.local.data_dir import default_data_dir
from handforhand.cli.local.failure import LaunchFailed
from handforhand.cli.printing import fail, say


def backup(
    output: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write.")],
    data_dir: options.DataDir = None,
) -> None:
    """Copy the embedded server's games and its secret to one file. Play need not stop.

    Example: handforhand backup monday.tar.gz
    """
    with _reporting(f"cannot back up to {output}"):
        files.back_up(data_dir or default_data_dir(), output)
    say(f"Wrote {output}. It holds the secret and the decks, so keep it private.")


def restore(
    backup: Annotated[Path, typer.Argument(metavar="FILE", help="What `backup` wrote.")],
    data_dir: options.DataDir = None,
) -> None:
    """Put a backup into a data directory that has no games.

    Example: handforhand restore monday.tar.gz --data-dir restored
    """
    into = data_dir or default_data_dir()
    with _reporting(f"cannot restore {backup}"):
        files.restore(backup, into)
    say(f"Restored. Play goes on with `handforhand serve --data-dir {into}`.")


@contextmanager
def _reporting(what: str) -> Iterator[None]:
    try:
        yield
    except LaunchFailed as failure:
        fail(str(failure))
    except OSError as error:
        fail(f"{what}: {error.strerror}")
