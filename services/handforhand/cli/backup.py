"""`handforhand backup` and `handforhand restore`."""

import shlex
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

from handforhand.cli import options
from handforhand.cli.printing import counted, fail, note, say, warn
from handforhand.cli.renew import next_steps
from handforhand.launcher.data_dir import default_data_dir
from handforhand.launcher.failure import Damaged, LaunchFailed

if TYPE_CHECKING:
    from handforhand.launcher.erasures import Erased

_PIPE: Final = Path("-")

_Salvage = Annotated[
    bool, typer.Option("--salvage", help="If it is damaged, take what can still be read.")
]


def backup(
    output: Annotated[
        Path, typer.Argument(metavar="FILE", help="Where to write; - is standard output.")
    ],
    data_dir: options.DataDir = None,
    salvage: _Salvage = False,
) -> None:
    """Copy a data directory's games and history to one file, once they load. Play need not stop.

    Example: handforhand backup monday.tar.gz
    """
    is_piped = output == _PIPE
    if is_piped and sys.stdout.isatty():
        fail("standard output is a terminal: send it to a file, and give `docker compose` a -T")
    if not is_piped and output.exists() and not output.is_file():
        fail(f"{output} is not a file: name one, or - for standard output")
    from handforhand.launcher.backups.taking import taken

    source = (data_dir or default_data_dir()).absolute()
    with _reporting(f"cannot back up to {'standard output' if is_piped else output}"):
        near = Path(tempfile.gettempdir()) if is_piped else output.resolve().parent
        try:
            with taken(source, near, note, salvage=salvage) as copy:
                if copy.flaws and not salvage:
                    raise Damaged("; ".join(copy.flaws))
                if is_piped:
                    copy.send(sys.stdout.buffer)
                else:
                    copy.save(output.resolve())
        except Damaged as damage:
            step = "" if salvage else "To save what can be read, give --salvage and another FILE. "
            fail(
                f"nothing was written, because the store is not whole: {damage}. "
                f"{step}`handforhand restore --replace` goes back to an earlier backup."
            )
    for flaw in copy.flaws:
        warn(f"it is not whole: {flaw}")
    if not copy.has_games:
        note("it holds only the history. The games in your own Redis are not in it")
    if copy.history_is_elsewhere:
        note("it holds only the games. The history in PostgreSQL is not in it: run pg_dump now")
    if not is_piped:
        say(f"Wrote {output}, and checked that it loads. Keep it private: it has decks and keys.")


def restore(
    backup: Annotated[
        Path, typer.Argument(metavar="FILE", help="What `backup` wrote; - is standard input.")
    ],
    data_dir: options.DataDir = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Set aside the games that the directory has.")
    ] = False,
    salvage: _Salvage = False,
    keep_history: Annotated[
        bool,
        typer.Option(
            "--keep-history", help="With --replace: keep the directory's own, later history."
        ),
    ] = False,
    history_url: Annotated[
        str,
        typer.Option(envvar="HANDFORHAND_HISTORY_URL", help="The PostgreSQL that goes with it."),
    ] = "",
    history_is_lost: Annotated[
        bool, typer.Option("--history-is-lost", help="Go on without the ended events.")
    ] = False,
) -> None:
    """Make a data directory of a backup, once it loads. It is a new store, and comes back paused.

    Example: handforhand restore monday.tar.gz --data-dir restored
    """
    from handforhand.history import address
    from handforhand.launcher import erasures
    from handforhand.launcher.backups import restoring
    from handforhand.launcher.backups.tarball import NoBackup

    try:
        history_url = history_url and address.checked(history_url)
    except ValueError as error:
        fail(f"--history-url {error}")
    wishes = restoring.Wishes(replace, salvage, keep_history, history_url, history_is_lost)
    into, is_piped = data_dir or default_data_dir(), backup == _PIPE
    with (
        _reporting(f"cannot restore {'standard input' if is_piped else backup} into {into}"),
        nullcontext(sys.stdin.buffer) if is_piped else backup.open("rb") as file,
    ):
        erased = set() if is_piped else _erasures_in(backup.parent)
        try:
            done = restoring.restore(file, into.absolute(), note, wishes)
            erasures.add(into, erased)
        except Damaged as damage:
            can_salvage = not (salvage or isinstance(damage, NoBackup))
            fail(
                f"{'Standard input' if is_piped else backup} is damaged, or is not a backup: "
                f"{damage}. Nothing was changed. Try an earlier backup"
                f"{', or --salvage for what can be read' if can_salvage else ''}."
            )
    for flaw in done.flaws:
        warn(f"it is not whole: {flaw}")
    if done.needs_its_database:
        warn(
            "its ended events are in PostgreSQL. For `serve`, restore it again with --replace and "
            "--history-url. For lone services, run `handforhand renew` before they start"
        )
    if not done.has_games:
        warn(
            "it holds only the history. Restore your Redis, and before you serve them run "
            f"`handforhand renew --redis-url URL --data-dir {shlex.quote(str(into))}`"
        )
    if done.aside:
        say(f"The files that were there are in {done.aside}. Delete it once all is well.")
    say("Restored.", *next_steps(into))


def _erasures_in(directory: Path) -> set["Erased"]:
    from handforhand.launcher import erasures

    if damaged := erasures.damaged_lines(directory):
        fail(
            f"{directory / erasures.FILE} has {counted(len(damaged), 'damaged line')}, from line "
            f"{damaged[0]}, so erased players would come back. Save it as UTF-8, put back a copy, "
            "or delete what is damaged and erase those players again. Nothing was changed."
        )
    return erasures.read(directory)


@contextmanager
def _reporting(what: str) -> Iterator[None]:
    """SIGTERM too must leave no scratch copy behind."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except LaunchFailed as failure:
        fail(str(failure), trusted=True)
    except OSError as error:
        fail(f"{what}: {error.strerror or error}")
    finally:
        signal.signal(signal.SIGTERM, before)
