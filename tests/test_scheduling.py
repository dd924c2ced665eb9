"""Every test is run once, and none that waits on a server is run in the background."""

from collections import Counter
from types import SimpleNamespace

import pytest

from tests.scheduling import Scheduling


class Worker:
    def __init__(self, number):
        self.gateway = SimpleNamespace(id=f"gw{number}")
        self.shutting_down, self.pending = False, []

    def send_runtest_some(self, indexes):
        self.pending += indexes

    def shutdown(self):
        self.shutting_down = True


def shared_out(files, workers):
    """How many tests of each file each worker ran."""
    tests = [f"tests/{file}::test_{n}@tests/{file}" for file in files for n in range(5)]
    options = {"tx": [f"{len(workers)}*popen"], "loadscopereorder": False}
    config = SimpleNamespace(getvalue=options.get, option=SimpleNamespace(**options))
    scheduling, nodes, ran = Scheduling(config), list(map(Worker, workers)), Counter()
    for node in nodes:
        scheduling.add_node(node)
        scheduling.add_node_collection(node, tests)
    scheduling.schedule()
    while busy := [node for node in nodes if node.pending]:
        for node in busy:
            index = node.pending.pop(0)
            ran[node.gateway.id, files[index // 5]] += 1
            scheduling.mark_test_complete(node, index)
    assert sorted(file for _, file in ran) == sorted(files) and set(ran.values()) == {5}
    return list(ran)


@pytest.mark.parametrize(("computing", "waiting"), [(0, 9), (1, 9), (9, 1), (9, 9)])
def test_the_background_takes_only_what_computes(computing, waiting):
    files = [*(f"engine/{n}" for n in range(computing)), *(f"web/{n}" for n in range(waiting))]
    in_background = [file for worker, file in shared_out(files, range(3)) if worker == "gw2"]
    assert bool(in_background) == bool(computing)
    assert all(file.startswith("engine/") for file in in_background)


def test_the_extra_worker_takes_nothing_that_needs_the_shared_stack():
    files = [f"{folder}/{n}" for folder in ("faults", "web", "engine") for n in range(9)]
    extra = [file for worker, file in shared_out(files, range(6)) if worker == "gw5"]
    assert extra and all(file.startswith("faults/") for file in extra)


def test_the_background_takes_anything_if_nobody_else_is_left():
    assert shared_out(["web/0"], [2, 0, 1]) == [("gw2", "web/0")]
