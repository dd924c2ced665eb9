"""What `backup` and `restore` accept has been loaded, and what they refuse changes nothing."""

import gzip
import io
import re
import sqlite3
import stat
import tarfile
import tracemalloc
from contextlib import closing
from datetime import UTC, datetime, timedelta

import hiredis
import pytest

from handforhand.launcher import disk, erasures, history_file
from handforhand.launcher.aof.manifest import FILES, MANIFEST
from handforhand.launcher.backups import job, shelf, taking, tarball, verifying
from handforhand.launcher.backups.schedule import Plan, Schedule
from handforhand.launcher.failure import LaunchFailed
from handforhand.launcher.history_file import HISTORY
from handforhand.runtime.redis.keys import SIGNING_SECRET, JournalKeys
from tests.launcher import stores
from tests.launcher.stores import (
    INCREMENT,
    MENDABLE,
    RUINOUS,
    SAVED,
    contents,
    opened,
    refusal,
    run,
)
from tests.launcher.watching import eventually

GIGABYTE = 10**9


@pytest.fixture
def store(tmp_path, tmp_path_factory):
    return stores.store_in(tmp_path / "club", tmp_path_factory)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.tar.gz"


@pytest.fixture
def new(tmp_path):
    return tmp_path / "new"


def pack_unchecked(store, file):
    with file.open("wb") as output:
        tarball.pack(store, output)


def damage_a_journal(store):
    with opened(store) as client:
        client.hset(
            JournalKeys(SAVED["tournament"]).snapshot,
            mapping={"position": "1-00000000", "state": "?"},
        )
        client.delete(JournalKeys(SAVED["tournament"]).log)


def test_a_backup_of_what_a_crash_left_is_whole_and_private(store, file, new):
    with opened(store) as client:
        client.set(SIGNING_SECRET, "as the first service to start made it")
    MENDABLE["zeros"](store), MENDABLE["lost manifest"](store)
    before = contents(store)
    assert run("backup", file, "--data-dir", store).exit_code == 0
    assert contents(store) == before
    assert run("restore", file, "--data-dir", new).exit_code == 0
    with opened(new) as client:
        assert client.llen("chips") == stores.CHIPS
        assert client.get(SIGNING_SECRET) == b"as the first service to start made it"
    with closing(sqlite3.connect(new / HISTORY)) as history:
        assert history.execute("SELECT count(*) FROM notes").fetchone() == (200,)
    assert contents(new)["secret"] != before["secret"]
    assert {stat.S_IMODE(path.stat().st_mode) for path in (file, new / HISTORY)} == {0o600}


def test_a_restore_takes_the_list_of_erasures_from_beside_its_backup(store, file, new):
    pack_unchecked(store, file)
    erased = {erasures.Erased("0a1b", f"p{n:016x}", n, bool(n)) for n in range(2)}
    erasures.add(file.parent, erased)
    assert run("restore", file, "--data-dir", new).exit_code == 0
    assert erasures.read(new) == erased


def test_one_damaged_line_among_the_erasures_stops_a_restore(store, file, new):
    pack_unchecked(store, file)
    erasures.add(file.parent, {erasures.Erased("0a1b", f"p{0:016x}", 1, True)})
    stores.append(erasures.FILE, b"\xff damaged\n")(file.parent)
    result = run("restore", file, "--data-dir", new)
    assert result.exit_code == 1
    assert "has 1 damaged line, from line 2" in result.stderr
    assert not new.exists()


def test_a_list_of_erasures_of_which_nothing_can_be_read_stops_a_restore(store, file, new):
    pack_unchecked(store, file)
    (file.parent / erasures.FILE).write_text(f"0a1b p{0:016x} 1 True\n", "utf-16")
    result = run("restore", file, "--data-dir", new)
    assert result.exit_code == 1
    assert "erased players would come back. Save it as UTF-8" in result.stderr
    assert not new.exists()


def test_a_backup_that_a_browser_unpacked_is_told_from_a_damaged_one(store, file, new):
    pack_unchecked(store, file)
    file.write_bytes(gzip.decompress(file.read_bytes()))
    assert "gzip that again" in run("restore", file, "--data-dir", new).stderr


