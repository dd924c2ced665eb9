from handforhand.runtime.rpc.pace import Pace


def asked_after(*writes):
    pace = Pace()
    for seconds in writes:
        pace.wrote_in(seconds)
    return pace.to_ask()


def test_a_gap_is_asked_for_only_while_writes_keep_being_slow():
    assert asked_after(0.005, 0.005, 0.005) == 0
    assert asked_after(0.001, 0.001, 3) == 0
    assert asked_after(0.3, 0.1, 0.2) == 0.2
    assert asked_after(5, 5, 5) == 1
    assert asked_after(5, 5, 5, 0.001) == 0
