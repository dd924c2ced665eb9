from handforhand.runtime import presence


async def test_a_player_whom_two_gateways_report_is_counted_once(one, other, journal):
    await presence.report(one.store, journal, here=["ann", "bob"], gone=[])
    await presence.report(other.store, journal, here=["bob", "cat"], gone=[])
    assert await presence.connected(one.store, journal) == 3
    await presence.report(one.store, journal, here=["bob"], gone=["ann"])
    assert await presence.connected(one.store, journal) == 2
