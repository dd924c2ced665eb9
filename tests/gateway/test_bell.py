import asyncio
import time

from handforhand.gateway.streams.bell import Bell, Pace, Turns


def waiting_at(bell, name, woken):
    async def wait():
        await bell.rung()
        woken.append(name)

    return asyncio.create_task(wait())


async def test_a_player_wakes_between_the_turns_of_the_crowd():
    pace, woken = Pace(), []
    crowd, players = Turns(pace, at_once=2, seconds=0.001), Turns(pace, at_once=2, seconds=0)
    bells = {n: Bell(crowd) for n in range(9)} | {"ann": Bell(players), "bob": Bell(players)}
    tasks = {name: waiting_at(bell, name, woken) for name, bell in bells.items()}
    await asyncio.sleep(0)
    for name in *range(9), 0, "ann":
        bells[name].ring()
    await tasks["ann"]
    assert woken.index("ann") <= 2
    bells["bob"].ring()
    await asyncio.gather(*tasks.values())
    assert [name for name in woken if name not in ("ann", "bob")] == list(range(9))
    assert woken.index("bob") < woken.index(8)


async def test_a_crowd_that_has_all_been_woken_can_be_woken_again():
    bell, woken = Bell(Turns(Pace(), at_once=1, seconds=60)), []
    for name in "first", "second":
        task = waiting_at(bell, name, woken)
        await asyncio.sleep(0)
        bell.ring()
        await task
    assert woken == ["first", "second"]


async def test_after_a_long_turn_fewer_are_called_in_each_and_their_wait_is_told():
    called, waits, in_turns = [], [], []
    turns = Turns(Pace(), at_once=8, seconds=60, waited=waits.append)
    for number in range(6):
        turns.add(lambda number=number: called.append(number))
    time.sleep(0.15)  # noqa: ASYNC251
    for _ in range(12):
        await asyncio.sleep(0)
        in_turns.append(len(called))
    assert sorted(set(in_turns) - {0}) == [2, 4, 6]
    assert called == list(range(6))
    assert min(waits) >= 0.14


def test_the_loop_is_taken_for_slow_until_its_turns_have_been_short_for_a_while():
    pace, seen = Pace(), []
    for due, now in (100, 100.05), (101, 101.2), (106, 106), (107, 107):
        pace.note(due, now)
        seen.append(pace.is_slow)
    assert seen == [False, True, True, False]
