from handforhand.runtime.process import presence


async def test_a_player_whom_two_gateways_report_is_counted_once(one, other, journal):
    await presence.report(one.node, journal, here=["ann", "bob"], gone=[])
    await presence.report(other.node, journal, here=["bob", "cat"], gone=[])
    assert await presence.connected(one.node, journal) == 3
    await presence.report(one.node, journal, here=["bob"], gone=["ann"])
    assert await presence.connected(one.node, journal) == 2
