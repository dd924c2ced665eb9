"""The table page checks each deal by itself."""

import json

from playwright.async_api import expect

from handforhand.v1.director_service_pb2 import CANCELLATION_SETTLE
from handforhand.views import receipts
from tests.client.deal_vectors import CHECKS
from tests.web.devices import PHONE
from tests.web.people import entered, playing

VERDICTS = """async (cases) => {
  const root = document.querySelector("script[type=module]").src;
  const { check } = await import(new URL("../fairness/check.js", root));
  return Promise.all(cases.map(({ record }) => check(record)));
}"""

# Of the next proof on the socket.
SWAP_A_LEAF = """() => {
  const parse = JSON.parse;
  JSON.parse = (text) => {
    const said = parse(text);
    const leaves = said?.response?.leaves;
    if (leaves) [leaves[0], JSON.parse] = [leaves[1], parse];
    return said;
  };
}"""


async def test_a_quiet_mark_through_a_reload_then_a_loud_failure_and_a_receipt(room, devices):
    id, (ann, bob) = await entered(room, "Ann", "Bob", buy_in=1000)
    page = await ann.arrive(devices, id, PHONE)
    mark, alarm = page.locator(".deal-mark"), page.locator(".deal-alarm")

    cases = json.loads(CHECKS.read_text())
    assert await page.evaluate(VERDICTS, cases) == [case["verdict"] for case in cases]

    async def fold(verdict):
        await ann.is_asked()
        await ann.turn.get_by_role("button", name="Fold").click()
        await expect(mark).to_have_accessible_name(verdict)

    async def saved(label, within):
        async with page.expect_download() as download:
            await within.get_by_role("button", name=label).click()
        return json.loads((await (await download.value).path()).read_text())

    async with playing(id, [bob.client], lambda spot: spot.all_in()):
        await room.start(id)
        await fold("Hand 1: deal not checked")
        await fold("Hand 2: dealt as sealed, without your seed")
        await ann.is_asked()
        await page.reload()
        await fold("Hand 3: deal checked")
        await fold("Hand 4: deal checked")
        await expect(alarm).to_have_count(0)
        await mark.click()
        await expect(page.get_by_role("dialog")).to_contain_text("nobody could pick the cards")
        await ann.confirm("Close")

        await page.evaluate(SWAP_A_LEAF)
        await fold("Hand 5: the deal failed its check")
        await fold("Hand 6: deal checked")
        await expect(alarm).to_contain_text("Hand 5: the deal failed its check")
        assert (await saved("Save the proof", alarm))["handId"] == f"{id}-1-5"
        await alarm.get_by_role("button", name="Dismiss").click()
        await expect(alarm).to_have_count(0)

        await ann.is_asked()
        await page.add_init_script("delete Crypto.prototype.subtle")  # as over plain HTTP
        await page.reload()
        await fold("This browser cannot check the deal")
        await room.dealt(f"{id}-1", after=7)
        await room.cancel(id, CANCELLATION_SETTLE)

    statement = receipts.read(await saved("Signed receipt", page)).statement
    assert [(each.player_id, each.place) for each in statement.results] == [(ann.id, 2)]
    assert list(receipts.faults(statement)) == []
