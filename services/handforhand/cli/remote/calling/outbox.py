"""A command that got no answer can be run again, and takes effect once.

Each request is written down before it is sent, in a folder that its run keeps locked. So the folder
of a run that was cut short in any way is there for the next, and that of a live run is left alone.

INTENT.ID.sent      had no answer. Any later command with that intent sends it in place of its own.
INTENT.ID.answered  had one, in a run that did not finish. Only the same command sends it again, so
                    that `rebuy ann bob` does not charge ann twice for bob's lost reply.
"""

import fcntl
import os
import tempfile
import uuid
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import typer

from handforhand.cli.printing import warn
from handforhand.cli.remote.calling import on_disk
from handforhand.client import intents
from handforhand.engine.units import SECOND, Millis


class Outbox:
    def __init__(self, caller: str) -> None:
        self.caller = caller
        self._runs = on_disk.folder("unanswered") / on_disk.name_for(caller)
        self._command = ""
        self._lock = ExitStack()
        self._own: Path | None = None
        self._used: set[str] = set()
        self._unusable = False
        self._first_sent: dict[str, Millis] = {}  # of those recalled, by their ids
        self.repeated: Millis | None = None  # when a request that has now succeeded was first sent
        self.is_for_the_next_run = False

    @contextmanager
    def running(self, command: object) -> Iterator[None]:
        """`command` is equal for two runs that were typed alike."""
        self._command, finished = on_disk.name_for(command), False
        with self._lock:
            try:
                yield
                finished = True
            except Exception as error:
                finished = isinstance(error, typer.Exit) or intents.is_an_answer(error)
                raise
            finally:
                self._end(finished)

    @property
    def has_sent(self) -> bool:
        return bool(self._used)

    def recall(self, intent: object) -> Any:
        """The request that an earlier run left for this intent, or None."""
        name = on_disk.name_for(intent)
        with self._if_it_can(), self._turn() as own:
            for path in self._left(own, name) or self._adopt(own, name):
                if request := on_disk.load(path):
                    self._first_sent[request.request_id] = round(path.stat().st_mtime * SECOND)
                    return request
        return None

    async def send(
        self, intent: object, request: Any, call: Callable[[Any], Awaitable[Any]]
    ) -> Any:
        """`request` is a recalled one, or has no id yet."""
        is_new = not request.request_id
        request.request_id = request.request_id or str(uuid.uuid4())
        name = f"{on_disk.name_for(intent)}.{request.request_id}"
        self._used.add(name)
        with self._if_it_can(), self._turn() as own:
            if is_new:
                on_disk.save(own / f"{name}.sent", request)
        try:
            response = await call(request)
        except Exception as error:
            if intents.is_an_answer(error):
                self._drop(f"{name}.*")
            raise
        self.repeated = self.repeated or self._first_sent.get(request.request_id)
        with self._if_it_can(), self._turn() as own:
            for path in own.glob(f"{name}.sent"):
                path.rename(path.with_suffix(".answered"))
            for path in (path for run in self._ended() for path in run.iterdir()):
                if (earlier := on_disk.load(path)) and intents.overrules(request, earlier):
                    path.unlink()
        return response

    def _left(self, run: Path, name: str) -> list[Path]:
        unused = (path for path in run.glob(f"{name}.*") if path.stem not in self._used)
        return sorted(unused, key=lambda path: path.stat().st_mtime_ns)

    def _adopt(self, own: Path, name: str) -> list[Path]:
        """The command that left it is over, since this one has taken up what it waited for."""
        for run in self._ended():
            for path in run.glob(f"{name}.*.sent"):
                for answered in run.glob("*.answered"):
                    answered.unlink()
                return [path.rename(own / path.name)]
        return []

    def _drop(self, pattern: str) -> None:
        with self._if_it_can(), self._turn() as own:
            for path in own.glob(pattern):
                path.unlink()

    @contextmanager
    def _turn(self) -> Iterator[Path]:
        """Runs look at each other's folders one at a time. Gives this run's own."""
        self._runs.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _locked(self._runs):
            self._own = self._own or self._begin()
            yield self._own

    def _begin(self) -> Path:
        for run in self._ended():
            on_disk.drop_the_old(run)
            with suppress(OSError):
                run.rmdir()
        same = (run for run in self._ended() if run.name.startswith(self._command))
        own = next(same, None) or Path(tempfile.mkdtemp(prefix=self._command, dir=self._runs))
        self._lock.enter_context(_locked(own))
        return own

    def _end(self, finished: bool) -> None:
        if self._own:
            if finished:
                self._drop("*.answered")
            try:
                self._own.rmdir()
            except OSError:  # it is not empty
                self.is_for_the_next_run = not self._unusable

    def _ended(self) -> list[Path]:
        ended = []
        for run in self._runs.iterdir():
            with suppress(BlockingIOError, FileNotFoundError), _locked(run, fcntl.LOCK_NB):
                ended.append(run)
        return ended

    @contextmanager
    def _if_it_can(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if not self._unusable:
                warn(
                    f"cannot keep this request in {on_disk.folder('')}, under XDG_STATE_HOME: "
                    f"{str(error.strerror).lower()}. If no answer comes, look before you repeat it"
                )
            self._unusable = True


@contextmanager
def _locked(folder: Path, how: int = 0) -> Iterator[None]:
    """The kernel frees the lock however the process ends."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | how)
        yield
    finally:
        os.close(descriptor)
