import os
import subprocess
import sys

import pytest

from tests.faults.simulation.run import simulate

SEEDS = {
    "found: steps of the clock misled an audit": 157,
    "outages": 20,
    "found: a gateway died as it started": 15,
    "found: a step back dropped a log": 90,
}


@pytest.mark.parametrize("seed", SEEDS.values(), ids=SEEDS)
def test_every_promise_is_kept(seed):
    outcome = simulate(seed)
    assert not outcome.failure, outcome.failure
    assert outcome.hands and outcome.faults


def test_a_seed_gives_the_same_trace_in_any_process():
    command = [sys.executable, "-m", "tests.faults.simulation", "1", "3", "--trace"]
    elsewhere = subprocess.run(
        command, env=os.environ | {"PYTHONHASHSEED": "7"}, capture_output=True, check=True
    )
    trace = simulate(3).trace
    assert len(trace) > 1000
    assert elsewhere.stdout.decode().splitlines()[: len(trace)] == trace
