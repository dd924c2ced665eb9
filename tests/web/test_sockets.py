"""The page's one connection, and what it does when that fails it."""

from playwright.async_api import expect

from handforhand.client.bots import Spot
from tests.web.people import act, started

# As a network might: it loses what is said either way while `isLosing` names that way.
LOSSY_SOCKETS = """
window.WebSocket = class extends WebSocket {
  set onmessage(take) {
    window.socket = this;
    super.onmessage = (event) => window.isLosing === "answers" ? this.close() : take(event);
  }
  send(text) {
    if (window.isLosing !== "actions") super.send(text);
    else window.sendAfterAll = () => super.send(text);
  }
};"""

# As a busy server might: it has not yet come to anything but the actions.
UNANSWERED_LOOKUPS = """
window.WebSocket = class extends WebSocket {
  send(text) {
    if (!("call" in JSON.parse(text))) super.send(text);
  }
};"""

# As behind a proxy that does not upgrade: the server is asked for something else, and says no.
REFUSED_SOCKETS = """
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(`${url}-refused`);
  }
};"""


async def arrive(person, devices, id, script):
    """Gives the calls that the page makes by request, from when it is asked to act."""
    page, requested = await person.arrive(devices, id), []
    await page.add_init_script(script)
    await page.reload()
    await person.is_asked()
    page.on("request", lambda request: requested.append(request.url.rpartition("/")[2]))
    return requested


async def test_an_action_that_is_lost_goes_again_by_request_and_a_lookup_waits_for_its_socket(
    room, devices
):
    id, (ann, bob) = await started(room, "Ann", "Bob")
    requested = await arrive(ann, devices, id, LOSSY_SOCKETS + UNANSWERED_LOOKUPS)
    pot = ann.page.locator(".pot")
    await ann.button("Call 50").click()
    await expect(pot).to_have_text("Pot 200")
    await act(room, f"{id}-1", [bob], lambda spot: spot.raise_to(300))
    await ann.is_asked()
    assert "Act" not in requested

    await ann.page.evaluate("window.isLosing = 'actions'")
    await ann.button("Call 200").click()
    await expect(pot).to_have_text("Pot 600")
    await act(room, f"{id}-1", [bob], lambda spot: spot.raise_to(100))
    await ann.is_asked()
    assert "GetEntry" not in requested

    await ann.page.evaluate("window.isLosing = 'answers'")
    await ann.page.evaluate("socket.addEventListener('close', () => (window.isLosing = ''))")
    await ann.button("Call 100").click()
    await expect(pot).to_have_text("Pot 800")
    await act(room, f"{id}-1", [bob], Spot.check_or_call)
    await ann.is_asked()
    assert (requested.count("Act"), "GetEntry" in requested) == (2, True)
    await expect(ann.page.get_by_role("log").get_by_text(f"{ann.name} calls")).to_have_count(3)
    await room.cancel(id)


async def test_a_slow_action_is_not_called_late_because_its_repeat_was(room, devices):
    devices.expect_failure("PlayService/Act")
    id, (ann, _) = await started(room, "Ann", "Bob")
    await arrive(ann, devices, id, LOSSY_SOCKETS)

    def in_another_hand(route):
        return route.continue_(post_data=route.request.post_data_json | {"turnId": f"{id}-1-9-1"})

    await ann.page.route("**/*/Act", in_another_hand)
    await ann.page.evaluate("window.isLosing = 'actions'")
    async with ann.page.expect_response("**/*/Act") as repeat:
        await ann.button("Call 50").click()
    assert "STALE_TURN" in await (await repeat.value).text()
    await ann.page.evaluate("sendAfterAll()")
    await expect(ann.page.locator(".pot")).to_have_text("Pot 200")
    assert not await ann.page.get_by_text("That turn was already over").count()
    await room.cancel(id)


async def test_with_no_socket_a_hand_is_played_and_checked_by_request(room, devices):
    devices.expect_failure("Play-refused")
    devices.expect_failure("ERR_INTERNET_DISCONNECTED")
    id, (ann, bob) = await started(room, "Ann", "Bob")
    requested = await arrive(ann, devices, id, REFUSED_SOCKETS)
    notice = ann.page.get_by_text("Connection lost. Reconnecting…")
    await expect(notice).to_be_hidden()
    await ann.page.context.set_offline(True)
    await expect(notice).to_be_visible()
    await ann.button("Fold").click()
    await ann.page.context.set_offline(False)
    await room.dealt(f"{id}-1", after=1)
    await act(room, f"{id}-1", [bob], Spot.check_or_fold)
    mark = ann.page.locator(".deal-mark")
    await expect(mark).to_have_accessible_name("Hand 2: dealt as sealed, without your seed")
    assert {"Follow", "Act", "GetDealProof"} <= set(requested)
    await room.cancel(id)
