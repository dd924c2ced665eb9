"""Minding the data directory's files and its disk while the stack runs.

How they are is written to Redis, where the services read it for their metrics and the Floor.
"""

import shutil
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Final

import redis

from handforhand.engine.refusals import Refusal
from handforhand.launcher import disk, erasures, history_file
from handforhand.launcher.aof import manifest
from handforhand.launcher.aof.manifest import FILES, Mark
from handforhand.launcher.backups.job import FOUND_DAMAGE
from handforhand.launcher.backups.schedule import Schedule
from handforhand.launcher.failure import LaunchFailed
from handforhand.launcher.history_file import HISTORY
from handforhand.launcher.inventory import Inventory
from handforhand.launcher.loops import run_aside
from handforhand.launcher.soundness import Soundness
from handforhand.launcher.supervisor import Report
from handforhand.launcher.valkey import Valkey
from handforhand.runtime.redis.location import UnusableStore
from handforhand.runtime.redis.machine import describe_machine
from handforhand.runtime.rpc.failures import Unavailable

_LOOK_SECONDS: Final = 15.0
_PASSING: Final = (OSError, redis.RedisError, Unavailable, UnusableStore, LaunchFailed, Refusal)


class Caretaker:
    """`used` says which parts of the data directory this run of the stack uses."""

    def __init__(
        self,
        data_dir: Path,
        used: Inventory,
        redis_url: str,
        valkey: Valkey | None,
        soundness: Soundness,
        schedule: Schedule | None,
        report: Report,
    ) -> None:
        self._data_dir, self._files, self._used = data_dir, data_dir / FILES, used
        self._redis_url, self._valkey = redis_url, valkey
        self._soundness, self._schedule, self._report = soundness, schedule, report
        self._started_at = time.time()
        self._is_short_of_room, self._last_damage = False, ""
        self._commits: object = None  # changes with each
        self._commits_backed_up: object = None
        self._looking, self._stopping = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="caretaker", daemon=True)

    def start(self) -> None:
        self.look()
        self._commits_backed_up = self._commits
        self._thread.start()
        if self._schedule:
            self._schedule.start(self._back_up)

    def stop(self) -> None:
        """While Valkey still runs."""
        self._stopping.set()
        if self._schedule:
            self._schedule.stop()
        self._thread.join()
        self.look()

    def back_up_last_play(self) -> None:
        """A club's server is now off for a week, and must not leave its last hour on one disk."""
        if self._schedule and self._commits != self._commits_backed_up:
            self._report(f"Backing up to {self._schedule.plan.directory}. Ctrl-C skips that.")
            self._schedule.back_up(during_play=False)

    def look(self, damage: str = "") -> None:
        """What cannot be done now, as when Valkey is down, is done at the next look."""
        with self._looking:
            files = partial(self._mind_the_files, damage)
            for chore in self._mind_the_disk, files, self._mind_the_erasures, self._describe:
                with suppress(*_PASSING):
                    chore()

    def _run(self) -> None:
        while not self._stopping.wait(_LOOK_SECONDS):
            self.look()

    def _back_up(self, back_up: Callable[[], int]) -> None:
        self.look()
        commits = self._commits
        if not (status := back_up()):
            self._commits_backed_up, self._last_damage = commits, ""
        self.look("a backup could not load them" if status == FOUND_DAMAGE else "")

    def _mind_the_disk(self) -> None:
        was_short, free = self._is_short_of_room, disk.free(self._data_dir)
        self._is_short_of_room = free < disk.needed_for_play(self._data_dir)
        if self._is_short_of_room and not was_short:
            self._report(
                f"The disk of {self._data_dir} has only {disk.megabytes(free)} free. "
                "Free some space: play stops when it is full."
            )

    def _mind_the_files(self, damage: str) -> None:
        known = Inventory.of(self._data_dir)
        now = replace(self._used, history=self._used.history and known.history, mark=known.mark)
        if self._used.history and not known.history:
            now = replace(now, history=history_file.has_tables(self._data_dir / HISTORY))
        if self._valkey:
            with self._valkey.client() as client:
                now = replace(now, mark=self._mind_valkey(client, known.mark, damage))
        if now != known:
            now.write(self._data_dir)

    def _mind_valkey(self, client: Any, mark: Mark, damage: str) -> Mark:
        found = manifest.survey(self._files, mark)
        if not found.lack:
            # Valkey syncs what it has written before it answers again, as it does below.
            mark = Mark(found.names[-1], (self._files / found.names[-1]).stat().st_size)
        said = client.info("server", "memory", "persistence", "commandstats")
        if said["loading"]:
            raise redis.BusyLoadingError
        self._commits = said["run_id"], said.get("cmdstat_xadd", {}).get("calls")
        # A rewrite that filled the disk would stop Valkey, and begin again at each restart.
        has_room = disk.free(self._data_dir) > said["used_memory"] + disk.LEAST_FREE
        client.config_set("auto-aof-rewrite-percentage", 100 * has_room)
        damage = found.lack or ("the manifest is lost" if found.is_guessed else damage)
        if (
            damage not in ("", self._last_damage)
            and has_room
            and not said["aof_rewrite_in_progress"]
        ):
            self._last_damage = damage  # one try, since each keeps the old files
            self._write_again(client, damage)
        return mark

    def _write_again(self, client: Any, damage: str) -> None:
        """Valkey has it all in memory still."""
        if not self._files.parent.exists():
            self._report(
                f"{self._files.parent} has been deleted. Play goes on in memory, but when Valkey "
                "stops, all since the last backup will be lost: finish and export what you can."
            )
            return
        self._files.mkdir(exist_ok=True)
        aside = self._soundness.keep_originals()
        client.bgrewriteaof()
        while (said := client.info("persistence"))["aof_rewrite_in_progress"]:
            time.sleep(0.1)
        if said["aof_last_bgrewrite_status"] == "ok":
            outcome = f"They are written again from memory, and the old ones are in {aside}."
        else:
            outcome = "Writing them again from memory failed: see valkey.log."
        self._report(f"The games' files were not whole: {damage}. {outcome}")

    def _mind_the_erasures(self) -> None:
        known = erasures.read(self._data_dir)
        known |= run_aside(erasures.compare(self._redis_url, known))
        erasures.add(self._data_dir, known)
        if self._schedule:
            erasures.add(self._schedule.plan.directory, known)

    def _describe(self) -> None:
        usage, schedule = shutil.disk_usage(self._data_dir), self._schedule
        facts: dict[str, str | int] = {
            "disk_free": usage.free,
            "disk_size": usage.total,
            "disk_needed": disk.needed_for_play(self._data_dir),
            "started_at": int(self._started_at),
            "backup_every": max(1, round(schedule.plan.every_seconds)) if schedule else 0,
            "backup_at": int(schedule.good_at) if schedule else 0,
            "backup_failed_at": int(schedule.failed_at) if schedule else 0,
            "backup_failure": schedule.failure if schedule else "",
        }
        run_aside(describe_machine(self._redis_url, facts))