def test_an_event_that_moves_during_a_backup_is_in_both_stores(store, file, new, monkeypatch):
    copy = history_file.copy

    def move_and_copy(*paths):
        with history:
            history.execute("INSERT INTO notes VALUES ('chips')")
        client.delete("chips")
        copy(*paths)

    monkeypatch.setattr(history_file, "copy", move_and_copy)
    with opened(store) as client, closing(sqlite3.connect(store / HISTORY)) as history:
        assert run("backup", file, "--data-dir", store).exit_code == 0
    assert run("restore", file, "--data-dir", new).exit_code == 0
    with opened(new) as client, closing(sqlite3.connect(new / HISTORY)) as history:
        assert client.exists("chips")
        assert history.execute("SELECT 1 FROM notes WHERE note = 'chips'").fetchone()


UNLOADABLE = {
    **{name: RUINOUS[name] for name in ("lost base", "damaged base", "zeros in the middle")},
    "a page of history": (stores.overwrite(HISTORY, b"\x55" * 5000), "history.sqlite3"),
    "a journal": (damage_a_journal, SAVED["tournament"]),
}


@pytest.mark.parametrize("harm", UNLOADABLE)
def test_what_does_not_load_is_neither_backed_up_nor_restored(store, file, tmp_path, harm):
    damage, cause = UNLOADABLE[harm]
    damage(store)
    file.write_text("the last good one")
    assert re.search(f"({cause}).*--salvage", refusal("backup", file, "--data-dir", store))
    assert file.read_text() == "the last good one"
    assert not list(tmp_path.glob(".*"))

    pack_unchecked(store, file)
    assert re.search(cause, refusal("restore", file, "--data-dir", tmp_path / "new"))
    assert {path.suffix for path in (tmp_path / "new").iterdir()} == {".lock"}


def test_salvage_keeps_the_play_before_the_damage_and_the_damaged_files(store, file):
    RUINOUS["a length past the end"][0](store)
    before = contents(store)
    assert "damaged at byte" in run("backup", file, "--salvage", "--data-dir", store).stderr
    assert "already has games" in refusal("restore", file, "--data-dir", store)
    assert run("restore", file, "--replace", "--data-dir", store).exit_code == 0
    with opened(store) as client:
        assert (client.llen("chips"), client.get("count")) == (50, b"50")
    [aside] = store.glob("replaced-*")
    assert contents(aside) == before


def header(name, size=0, type=tarfile.REGTYPE, link=""):
    member = tarfile.TarInfo(str(name))
    member.size, member.type, member.linkname = size, type, link
    return member.tobuf(tarfile.GNU_FORMAT)


NO_BACKUPS = {
    "a long name": (header("n", GIGABYTE, tarfile.GNUTYPE_LONGNAME), "more headers"),
    "a long header": (header("n", GIGABYTE, tarfile.XHDTYPE), "more headers"),
    "headers upon headers": (header("n", 0, tarfile.XHDTYPE) * 2000, "more headers"),
    "endless padding": (header("secret"), "more headers or padding"),
    "a long manifest": (header(FILES / MANIFEST, GIGABYTE), "larger than 1.0 MB"),
    "many members": (header("valkey", 0, tarfile.DIRTYPE) * 1001, "more than 1,000 members"),
    "more than the disk": (header(FILES / INCREMENT, 10**18), "needs .* MB on the disk"),
    "a name twice": (header(HISTORY) * 2, "twice"),
    "a link": (header(HISTORY, 0, tarfile.SYMTYPE, "../outside"), "no file of a store"),
    "a hard link": (header(HISTORY, 0, tarfile.LNKTYPE, "../outside"), "no file of a store"),
    "holes": (header(HISTORY, 0, tarfile.GNUTYPE_SPARSE), "no file of a store"),
    "a way out": (header(f"{FILES}/../../../../outside"), "no file of a store"),
}


