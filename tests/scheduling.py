"""How the tests share the machine: a plugin that pyproject.toml names."""

import gc
import os
import shutil
from pathlib import Path

import pytest
from xdist.scheduler import LoadGroupScheduling

from handforhand.runtime.process.preemption import wait_for_a_free_core

# Folders that start servers of their own, and wait on them, go first. Those that use the shared
# stack follow, so that it does not idle meanwhile. The rest fill the last gaps.
MOSTLY_WAITING = ("security", "runtime/monitoring", "faults", "deploy", "history", "launcher")
ORDER = (*MOSTLY_WAITING, "stored", "examples", "web", "e2e", "cli", "kinds")
# These start their own too, and fill the gaps that the browsers leave.
ALSO_ON_THEIR_OWN = tuple(
    f"tests/{each}"
    for each in ("e2e/test_bad_requests", "e2e/test_demo", "e2e/test_serve", "kinds")
)
# These wait for nothing, and nothing waits for them. They get the time that the others leave idle.
ONLY_COMPUTING = tuple(
    f"tests/{folder}/"
    for folder in ("faults/simulation", "engine", "simulation", "export", "sheets", "records")
)
# For two cores. Four take any test, since one waits as long as it computes. The extra one takes
# only those that need no shared stack or browser.
ROLES = ("any", "any", "background", "any", "any", "extra")
MOST_WORKERS = 18
NICENESS = 15
MEMORY = Path("/dev/shm")
ROOM_NEEDED = 4 * 2**30


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    """One file would go to one worker, and is quicker with none."""
    files = {Path(given.partition("::")[0]) for given in config.args}
    if len(files) == 1 and files.pop().is_file():
        return 0
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(len(ROLES) * cores // 2, MOST_WORKERS)


def pytest_xdist_make_scheduler(config, log):
    return Scheduling(config, log)


class Scheduling(LoadGroupScheduling):
    """Each worker takes what suits its role. Those for any test take the rest last."""

    def _assign_work_unit(self, node):
        at_work = [each for each in self.nodes if not each.shutting_down]
        has_help = any(_role(each.gateway.id) == "any" for each in at_work)
        role = _role(node.gateway.id) if has_help else "any"
        suited = (group for group in self.workqueue if _suits(group, role))
        if group := next(suited, None):
            self.workqueue.move_to_end(group, last=False)
        elif role != "any":
            node.shutdown()
            return
        super()._assign_work_unit(node)


def pytest_configure():
    """Every Valkey syncs each commit, which in memory takes no time, however busy the disk is."""
    gc.set_threshold(50_000)
    wait_for_a_free_core()  # and so do the servers and browsers that the tests start
    if MEMORY.is_dir() and shutil.disk_usage(MEMORY).free > ROOM_NEEDED:
        runs_programs = not os.statvfs(MEMORY).f_flag & os.ST_NOEXEC
        if runs_programs and os.access(MEMORY, os.W_OK):
            os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(MEMORY))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """One worker runs a whole file, or a whole folder that is a package, and so starts its servers
    once."""
    for item in items:
        whole = item.getparent(pytest.Package) or item.getparent(pytest.Module)
        item.add_marker(pytest.mark.xdist_group(whole.nodeid))
    items.sort(key=lambda item: _turn(item.nodeid))
    gc.freeze()  # what was imported stays
    if hasattr(config, "workerinput") and _role(config.workerinput["workerid"]) == "background":
        os.nice(NICENESS)
        patience = config.getoption("timeout") or float(config.getini("timeout"))
        for item in items:
            item.add_marker(pytest.mark.timeout(4 * patience))


def _role(worker):
    return ROLES[int(worker.removeprefix("gw")) % len(ROLES)]


def _suits(path, role):
    if path.startswith(ONLY_COMPUTING):
        return role == "background"
    is_on_its_own = _turn(path) < len(MOSTLY_WAITING) or path.startswith(ALSO_ON_THEIR_OWN)
    return role == "any" or (role == "extra" and is_on_its_own)


def _turn(path):
    turns = (n for n, folder in enumerate(ORDER) if path.startswith(f"tests/{folder}/"))
    return next(turns, len(ORDER))
