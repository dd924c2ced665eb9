import asyncio

from handforhand.gateway.streams.bell import Bell, Turns


def waiting_at(bell, name, woken):
    async def wait():
        await bell.rung()
        woken.append(name)

    return asyncio.create_task(wait())


async def test_a_player_wakes_before_the_crowd_and_between_its_turns():
    turns, woken = Turns(at_once=2, seconds=0.001), []
    bells = {n: Bell(turns) for n in range(5)} | {"ann": Bell(), "bob": Bell()}
    tasks = {name: waiting_at(bell, name, woken) for name, bell in bells.items()}
    await asyncio.sleep(0)
    for name in 0, 1, 2, 3, 4, 0, "ann":
        bells[name].ring()
    await tasks["ann"]
    assert woken[0] == "ann"
    bells["bob"].ring()
    await asyncio.gather(*tasks.values())
    assert [name for name in woken if name not in ("ann", "bob")] == [0, 1, 2, 3, 4]
    assert woken.index("bob") < woken.index(4)


async def test_a_crowd_that_has_all_been_woken_can_be_woken_again():
    bell, woken = Bell(Turns(at_once=1, seconds=60)), []
    for name in "first", "second":
        task = waiting_at(bell, name, woken)
        await asyncio.sleep(0)
        bell.ring()
        await task
    assert woken == ["first", "second"]
