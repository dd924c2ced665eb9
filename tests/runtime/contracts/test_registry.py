import time

from handforhand.runtime.process.registry import Noted, TimeMarks
from tests.runtime.contracts.writing import add


async def test_it_tells_the_time_and_has_not_failed(registry):
    assert abs(await registry.time() - time.time()) < 5
    assert registry.failed_at < 0


async def test_time_marks_are_never_lowered(registry):
    assert await registry.time_marks() == (0, 0)
    await registry.raise_time_marks(TimeMarks(1_900_000_000_123, 5), b"first")
    await registry.raise_time_marks(TimeMarks(100, 7), b"last")
    assert await registry.clock_history() == b"last"
    assert await registry.time_marks() == (1_900_000_000_123, 7)


async def test_a_heartbeat_stays_until_its_replica_leaves_or_is_forgotten(registry):
    for address, now in ("old", 10), ("leaving", 20), ("staying", 25), ("staying", 30):
        await registry.beat("table", address, now, 0)
    await registry.leave("table", "leaving")
    assert await registry.heartbeats("table") == {"old": 10, "staying": 30}
    await registry.beat("table", "new", 40, 10)
    assert await registry.heartbeats("table") == {"staying": 30, "new": 40}
    assert await registry.heartbeats("gateway") == {}


async def test_players_are_counted_once_while_their_report_is_fresh(registry, journal):
    await registry.report_players(journal, ["ann", "bob", "cat"], [], 100)
    await registry.report_players(journal, ["ann", "dan"], ["bob"], 200)
    counts = [await registry.count_players(journal, since) for since in (100, 200, 201)]
    assert counts == [3, 2, 0]


async def test_a_revocation_is_counted_and_kept_until_its_time(registry):
    assert (await registry.revocations(), await registry.revoked()) == (0, {})
    await registry.revoke("short", 0, 10)
    await registry.revoke("long", 5, 100)
    assert await registry.revoked() == {"short": 10, "long": 100}
    await registry.revoke("late", 10, 100.25)
    assert await registry.revoked() == {"long": 100, "late": 100.25}
    assert await registry.revocations() == 3


async def test_the_list_of_tokens_drops_the_expired_and_then_those_that_expire_first(registry):
    expiries = {"a1": 10, "a2": 50, "b1": 30, "b2": 40}
    await registry.note_tokens("staff", {"key": Noted(b"key", 20)}, 0, 3)
    await registry.note_tokens("players", {n: Noted(b"", at) for n, at in expiries.items()}, 10, 9)
    await registry.note_tokens("players", {"a2": Noted(b"used", 20)}, 10, 9)
    assert await registry.tokens("players", 0, "a") == ({"a2": (b"used", 50)}, 0)
    await registry.note_tokens("players", {"c1": Noted(b"", 60)}, 10, 3)
    await registry.forget_tokens("players", ["a2"])
    assert set((await registry.tokens("players", 0, ""))[0]) == {"b2", "c1"}
    assert await registry.tokens("staff", 0, "") == ({"key": (b"key", 20)}, 0)


async def test_a_link_is_replaced_only_if_it_is_unchanged(registry):
    assert await registry.link("ann") == b""
    assert await registry.replace_link("ann", b"", b"first")
    assert not await registry.replace_link("ann", b"", b"rival", "lost")
    assert await registry.replace_link("ann", b"first", b"second", "won")
    assert await registry.link("ann") == b"second"
    assert [await registry.has_link_receipt(each) for each in ("lost", "won")] == [False, True]
    assert await registry.links(0) == ({"ann": b"second"}, 0)
    assert await registry.replace_link("ann", b"second", b"")
    assert await registry.links(0) == ({}, 0)


async def test_a_guest_list_changes_whole_and_lasts_only_as_its_journal(store, registry, journal):
    assert await registry.change_guest_list(journal, {}, {"a": b"1"}) is None
    await add(store, journal)
    assert await registry.change_guest_list(journal, {"a": b""}, {"a": b"1", "b": b"2"})
    assert await registry.change_guest_list(journal, {"a": b"1", "b": b""}, {"a": b"3"}) is False
    assert await registry.change_guest_list(journal, {"a": b"1", "c": b""}, {"b": b""})
    assert await registry.guest_list(journal, ["a", "b"]) == [b"1", b""]
    await store.delete(journal, [])
    assert await registry.guest_list(journal, ["a"]) == [b""]
    assert await registry.change_guest_list(journal, {}, {"a": b"1"}) is None


async def test_a_seat_is_at_the_device_that_last_claimed_it_afresh(store, registry, journal):
    assert await registry.claim_seat(journal, "link", "phone", False) == 0
    assert await registry.devices(journal, ["link"]) == [None]
    await add(store, journal)
    assert await registry.claim_seat(journal, "link", "phone", True) == 0
    assert await registry.claim_seat(journal, "link", "laptop", False) == 1
    assert await registry.claim_seat(journal, "link", "phone", True) is None
    assert await registry.claim_seat(journal, "link", "laptop", True) == 1
    assert await registry.takeovers(journal) == 1
    assert await registry.devices(journal, ["other", "link"]) == [None, "laptop"]


async def test_a_player_has_their_latest_few_browsers_until_they_are_forgotten(registry):
    for at, browser in enumerate("abcdefb", 1):
        await registry.note_browser("ann", browser, 100_000 + at, 0)
    assert await registry.browsers("ann", 0) == list("cdefb")
    assert await registry.browsers("ann", 100_006) == list("fb")
    await registry.forget_browsers("ann")
    assert await registry.browsers("ann", 0) == []
