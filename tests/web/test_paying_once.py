"""One intent is paid for once, whatever becomes of the replies."""

from playwright.async_api import expect

from handforhand.v1.play_service_pb2 import SitOutRequest
from handforhand.v1.tournament_pb2 import TOURNAMENT_STATE_PAUSED
from handforhand.v1.tournament_service_pb2 import BuyRebuyRequest
from tests.e2e.cardroom import no_small_blind
from tests.e2e.test_standalone import open_table, sit
from tests.web.devices import DESKTOP, PHONE, fixture
from tests.web.people import Person, duel, started

COMMAND = """async ([method, request]) => {
  const { command } = await import("/api/calls.js");
  return command(method, request).then(() => "done", (error) => error.message);
}"""


# While `isSlow`, the player's stream stays open and brings nothing but empty messages. Their
# other calls are answered.
SLOW_STREAM = """
window.WebSocket = class extends WebSocket {
  set onmessage(take) {
    const held = [];
    const flow = () => {
      if (window.isSlow) take({ data: "{}" });
      else for (const event of held.splice(0)) take(event);
    };
    setInterval(flow, 100);
    super.onmessage = (event) => {
      if ("id" in JSON.parse(event.data)) take(event);
      else flow(held.push(event));
    };
  }
};"""

# The animations go by this clock, and so never end.
STOP_THE_PICTURE = "() => { const at = performance.now(); performance.now = () => at; }"


@fixture
async def heads_up(room, devices):
    """Both on phones, in a tournament where a full stack may rebuy too."""
    terms = {"steps": [no_small_blind(100)], "buy_in": 500, "rebuy": {"level": 1}}
    id, people = await started(room, "Ann", "Bob", **terms)
    for person in people:
        page = await person.arrive(devices, id, PHONE)
        await page.add_init_script(SLOW_STREAM)
        await page.reload()
        await expect(person.cards).to_have_count(2)
    yield id, people
    await room.cancel(id)


async def rebuys(room, id, person):
    return (await room.entry(id, person.id)).rebuys


async def test_a_rebuy_is_not_offered_again_while_the_stream_lags(room, heads_up):
    id, people = heads_up
    for person in people:
        await person.button("Details and play so far").tap()
    loser = await duel(room, id, people)
    rebuy = loser.button("Rebuy for $5")
    await expect(rebuy).to_be_enabled()
    await expect(rebuy).to_be_in_viewport(ratio=1)
    await expect(loser.page.locator(".details")).to_be_visible()
    await loser.page.evaluate("window.isSlow = true")
    await rebuy.tap()
    await expect(rebuy).to_have_count(0)
    await loser.page.evaluate("window.isSlow = false")
    await expect(loser.page.locator(".placard")).to_have_count(0)
    assert await rebuys(room, id, loser) == 1


async def test_an_offer_that_the_desk_has_taken_up_buys_nothing_more(room, heads_up):
    id, people = heads_up
    loser = await duel(room, id, people)
    await expect(loser.button("Rebuy for $5")).to_be_enabled()
    await loser.page.evaluate("window.isSlow = true")
    await room.tournaments.BuyRebuy(BuyRebuyRequest(tournament_id=id, player_id=loser.id))
    await loser.button("Rebuy for $5").tap()
    await expect(loser.page.get_by_text("Nothing more is bought.")).to_be_visible()
    assert await rebuys(room, id, loser) == 1


async def test_an_offer_goes_at_once_however_far_behind_the_picture_is(room, heads_up):
    id, people = heads_up
    for person in people:
        await person.page.set_viewport_size(DESKTOP["viewport"])  # with room beside a turn
        await person.button("Rebuy").tap()
        await expect(person.page.get_by_role("dialog")).to_contain_text("1,000 chips for $5.")
        await person.page.evaluate(STOP_THE_PICTURE)
    loser = await duel(room, id, people)
    (winner,) = [person for person in people if person is not loser]
    await expect(winner.page.get_by_role("dialog")).to_contain_text("no longer on offer")
    await room.tournaments.BuyRebuy(BuyRebuyRequest(tournament_id=id, player_id=loser.id))
    await expect(loser.page.get_by_role("dialog")).to_contain_text("Nothing more is bought.")
    for person in people:
        await expect(person.page.get_by_role("dialog").get_by_role("button")).to_have_text("Close")


async def test_a_rebuy_whose_reply_was_lost_is_bought_once_and_so_is_the_next(
    room, devices, heads_up
):
    id, people = heads_up
    loser = await duel(room, id, people)
    await expect(loser.button("Rebuy for $5")).to_be_enabled()
    async with devices.losing_replies(loser.page, "BuyRebuy"):
        await loser.button("Rebuy for $5").tap()
        await expect(loser.page.get_by_text("may have been done")).to_be_visible()
    await expect(loser.page.locator(".placard")).to_have_count(0)
    assert await rebuys(room, id, loser) == 1
    await loser.client.play.SitOut(SitOutRequest(event_id=id))
    await loser.button("Rebuy").tap()
    await loser.confirm("Buy")
    await expect(loser.page.get_by_role("dialog")).to_have_count(0)
    assert await rebuys(room, id, loser) == 2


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
