import pytest

from handforhand.engine import phh
from tests.engine.phh.records import shared_records


@pytest.mark.parametrize("folder", ["hands", "cases/legal"])
def test_every_hand_replays_to_its_recorded_stacks(folder):
    for name, record in shared_records(folder):
        try:
            assert not phh.replay(record).differs, name
        except phh.BadRecord as refusal:
            pytest.fail(f"{name}: {refusal}")


def test_every_illegal_case_is_refused_at_its_last_action():
    for name, record in shared_records("cases/illegal"):
        with pytest.raises(phh.BadRecord) as refused:
            phh.replay(record)
        assert refused.value.action == len(record.fields["actions"]) - 1, name
