"""A standalone table in the browser."""

from playwright.async_api import expect

from handforhand.client.bots import Spot
from handforhand.v1.play_service_pb2 import SitOutRequest
from tests.e2e.cardroom import to_act
from tests.e2e.test_standalone import open_table, sit
from tests.web.devices import PHONE
from tests.web.people import Person, act


async def test_a_player_sits_down_tops_up_plays_and_cashes_out(room, devices):
    id = await open_table(room)
    ann = await Person.invited(room, "Ann")
    page = await ann.arrive(devices, id, PHONE)
    await page.get_by_role("group", name="Seat 2").get_by_role("button").tap()
    await page.get_by_label("Chips").fill("199")
    await ann.confirm("Buy chips")
    await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("200 to 1,000")
    await page.get_by_label("Chips").fill("400")
    await ann.confirm("Buy chips")
    await expect(page.locator(".seat.own")).to_have_accessible_name("Seat 2")
    await expect(page.get_by_text("Waiting for players")).to_be_visible()
    await ann.button("Top up").tap()
    await ann.confirm("Buy chips")
    await expect(page.locator(".seat.own .holding b")).to_have_text("1,000")

    bob = await Person.invited(room, "Bob")
    await sit(room, id, bob.id)
    if to_act(await room.dealt(id)) == bob.id:
        await act(room, id, [bob], Spot.check_or_call)
    await ann.is_asked()
    await bob.client.play.SitOut(SitOutRequest(event_id=id))
    await page.locator(".shortcuts").get_by_text("All-in").tap()
    await page.locator("button.raise").tap()
    await expect(page.get_by_text("Waiting for players")).to_be_visible()
    await expect(page.locator(".seat.own .holding b")).to_have_text("1,010")
    await ann.button("Leave").tap()
    await ann.confirm("Leave")
    await expect(page.get_by_text("You cashed out $10.10.")).to_be_visible()
    await expect(ann.button("Sit down")).to_be_visible()
