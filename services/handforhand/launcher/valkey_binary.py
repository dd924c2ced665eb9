"""Finds a server to embed: the machine's own, or else one fetched into the user's cache."""

import asyncio
import fcntl
import re
import shutil
import subprocess
import threading
from concurrent.futures import Future
from pathlib import Path

import platformdirs

from handforhand.launcher.failure import LaunchFailed
from handforhand.launcher.supervisor import Report

_LEAST_MAJOR_VERSION = 7
_FETCH_SECONDS = 600


def find_server(report: Report) -> Path:
    return server_on_path() or fetched_server(platformdirs.user_cache_path("handforhand"), report)


def server_on_path() -> Path | None:
    for name in ("valkey-server", "redis-server"):
        if (found := shutil.which(name)) and _is_usable(Path(found)):
            return Path(found).absolute()
    return None


def fetched_server(cache: Path, report: Report, channel: str = "conda-forge") -> Path:
    # A conda package cannot be moved once installed, so a marker says when the install is whole.
    prefix = cache / "valkey"
    server, marker = prefix / "bin" / "valkey-server", prefix / "complete"
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "valkey.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (marker.exists() and _is_usable(server)):
            report(f"Fetching Valkey from {channel} into {prefix}. This happens once.")
            shutil.rmtree(prefix, ignore_errors=True)
            _fetch(channel, prefix)
            marker.touch()
    return server


def _is_usable(server: Path) -> bool:
    try:
        said = subprocess.run([server, "--version"], capture_output=True, timeout=30, check=True)
    except (OSError, subprocess.SubprocessError):
        return False
    version = re.search(rb"\bv=(\d+)\.", said.stdout)
    return version is not None and int(version[1]) >= _LEAST_MAJOR_VERSION


def _fetch(channel: str, prefix: Path) -> None:
    outcome: Future[None] = Future()

    def work() -> None:
        try:
            outcome.set_result(asyncio.run(_install(channel, prefix)))
        except Exception as error:  # rattler's errors have no common base
            outcome.set_exception(error)

    # The caller may be inside an event loop, and Ctrl-C must not wait for a download.
    threading.Thread(target=work, name="fetch-valkey", daemon=True).start()
    try:
        outcome.result(_FETCH_SECONDS)
    except Exception as error:
        raise LaunchFailed(
            f"Could not fetch Valkey from {channel}: {str(error).strip() or 'it took too long'}\n"
            "Connect to the internet for this first start, or install valkey-server or "
            f"redis-server {_LEAST_MAJOR_VERSION}.0 or newer, or give a --redis-url."
        ) from error


async def _install(channel: str, prefix: Path) -> None:
    import rattler  # large, and needed only this once

    downloads = prefix / "downloads"
    records = await rattler.solve(
        sources=[channel],
        specs=["valkey-server>=8"],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    shutil.rmtree(downloads)
