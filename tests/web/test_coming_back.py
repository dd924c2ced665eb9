"""Reloads, lost connections, other devices, and links that no longer work."""

from playwright.async_api import expect

from handforhand.client.bots import Spot
from handforhand.v1 import auth_service_pb2 as auth
from tests.web.devices import PHONE
from tests.web.people import act, labels, started


async def test_a_reload_in_the_middle_of_a_hand_brings_back_the_cards_and_the_turn(room, devices):
    id, (ann, bob) = await started(room, "Ann", "Bob")
    page = await ann.arrive(devices, id)
    await ann.button("Call 50").click()
    await expect(page.locator(".pot")).to_have_text("Pot 200")
    await act(room, f"{id}-1", [bob], Spot.check_or_call)
    await act(room, f"{id}-1", [bob], lambda spot: spot.raise_to(150))
    await expect(ann.button("Call 150")).to_be_enabled()
    cards = page.locator(".felt").get_by_role("img")
    before = await labels(cards)
    await page.reload()
    await expect(cards).to_have_count(5)
    assert await labels(cards) == before
    await ann.button("Call 150").click()
    await expect(page.locator(".pot")).to_have_text("Pot 500")
    await room.cancel(id)


async def test_a_lost_connection_is_told_and_mended_with_nothing_missed(room, devices):
    devices.expect_failure("ERR_INTERNET_DISCONNECTED")
    id, (ann, bob, cat) = await started(room, "Ann", "Bob", "Cat")
    page = await cat.arrive(devices, id, PHONE)
    await page.context.set_offline(True)
    notice = page.get_by_text("Connection lost. Reconnecting…")
    await expect(notice).to_be_visible()
    await act(room, f"{id}-1", [ann], lambda spot: spot.raise_to(300))
    await act(room, f"{id}-1", [bob], Spot.check_or_fold)
    await page.context.set_offline(False)
    await expect(notice).to_be_hidden()
    await cat.is_asked()
    await cat.button("Details and play so far").tap()
    lines = page.get_by_role("log").locator("p")
    await expect(lines).to_have_text([f"{ann.name} raises to 300", f"{bob.name} folds"])

    await page.context.set_offline(True)
    await cat.button("Call 200").tap()
    await expect(notice).to_be_visible()
    await page.context.set_offline(False)
    await expect(lines.filter(has_text=f"{cat.name} calls 200")).to_have_count(1)
    await room.cancel(id)


async def test_the_newest_device_takes_the_seat_until_the_first_takes_it_back(room, devices):
    id, (ann, _) = await started(room, "Ann", "Bob")
    laptop = await ann.arrive(devices, id)
    await ann.is_asked()
    phone = await ann.arrive(devices, id, PHONE)
    await ann.is_asked()
    elsewhere = "You are playing on another device"
    await expect(laptop.get_by_text(elsewhere)).to_be_visible()
    await laptop.keyboard.press("f")
    await laptop.get_by_role("button", name="Play here").click()
    await expect(phone.get_by_text(elsewhere)).to_be_visible()
    await laptop.get_by_role("button", name="Call 50").click()
    await expect(laptop.locator(".pot")).to_have_text("Pot 200")
    assert (await room.table(f"{id}-1")).hand.number == 1
    await room.cancel(id)


async def test_a_reissued_link_signs_the_old_one_out_and_can_be_pasted(room, devices):
    devices.expect_failure("status of 401")
    id, (ann, _) = await started(room, "Ann", "Bob")
    page = await ann.arrive(devices, id)
    new = await room.auth.ReissueJoinLink(auth.ReissueJoinLinkRequest(player_id=ann.id))
    await expect(page.get_by_role("alert")).to_contain_text("revoked")
    await page.get_by_label("Link or token").fill(new.link.url)
    await ann.button("Sign in").click()
    await ann.is_asked()
    await room.cancel(id)
