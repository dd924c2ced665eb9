import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from handforhand.launcher.data_dir import claim, read_or_create_secret, read_secret
from handforhand.launcher.failure import LaunchFailed
from tests.launcher.watching import eventually


def test_the_secret_is_made_once_and_kept_private(tmp_path):
    secret = read_or_create_secret(tmp_path)
    assert len(secret) >= 64
    assert read_or_create_secret(tmp_path) == read_secret(tmp_path) == secret
    assert stat.S_IMODE((tmp_path / "secret").stat().st_mode) == 0o600


def test_each_directory_has_its_own_secret(tmp_path_factory):
    assert len({read_or_create_secret(tmp_path_factory.mktemp("data")) for _ in range(2)}) == 2


def test_reading_a_secret_does_not_invent_one(tmp_path):
    with pytest.raises(LaunchFailed, match="There is no secret"):
        read_secret(tmp_path)


def test_an_empty_secret_is_refused(tmp_path):
    (tmp_path / "secret").write_text("\n")
    with pytest.raises(LaunchFailed, match="is empty"):
        read_or_create_secret(tmp_path)


def test_a_second_claim_is_told_who_holds_the_first(tmp_path):
    refused = pytest.raises(LaunchFailed, match=rf"\(process {os.getpid()}\) is using")
    with claim(tmp_path), refused, claim(tmp_path):
        pass


def test_a_claim_waits_for_the_children_of_the_last(tmp_path):
    def claim_again():
        with claim(tmp_path):
            return "claimed"

    with claim(tmp_path) as lock:
        held_by_a_child = os.dup(lock)
    launcher = tmp_path / "launcher.lock"
    launcher.write_text("")
    with ThreadPoolExecutor() as pool:
        second = pool.submit(claim_again)
        eventually(launcher.read_text)
        assert not second.done()
        os.close(held_by_a_child)
        assert second.result() == "claimed"
