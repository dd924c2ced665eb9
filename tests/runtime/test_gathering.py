import asyncio

from handforhand.runtime.rpc.gathering import Gathering


async def test_a_link_goes_on_only_after_all_who_joined_even_if_one_has_left():
    gathering, order = Gathering(), []
    gathering.seconds = 0.01

    async def after(waiting, name):
        await waiting()
        order.append(name)

    await after(gathering.join, "alone")
    link = asyncio.create_task(after(gathering.hold, "link"))
    calls = [asyncio.create_task(after(gathering.join, name)) for name in ("ann", "bob", "cy")]
    await asyncio.sleep(0)
    assert order == ["alone"]
    calls[1].cancel()
    await link
    assert order == ["alone", "ann", "cy", "link"]


async def test_work_that_is_put_off_makes_its_call_before_the_link_goes_on():
    gathering, order = Gathering(), []
    gathering.seconds = 0.01

    async def call():
        await gathering.join()
        order.append("call")

    async def reader(arrival):
        await arrival.wait()
        await asyncio.create_task(call())

    gathering.after(lambda: order.append("alone"))
    arrival = asyncio.Event()
    reading = asyncio.create_task(reader(arrival))
    asyncio.get_running_loop().call_soon(gathering.after, arrival.set)
    await gathering.hold()
    assert order == ["alone", "call"]
    await reading
