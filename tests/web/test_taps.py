"""No control takes over the place of another under a finger, and no other tap has to wait."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import expect

from handforhand.client.bots import Spot
from tests.web.devices import PHONE, middle_of
from tests.web.people import act, started

pytestmark = pytest.mark.animated

# Rows of buttons. A tap is noted, and "Open" asks two questions, one after the other.
ROWS = """async () => {
  const { h, render } = await import("/ui/dom.js");
  const { ask } = await import("/ui/dialog.js");
  window.taps = [];
  window.open = async () => {
    for (const title of ["First", "Second"]) {
      const body = h("input", { "aria-label": title });
      if (await ask({ title, body, confirm: "Yes" })) taps.push(title);
    }
  };
  const tapped = (label) => (label === "Open" ? open() : taps.push(label));
  const row = ([key, label]) => h("button.button", { key, onclick: () => tapped(label) }, label);
  window.show = (rows) =>
    render(document.querySelector("main"), h(".stack", null, Object.entries(rows).map(row)));
}"""


async def stop_time(page):
    """From here on, the page's time passes only when the test says so."""
    await page.clock.install()
    await page.clock.pause_at(datetime.now(UTC) + timedelta(seconds=5))


async def page_of_rows(devices, **rows):
    page = await devices.open(path="sign-in", device=PHONE)
    await expect(page.get_by_label("Link or token")).to_be_visible()
    await stop_time(page)
    await page.evaluate(ROWS)
    await page.evaluate("(rows) => show(rows)", rows)
    await page.clock.run_for(1000)
    return page


async def test_a_double_tap_on_call_ticks_nothing_for_the_next_turn(room, devices):
    id, (ann, bob, cat) = await started(room, "Ann", "Bob", "Cat")
    page = await ann.arrive(devices, id, PHONE)
    await ann.is_asked()
    x, y = await middle_of(ann.button("Call 100"))
    await stop_time(page)
    await page.touchscreen.tap(x - 20, y)
    while not await page.get_by_label("Check / fold").count():
        await page.clock.run_for(1)
    await page.clock.run_for(200)
    await page.touchscreen.tap(x - 20, y)
    await page.clock.resume()
    await act(room, f"{id}-1", [bob], lambda spot: spot.raise_to(300))
    await act(room, f"{id}-1", [cat], Spot.check_or_fold)
    await expect(ann.button("Call 200")).to_be_enabled()
    await room.cancel(id)


async def test_only_a_control_that_took_the_place_of_another_waits(devices):
    page = await page_of_rows(devices, a="Ann", b="Bob", c="Cat", d="Dan")
    spots = [await middle_of(button) for button in await page.locator("main button").all()]

    async def tap(*rows):
        for row in rows:
            await page.touchscreen.tap(*spots[row])
        return await page.evaluate("taps.splice(0)")

    assert await tap(0, 0, 1, 2) == ["Ann", "Ann", "Bob", "Cat"]
    await page.clock.run_for(1000)
    await page.evaluate("show({ a: 'Ann', c: 'Cat', d: 'Dan' })")
    assert await tap(1, 2, 0) == ["Ann"]
    await page.clock.run_for(400)
    assert await tap(2, 1) == ["Dan", "Cat"]

    await page.evaluate("show({ a: 'Ann', c: 'Undo', d: 'Redo' })")
    await page.clock.run_for(500)
    assert await tap(1, 2) == ["Redo"]
    await page.clock.run_for(200)
    assert await tap(1) == ["Undo"]


async def test_a_double_tap_or_a_double_enter_confirms_one_dialog(devices):
    page = await page_of_rows(devices, a="Open", **{f"row{n}": "Behind" for n in range(10)})
    await page.get_by_role("button", name="Open").tap()
    await page.clock.run_for(1000)
    yes = await middle_of(page.get_by_role("button", name="Yes"))
    await page.touchscreen.tap(*yes)
    await expect(page.get_by_role("dialog", name="Second")).to_be_visible()
    await page.touchscreen.tap(*yes)
    assert await page.evaluate("taps") == ["First"]
    await page.clock.run_for(1000)
    await page.touchscreen.tap(*yes)
    await expect(page.get_by_role("dialog")).to_have_count(0)
    await page.touchscreen.tap(*yes)
    assert await page.evaluate("taps.splice(0)") == ["First", "Second"]

    await page.clock.run_for(1000)
    await page.get_by_role("button", name="Open").tap()
    await page.keyboard.press("Enter")
    await expect(page.get_by_label("Second").last).to_be_focused()
    await page.keyboard.press("Enter")
    await page.keyboard.press("Escape")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    assert await page.evaluate("taps") == ["First"]


async def test_escape_closes_a_dialog_and_enter_then_plays_instead_of_opening_it_again(
    room, devices
):
    id, (ann, _) = await started(room, "Ann", "Bob")
    page = await ann.arrive(devices, id)
    await ann.is_asked()
    await ann.button("Options").click()
    await expect(page.get_by_role("dialog")).to_be_visible()
    await page.keyboard.press("Escape")
    await expect(page.locator("dialog")).to_have_count(0)
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("log")).to_contain_text(f"{ann.name} raises to 200")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    await room.cancel(id)


async def test_a_dialog_that_has_just_closed_is_not_drawn_again(devices):
    page = await devices.open(path="sign-in")
    script = """async () => {
      const { ask } = await import("/ui/dialog.js");
      const [changes, drawn] = [new EventTarget(), []];
      let moment = "opening";
      const answer = ask({ title: "Deal", body: () => void drawn.push(moment), changes });
      for (moment of ["open", "closed"]) {
        changes.dispatchEvent(new Event("change"));
        document.querySelector("dialog").close();
      }
      await answer;
      return drawn;
    }"""
    assert await page.evaluate(script) == ["opening", "open"]
