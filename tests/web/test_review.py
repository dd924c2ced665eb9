"""An auditor's review, a search, and a spectator's broadcast."""

from google.protobuf.json_format import MessageToDict
from playwright.async_api import expect

from handforhand.client.bots import Spot
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1.broadcast_service_pb2 import GetBroadcastResponse
from tests.e2e.cardroom import seconds
from tests.web.devices import PHONE
from tests.web.people import act, entered


async def test_a_final_table_is_reviewed_searched_and_broadcast(devices, room):
    id, people = await entered(room, "Ann", "Bob", broadcast_delay=seconds(600))
    ann, bob = people
    page = await ann.arrive(devices, id, PHONE)
    await expect(page.get_by_text("cards are shown, 10 min after")).to_be_visible()
    await page.goto(f"{devices.url}/#/join/{bob.token}/play/{id}")
    await expect(page.get_by_role("heading", name="Bob")).to_be_visible()
    await room.start(id)
    for _ in range(2):
        await act(room, f"{id}-1", people, Spot.check_or_fold)
    await room.dealt(f"{id}-1", after=2)

    page = await devices.open(await room.token(auth.ROLE_AUDIT, "eve"), f"hands/{id}", PHONE)
    await page.get_by_role("link", name="Review").click()
    await page.get_by_role("button", name="Start a review").click()
    await page.get_by_label("Reason").fill("A complaint")
    await page.get_by_role("button", name="Start", exact=True).click()
    await expect(page.get_by_text("Shared a device")).to_be_visible()
    await page.get_by_role("link", name="2 hands together").click()
    await expect(page.locator("ol li")).to_have_count(2)
    await page.get_by_label("Player", exact=True).fill("ann")
    await page.get_by_label("Together with").fill("bob")
    await page.get_by_label("Showdown").select_option("yes")
    await page.get_by_role("button", name="Find hands").click()
    await expect(page.get_by_text("No hand matches")).to_be_visible()
    await page.get_by_label("Showdown").select_option("no")
    await page.get_by_role("button", name="Find hands").click()
    await expect(page.locator("ol li")).to_have_count(2)

    await page.goto(f"{devices.url}/#/tournament/{id}")
    await page.get_by_role("link", name="Final table, cards up").click()
    await expect(page.get_by_text("Waiting for the next hand")).to_be_visible()
    hands = await (await room.acting_as(auth.ROLE_AUDIT, "eve")).hands(id)

    async def ten_minutes_later(route):
        told = GetBroadcastResponse(total_size=2, complete=True, delay=seconds(600))
        if (number := route.request.post_data_json["number"]) <= 2:
            told.MergeFrom(GetBroadcastResponse(number=number, hand=hands[number - 1]))
        await route.fulfill(json=MessageToDict(told, always_print_fields_with_no_presence=True))

    await page.route("**/GetBroadcast", ten_minutes_later)
    await expect(page.locator(".titles")).to_contain_text("Hand 1")
    await expect(page.locator(".seat").get_by_role("img", name=" of ")).to_have_count(4)
    await page.get_by_role("button", name="Next hand").click()
    await expect(page.locator(".titles")).to_contain_text("Hand 2")
    await expect(page.get_by_text("The broadcast has ended")).to_be_visible()
    await room.cancel(id)


async def test_the_page_of_a_broadcast_that_is_not_offered_says_so(devices, room):
    id, (ann,) = await entered(room, "Ann")
    devices.expect_failure("GetBroadcast")
    page = await devices.open(ann.token, f"broadcast/{id}", PHONE)

    await expect(page.get_by_role("alert").get_by_role("heading")).to_have_text("Not available")
    await expect(page.get_by_role("alert")).to_contain_text("final table is not broadcast")
    await room.cancel(id)
