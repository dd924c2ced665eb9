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
