"""`handforhand backup` and `handforhand restore`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Final

import typer

from handforhand.cli import options
from handforhand.cli.printing import fail, say
from handforhand.launcher import backup as files
from handforhand.launcher.data_dir import default_data_dir
from handforhand.launcher.failure import LaunchFailed

_PIPE: Final = Path("-")


def backup(
    output: Annotated[
        Path, typer.Argument(metavar="FILE", help="Where to write; - is standard output.")
    ],
    data_dir: options.DataDir = None,
) -> None:
    """Copy the embedded server's games and its secret to one file. Play need not stop.

    Example: handforhand backup monday.tar.gz
    """
    source = data_dir or default_data_dir()
    if output == _PIPE:
        if sys.stdout.isatty():
            fail("standard output is a terminal: send it to a file, and give `docker compose` a -T")
        with _reporting("cannot back up to standard output"):
            files.back_up(source, sys.stdout.buffer)
        return
    with _reporting(f"cannot back up to {output}"):
        files.back_up_to_file(source, output)
    say(f"Wrote {output}. It holds the secret and the decks, so keep it private.")


def restore(
    backup: Annotated[
        Path, typer.Argument(metavar="FILE", help="What `backup` wrote; - is standard input.")
    ],
    data_dir: options.DataDir = None,
) -> None:
    """Put a backup into a data directory that has no games.

    Example: handforhand restore monday.tar.gz --data-dir restored
    """
    into = data_dir or default_data_dir()
    if backup == _PIPE:
        with _reporting("cannot restore standard input"):
            files.restore(sys.stdin.buffer, "Standard input", into)
    else:
        with _reporting(f"cannot restore {backup}"), backup.open("rb") as file:
            files.restore(file, str(backup), into)
    say(f"Restored. Play goes on with `handforhand serve --data-dir {into}`.")


@contextmanager
def _reporting(what: str) -> Iterator[None]:
    try:
        yield
    except LaunchFailed as failure:
        fail(str(failure))
    except OSError as error:
        fail(f"{what}: {error.strerror}")
