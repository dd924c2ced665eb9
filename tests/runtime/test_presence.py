from handforhand.runtime.process import presence
from handforhand.runtime.redis import keys
from handforhand.runtime.redis.line import Line


async def test_a_player_whom_two_gateways_report_is_counted_once(one, other, journal):
    await presence.report(one.node, journal, here=["ann", "bob"], gone=[])
    await presence.report(other.node, journal, here=["bob", "cat"], gone=[])
    assert await presence.connected(one.node, journal) == 3
    await presence.report(one.node, journal, here=["bob"], gone=["ann"])
    assert await presence.connected(one.node, journal) == 2


async def test_a_large_field_is_reported_in_one_round_trip(one, journal, monkeypatch):
    ask, trips = Line.ask, []

    def noting(line, commands, reader):
        if any(keys.of(journal).presence in words for words in commands):
            trips.append(commands)
        ask(line, commands, reader)

    monkeypatch.setattr(Line, "ask", noting)
    await presence.report(one.node, journal, here={f"p{n}" for n in range(10_000)}, gone={"ann"})
    assert len(trips) == 1
    assert await presence.connected(one.node, journal) == 10_000
