import hashlib
import io
import json
import socket
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from handforhand.launcher.failure import LaunchFailed
from handforhand.launcher.valkey_binary import fetched_server, server_on_path


def says_version(version):
    return f"#!/bin/sh\necho 'Server v={version} sha=0 bits=64'\n"


@pytest.fixture
def on_path(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    def put(name, script):
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
        return tmp_path / name

    return put


@pytest.fixture
def channel(tmp_path):
    """A conda channel on disk, whose valkey-server can only tell its version."""
    folder = tmp_path / "channel" / "noarch"
    folder.mkdir(parents=True)
    index = {"name": "valkey-server", "version": "9.0.0", "build": "0", "build_number": 0}
    index |= {"subdir": "noarch", "noarch": "generic", "depends": []}
    paths = {"paths_version": 1, "paths": [{"_path": "bin/valkey-server", "path_type": "hardlink"}]}
    package = folder / "valkey-server-9.0.0-0.tar.bz2"
    with tarfile.open(package, "w:bz2") as archive:
        for name, text in [
            ("info/index.json", json.dumps(index)),
            ("info/paths.json", json.dumps(paths)),
            ("bin/valkey-server", says_version("9.0.0")),
        ]:
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(text), 0o755
            archive.addfile(member, io.BytesIO(text.encode()))
    record = index | {"sha256": hashlib.sha256(package.read_bytes()).hexdigest()}
    (folder / "repodata.json").write_text(json.dumps({"packages": {package.name: record}}))
    return folder.parent.as_uri()


def test_valkey_on_the_path_is_preferred_to_redis(on_path):
    on_path("redis-server", says_version("7.0.15"))
    valkey = on_path("valkey-server", says_version("8.1.0"))
    assert server_on_path() == valkey


def test_a_broken_server_on_the_path_is_passed_over(on_path):
    on_path("valkey-server", "#!/bin/sh\nexit 127\n")
    redis = on_path("redis-server", says_version("7.0.15"))
    assert server_on_path() == redis


def test_redis_6_is_too_old(on_path):
    on_path("redis-server", says_version("6.2.14"))
    assert server_on_path() is None


def test_starts_at_the_same_time_share_one_fetch(tmp_path, channel):
    fetches = []
    with ThreadPoolExecutor(4) as pool:
        starts = [pool.submit(fetched_server, tmp_path, fetches.append, channel) for _ in range(4)]
    [server] = {start.result() for start in starts}
    assert server.read_text() == says_version("9.0.0")
    assert len(fetches) == 1


def test_a_half_finished_fetch_is_done_again(tmp_path, channel):
    fetches = []
    fetched_server(tmp_path, fetches.append, channel)
    (tmp_path / "valkey" / "complete").unlink()
    (tmp_path / "valkey" / "debris").touch()
    assert fetched_server(tmp_path, fetches.append, channel).exists()
    assert len(fetches) == 2
    assert not (tmp_path / "valkey" / "debris").exists()


def test_a_damaged_cache_is_fetched_again(tmp_path, channel):
    fetched_server(tmp_path, print, channel).write_text("")
    assert fetched_server(tmp_path, print, channel).read_text() == says_version("9.0.0")


def test_offline_it_says_what_else_would_do(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        unreachable = f"http://127.0.0.1:{deaf.getsockname()[1]}/channel"
        with pytest.raises(LaunchFailed, match=r"(?s)Could not fetch Valkey.*--redis-url"):
            fetched_server(tmp_path, print, unreachable)