@pytest.mark.parametrize("kind", NO_BACKUPS)
def test_no_file_takes_much_memory_or_writes_outside(tmp_path, kind):
    start, cause = NO_BACKUPS[kind]
    bomb = io.BytesIO(gzip.compress(start) + gzip.compress(bytes(GIGABYTE // 1000)) * 1000)
    tracemalloc.start()
    try:
        with pytest.raises(LaunchFailed, match=cause):
            tarball.unpack(bomb, tmp_path / "inside")
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()
    assert {path.name for path in tmp_path.iterdir()} <= {"inside"}


def test_a_small_backup_that_swells_in_valkey_is_refused(store, file, tmp_path, monkeypatch):
    monkeypatch.setattr(verifying, "_LEAST_MEMORY", 30 * disk.MB)
    for command in ("SETRANGE", "x", 60_000_000, "x"), ("BITOP", "NOT", "y", "x"):
        stores.append(FILES / INCREMENT, hiredis.pack_command(command))(store)
    pack_unchecked(store, file)
    assert "MB of memory" in refusal("restore", file, "--data-dir", tmp_path / "new")


def test_a_scheduled_backup_that_fails_displaces_none(store, tmp_path, monkeypatch):
    reports, plan = [], Plan(tmp_path / "other disk", 3600, most_kept=1)
    with closing(Schedule(store, plan, reports.append)) as schedule:
        assert schedule.back_up() == 0
        with closing(Schedule(store, plan, reports.append)) as second:
            assert second.good_at == pytest.approx(schedule.good_at, abs=120)
            second.back_up()
    assert "Another server backs up" in second.failure
    [good] = shelf.listed(plan.directory)
    assert stat.S_IMODE(plan.directory.stat().st_mode) == 0o700

    with monkeypatch.context() as patch, pytest.raises(LaunchFailed, match="A backup needs"):
        patch.setattr(
            disk, "free", lambda directory: disk.LEAST_FREE + 2 * taking.room_needed(store)
        )
        job.back_up(store, plan.directory, 1)
    damage_a_journal(store)
    with pytest.raises(LaunchFailed, match=SAVED["tournament"]):
        job.back_up(store, plan.directory, 1)
    assert {path.name for path in plan.directory.iterdir()} == {
        ".lock",
        good.path.name,
        shelf.FLAWED,
    }


@pytest.mark.parametrize(("hours_ago", "is_due"), [(0, False), (7 * 24, True), (-5, True)])
def test_a_start_backs_up_only_if_one_is_due(tmp_path, hours_ago, is_due):
    (tmp_path / shelf.name_for(datetime.now(UTC) - timedelta(hours=hours_ago))).touch()
    assert (Schedule(tmp_path, Plan(tmp_path, 3600, 20), print).seconds_left() <= 0) == is_due


def test_backups_go_on_at_intervals_after_one_has_failed(tmp_path):
    (taken := tmp_path / "taken").touch()
    reports, schedule = [], Schedule(tmp_path, Plan(taken, 0.01, 20), lambda m: reports.append(m))
    with closing(schedule):
        schedule.start(lambda back_up: back_up())
        try:
            eventually(lambda: schedule.failure)
            taken.unlink()
            eventually(lambda: schedule.good_at)
        finally:
            schedule.stop()
    assert f"Cannot back up to {taken}" in reports[0]
    assert (reports[-1], schedule.failure) == ("Backups work again.", "")


def shelve(directory, times, most=20, room_wanted=0):
    for time in times:
        (path := directory / shelf.name_for(time)).touch()
        shelf.thin_out(path, most, room_wanted)
    return [each.taken_at for each in shelf.listed(directory)]


def test_a_weekly_club_keeps_its_months_through_any_number_of_restarts(tmp_path):
    (tmp_path / "handforhand-mine.tar.gz").touch()
    first = datetime(2026, 1, 9, 12, tzinfo=UTC)
    evenings = [first + timedelta(weeks=week) for week in range(30)]
    shelve(tmp_path, [evening + timedelta(hours=hour) for evening in evenings for hour in (0, 1)])
    restarts = [evenings[-1] + timedelta(weeks=1, seconds=n) for n in range(40)]
    kept = shelve(tmp_path, restarts)
    assert len(kept) == 20
    assert kept[0] == restarts[-1]
    assert {evening + timedelta(hours=1) for evening in evenings[-8:]} <= set(kept)
    assert kept[-1] < evenings[-16]
    assert (tmp_path / "handforhand-mine.tar.gz").exists()


def test_the_last_two_stay_whatever_the_disk_or_the_clock_says(tmp_path):
    days = [datetime(2026, 3, day, tzinfo=UTC) for day in (5, 6, 7, 8, 1)]
    assert shelve(tmp_path, days, room_wanted=10**18) == [days[3], days[4]]
