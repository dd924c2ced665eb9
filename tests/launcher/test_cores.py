import os
import subprocess
import sys

import pytest

from handforhand.launcher import cores

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it is a matter of Linux")


def quotas(tmp_path, groups, files):
    (tmp_path / "groups").write_text(groups)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    return list(cores.quotas(tmp_path / "groups", tmp_path))


def test_a_quota_of_any_group_above_counts(tmp_path):
    files = {"pod/box/cpu.max": "max 100000", "pod/cpu.max": "250000 100000"}
    assert quotas(tmp_path, "0::/pod/box\n", files) == [2.5]


def test_an_older_container_has_its_own_group_at_the_root(tmp_path):
    files = {"cpu,cpuacct/cpu.cfs_quota_us": 150000, "cpu,cpuacct/cpu.cfs_period_us": 50000}
    groups = "3:cpuset:/docker/1\n2:cpu,cpuacct:/docker/1\n"
    assert quotas(tmp_path, groups, files) == [3]
    assert quotas(tmp_path, groups, files | {"cpu,cpuacct/cpu.cfs_quota_us": -1}) == []


@linux_only
def test_a_process_that_is_pinned_to_one_core_counts_one():
    pin = f"import os; os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])"
    script = f"{pin}; from handforhand.launcher import cores; print(cores.usable())"
    assert subprocess.check_output([sys.executable, "-c", script]) == b"1\n"


@linux_only
@pytest.mark.parametrize(
    ("count", "gateways", "tables"), [(1, 1, 1), (2, 1, 1), (4, 2, 1), (8, 4, 2), (256, 8, 4)]
)
def test_more_cores_get_more_gateways_first(count, gateways, tables):
    replicas = cores.replicas_for(count)
    assert (replicas["gateway"], replicas["table"]) == (gateways, tables)
