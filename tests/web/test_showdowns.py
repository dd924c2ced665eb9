"""How the end of a hand is shown, on cards that a shuffled deck seldom gives."""

from google.protobuf.json_format import MessageToDict
from playwright.async_api import expect

from handforhand.v1 import auth_service_pb2 as auth
from handforhand.views import histories
from tests.engine.table.story import TableStory, order
from tests.web.people import labels

TABLE = "s" + 16 * "0"


async def replaying(devices, room, stacks, holes):
    """Everyone is all-in, on a board of 2c 7d 9h 3s Jc. The page is at the last step."""
    story = TableStory(order(stacks=stacks), holes).play("all-in", "all-in", "call")
    hand = histories.as_events(TABLE, story.table.history, ())
    answer = {"hand": MessageToDict(hand, always_print_fields_with_no_presence=True)}
    page = await devices.open(await room.token(auth.ROLE_OBSERVER), "floor")
    await page.route("**/GetHand", lambda route: route.fulfill(json=answer))
    await page.goto(f"{devices.url}/#/hand/{hand.hand_id}")
    await page.get_by_role("button", name="To the end").click()
    return page


def bright(page, seat):
    return page.get_by_role("group", name=f"Seat {seat}").locator(".card:not(.dim)")


async def test_the_winners_of_the_main_pot_and_of_a_side_pot_both_stand_out(devices, room):
    page = await replaying(devices, room, (300, 700, 1000), "AsAh KsJh QsJd")
    await expect(page.locator(".outcome > *")).to_have_text(
        ["A wins the main pot", "Pair of aces", "B wins a side pot", "Pair of jacks, king kicker"]
    )
    assert [len(await labels(bright(page, seat))) for seat in (1, 2, 3)] == [2, 2, 0]
    await page.get_by_role("button", name="River").click()
    await expect(page.locator(".side-pot")).to_have_text(["Main 900", "Side 800"])


async def test_a_split_pot_is_called_a_tie_and_its_odd_chip_is_explained(devices, room):
    page = await replaying(devices, room, (301, 700, 1000), "5s4h AsKh AdKd")
    await expect(page.locator(".outcome p")).to_have_text("2 players tie, and split the pot")
    await page.get_by_role("button", name="Step back").click()
    for words in "B wins 452 and C 451, in a tie: high card, ace", "Odd chips go to":
        await expect(page.locator(".caption")).to_contain_text(words)
