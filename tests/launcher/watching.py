"""Ways to watch other processes."""

import time

import psutil


def eventually(condition, timeout=60):
    """The first true value of `condition`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)
    return value


def is_gone(process):
    """A zombie counts: in a container, nobody may be there to collect an orphan."""
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def kill_and_await_successor(supervised, name):
    killed = supervised.pids()[name]
    psutil.Process(killed).kill()
    eventually(lambda: supervised.pids().get(name, killed) != killed)
