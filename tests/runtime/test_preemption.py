import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from handforhand.runtime.process.preemption import wait_for_a_free_core


def in_a_new_thread(work):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these policies")
@pytest.mark.parametrize(("before", "after"), [("OTHER", "BATCH"), ("IDLE", "IDLE")])
def test_later_threads_interrupt_no_other_unless_the_operator_chose_a_policy(before, after):
    def service():
        os.sched_setscheduler(0, getattr(os, f"SCHED_{before}"), os.sched_param(0))
        wait_for_a_free_core()
        return in_a_new_thread(lambda: os.sched_getscheduler(0))

    assert in_a_new_thread(service) == getattr(os, f"SCHED_{after}")
