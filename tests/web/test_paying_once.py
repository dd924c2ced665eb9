"""One intent is paid for once, whatever becomes of the replies."""

from playwright.async_api import expect

from handforhand.v1.tournament_pb2 import TOURNAMENT_STATE_PAUSED
from tests.e2e.test_standalone import open_table, sit
from tests.web.devices import PHONE
from tests.web.people import Person

COMMAND = """async ([method, request]) => {
  const { command } = await import("/api/calls.js");
  return command(method, request).then(() => "done", (error) => error.message);
}"""


async def test_a_top_up_whose_reply_was_lost_is_bought_once(room, devices):
    id = await open_table(room)
    ann = await Person.invited(room, "Ann")
    await sit(room, id, ann.id, 200)
    page = await ann.arrive(devices, id, PHONE)
    devices.expect_failure("status of 400")
    dialog = page.get_by_role("dialog")

    async def buy(chips):
        await page.get_by_label("Chips").fill(str(chips))
        await ann.confirm("Buy chips")

    async def buy_unanswered(chips):
        await ann.button("Top up").tap()
        async with devices.losing_replies(page, "TopUp"):
            await buy(chips)
            await expect(dialog.get_by_role("alert")).to_contain_text("may have been done")

    async def bought():
        return [-line.amount for line in await room.lines(id)]

    await buy_unanswered(100)
    await ann.confirm("Buy chips")
    await expect(dialog).to_be_hidden()
    await expect(page.get_by_text("It was done once.")).to_be_visible()
    assert await bought() == [200, 100]

    await buy_unanswered(100)
    await page.reload()
    await ann.button("Top up").tap()
    await buy(100)
    await expect(dialog).to_be_hidden()
    assert await bought() == [200, 100, 100]

    await buy_unanswered(50)
    await buy(40)
    await expect(dialog.get_by_role("alert")).to_contain_text("earlier request went through")
    assert await bought() == [200, 100, 100, 50]
    await ann.confirm("Buy chips")
    await expect(dialog).to_be_hidden()
    assert await bought() == [200, 100, 100, 50, 40]


async def test_a_command_that_is_sent_again_with_another_reason_is_done_once(room, devices):
    id, _ = await room.running("ann", "bob")
    page = await devices.open(await room.token("ROLE_DIRECTOR", "dee"), "director")
    await expect(page.get_by_role("link", name="New tournament")).to_be_visible()
    devices.expect_failure("status of 400")

    async def correct(player, reason):
        request = {"tournamentId": id, "playerId": player, "chips": "500", "reason": reason}
        return await page.evaluate(COMMAND, ["DirectorService/CorrectStack", request])

    async with devices.losing_replies(page, "CorrectStack"):
        assert "may have been done" in await correct("ann", "miscount")
    assert await correct("bob", "miscount") == "done"
    assert await correct("ann", "a miscount") == "done"
    assert [(await room.entry(id, each)).pending_chips for each in ("ann", "bob")] == [500, 500]
    await room.cancel(id)


async def test_a_pause_after_a_resume_is_a_new_intent(room, devices):
    id, _ = await room.running("ann", "bob")
    page = await devices.open(await room.token("ROLE_DIRECTOR", "dee"), "director")
    await expect(page.get_by_role("link", name="New tournament")).to_be_visible()

    async def direct(method):
        return await page.evaluate(COMMAND, [f"DirectorService/{method}", {"tournamentId": id}])

    async with devices.losing_replies(page, "PauseTournament"):
        assert "may have been done" in await direct("PauseTournament")
    assert [await direct(each) for each in ("ResumeTournament", "PauseTournament")] == ["done"] * 2
    assert (await room.progress(id)).state == TOURNAMENT_STATE_PAUSED
    await room.cancel(id)
