"""Taking turns at the table."""

import re

from playwright.async_api import expect

from handforhand.client.bots import Spot
from handforhand.load.page import Standing
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1.table_pb2 import HandCategory
from tests.e2e.cardroom import no_small_blind, prompt_of, seconds
from tests.web.devices import PHONE
from tests.web.people import act, entered, last_hand, started

COUNT_TONES = """() => {
  const start = OscillatorNode.prototype.start;
  window.tones = 0;
  OscillatorNode.prototype.start = function (when) { window.tones++; start.call(this, when); };
}"""


# The result is in view for only a moment, which a busy machine could miss.
KEEP_OUTCOME = """() => new MutationObserver(() => {
  const named = document.querySelector(".outcome b")?.textContent;
  if (named) window.outcome = [named, document.querySelectorAll(".felt .card:not(.dim)").length];
}).observe(document.body, { subtree: true, childList: true })"""


def story(page):
    return page.get_by_role("log")


async def test_a_full_table_names_each_position_and_shows_only_ones_own_cards(room, devices):
    id, people = await started(room, *"ABCDEFGHI")
    first = people[0]
    page = await first.arrive(devices, id)
    await first.is_asked()
    positions = ["UTG", "UTG+1", "UTG+2", "LJ", "HJ", "CO", "BTN", "SB", "BB"]
    for person, position in zip(people, positions, strict=True):
        seat = page.locator(".seat", has=page.get_by_title(person.name, exact=True))
        await expect(seat.locator("abbr")).to_have_text(position)
    await expect(page.locator(".seat:has(.dealer) abbr")).to_have_text("BTN")
    await expect(page.locator(".pot")).to_have_text("Pot 150")
    await expect(page.locator(".seat.own").get_by_role("timer")).to_have_text(re.compile(r"\d+ s"))
    await expect(page.locator(".felt").get_by_role("img")).to_have_count(2)
    await expect(first.cards).to_have_count(2)
    await expect(page.locator(".card.back")).to_have_count(16)
    await room.cancel(id)


async def test_the_raise_control_keeps_to_the_legal_range_on_a_phone(room, devices):
    id, (opener, small, _) = await started(room, "Ann", "Bob", "Cat", starting_stack=5000)
    page = await small.arrive(devices, id, PHONE)
    await act(room, f"{id}-1", [opener], lambda spot: spot.raise_to(300))
    await small.is_asked()
    amount, submit = page.get_by_label("Amount"), page.locator("button.raise")
    legal = (await prompt_of(small.client, id)).raise_to
    await expect(page.locator("#legal-range")).to_have_text(f"{legal.min:,} to {legal.max:,}")

    # After a call of 250 the pot would be 700.
    sizes = {"½ pot": "650", "¾ pot": "825", "Pot": "1,000", "All-in": "5,000"}
    for label, total in sizes.items():
        await page.locator(".shortcuts").get_by_text(label, exact=True).tap()
        await expect(amount).to_have_value(total)
    await expect(submit).to_have_text("All-in 5,000")
    for text in str(legal.min - 1), "5001", "", "lots", "-700", "700.5":
        await amount.fill(text)
        await expect(amount).to_have_attribute("aria-invalid", "true")
        await expect(submit).to_be_disabled()
    await amount.fill("700")
    await small.button("More").tap()
    await expect(submit).to_have_text("Raise to 750")
    await expect(submit).to_be_in_viewport(ratio=1)
    await submit.tap()
    await expect(page.locator(".pot")).to_have_text("Pot 1,150")
    await expect(small.turn).to_be_hidden()
    await room.cancel(id)


async def test_a_hand_is_played_by_keys_and_a_free_fold_is_asked_twice(room, devices):
    id, (ann, bob) = await last_hand(room, "Ann", "Bob")
    page, table = await ann.arrive(devices, id), f"{id}-1"

    async def press(*keys):
        await ann.is_asked()
        for key in keys:
            await page.keyboard.press(key)

    await press("3", "ArrowUp", "ArrowUp", "ArrowDown", "Enter")
    await expect(story(page)).to_contain_text(f"{ann.name} raises to 350")
    for _ in "call", "check":
        await act(room, table, [bob], Spot.check_or_call)
    await press("r", *"125", "Enter")
    await expect(story(page)).to_contain_text(f"{ann.name} bets 125")
    for _ in "call", "check":
        await act(room, table, [bob], Spot.check_or_call)
    await press("c")
    await expect(story(page)).to_contain_text("River")
    await act(room, table, [bob], Spot.check_or_call)
    await press("f")
    await expect(ann.button("Fold anyway")).to_be_visible()
    await press("f")
    await expect(story(page)).to_contain_text(f"{bob.name} wins 950")
    await room.cancel(id)


async def test_enter_raises_after_a_size_was_clicked(room, devices):
    id, (ann, _) = await started(room, "Ann", "Bob")
    page = await ann.arrive(devices, id)
    await ann.is_asked()
    await ann.button("3 BB").click()
    await page.keyboard.press("Enter")
    await expect(story(page)).to_contain_text(f"{ann.name} raises to 300")
    await room.cancel(id)


async def test_a_choice_in_advance_acts_only_while_it_means_the_same(room, devices):
    id, (button, small, big) = await started(room, "Ann", "Bob", "Cat")
    page, others = await small.arrive(devices, id), [button, big]

    async def they(bot):
        await act(room, f"{id}-1", others, bot)

    await page.get_by_label("Call 50").check()
    await they(lambda spot: spot.raise_to(200))
    await small.is_asked()
    await small.button("Call 150").click()
    await expect(story(page)).to_contain_text(f"{small.name} calls 150")
    await they(Spot.check_or_call)

    await small.button("Check").click()
    await page.get_by_label("Check / fold").check()
    await they(Spot.check_or_call)
    await they(lambda spot: spot.raise_to(100))
    await expect(story(page)).to_contain_text(f"{small.name} folds")
    await room.cancel(id)


async def test_check_or_fold_checks_when_that_is_free(room, devices):
    id, (small, big) = await started(room, "Ann", "Bob")
    page = await big.arrive(devices, id)
    await page.get_by_label("Check / fold").check()
    await act(room, f"{id}-1", [small], Spot.check_or_call)
    await expect(story(page)).to_contain_text(f"{big.name} checks")
    await big.is_asked()
    await room.cancel(id)


async def test_a_turn_is_cued_by_the_title_an_alert_and_a_chime(room, devices):
    id, (small, big) = await started(room, "Ann", "Bob", name="Friday")
    page = await big.arrive(devices, id)
    await page.evaluate(COUNT_TONES)
    await page.get_by_role("heading", name="Friday").click()
    await expect(page).to_have_title("Friday · handforhand")
    await act(room, f"{id}-1", [small], Spot.check_or_call)
    await expect(page).to_have_title("● Your turn · Friday · handforhand")
    await expect(page.get_by_role("alert")).to_have_text("Your turn")
    assert await page.evaluate("tones") == 2

    await big.button("Options").click()
    await page.get_by_label("Sound and vibration").uncheck()
    await page.get_by_label("in big blinds").check()
    await big.confirm("Close")
    await expect(page.locator(".pot")).to_have_text("Pot 2 BB")
    await big.button("Check").click()
    await expect(story(page)).to_contain_text("Flop")
    await big.is_asked()
    assert await page.evaluate("tones") == 2
    await room.cancel(id)


LOOKS_AT_THE_RANK = """async (hands) => {
  const root = document.querySelector("script[type=module]").src;
  const standing = new (await import(new URL("../play/standing.js", root))).Standing();
  return hands.map(([stack, playersLeft]) => standing.mayHaveMoved(stack, { playersLeft }));
}"""


async def test_the_showdown_names_the_winning_hand_and_the_rank_follows(room, devices):
    id, people = await last_hand(room, "Ann", "Bob")
    page = await people[0].arrive(devices, id)
    hands = [(stack, 5000) for stack in (1000, 990, 980, 980, 900, 900)] + [(900, 1000)]
    looks, generator = [True, False, False, True, True, False, True], Standing()
    assert await page.evaluate(LOOKS_AT_THE_RANK, hands) == looks
    assert [generator.may_have_moved(*hand) for hand in hands] == looks
    await page.evaluate(KEEP_OUTCOME)
    for taken in range(1, 9):
        await act(room, f"{id}-1", people, Spot.check_or_call)
        await expect(story(page).get_by_text(re.compile("checks|calls"))).to_have_count(taken)
    await expect(page.get_by_role("link", name="Replay this hand")).to_be_visible()
    events = (await room.hands(id))[0].events
    award = next(event.pot_awarded for event in events if event.HasField("pot_awarded"))
    words = HandCategory.Name(award.category).removeprefix("HAND_CATEGORY_").replace("_", " ")
    named, lit = await page.evaluate("outcome")
    assert named.upper().startswith((words, "ROYAL FLUSH"))
    assert lit == len({card for share in award.shares for card in share.best_five})
    await expect(story(page)).to_contain_text(named.lower())
    is_behind = (await room.entry(id, people[0].id)).stack < 1000
    await expect(page.locator(".details")).to_contain_text("2nd of 2" if is_behind else "1st of 2")
    await room.cancel(id)


async def test_one_who_runs_out_of_time_is_told_that_they_sit_out(room, devices):
    timing = {"action_time": seconds(0.5), "time_bank": seconds(0), "hand_pause": seconds(1)}
    id, (ann, _) = await entered(room, "Ann", "Bob", steps=[no_small_blind(2)], timing=timing)
    page = await ann.arrive(devices, id)
    await room.start(id)
    await expect(story(page)).to_contain_text("Ann runs out of time")
    await expect(ann.button("m back")).to_be_visible()
    await room.cancel(id)


async def test_a_player_sits_out_and_comes_back(room, devices):
    id, (small, big) = await started(room, "Ann", "Bob")
    page = await big.arrive(devices, id)
    await big.button("Sit out").click()
    await expect(story(page)).to_contain_text(f"{big.name} sits out")
    await page.reload()
    await big.button("m back").click()
    await expect(story(page)).to_contain_text(f"{big.name} is back")
    await act(room, f"{id}-1", [small], Spot.check_or_call)
    await big.is_asked()
    await room.cancel(id)


async def test_a_pause_takes_the_turn_away_and_a_void_gives_the_chips_back(room, devices):
    id, (ann, _) = await started(room, "Ann", "Bob")
    page = await ann.arrive(devices, id)
    await ann.is_asked()
    await room.director.PauseTournament(desk.PauseTournamentRequest(tournament_id=id, reason="Tea"))
    await expect(page.locator(".halt")).to_have_text("PausedTea")
    await expect(ann.turn).to_be_hidden()
    await room.director.ResumeTournament(desk.ResumeTournamentRequest(tournament_id=id))
    await ann.button("Call 50").click()
    await expect(page.locator(".pot")).to_have_text("Pot 200")
    hand = (await room.table(f"{id}-1")).hand
    await room.director.VoidHand(desk.VoidHandRequest(hand_id=hand.id))
    await expect(story(page)).to_contain_text("The hand is void")
    await expect(page.locator(".pot")).to_have_text("Pot 150")
    await room.cancel(id)


async def test_no_bet_covers_the_notice_of_a_pause_on_a_phone(room, devices):
    id, people = await started(room, *"ABCDEFGHI")
    for _ in range(7):
        await act(room, f"{id}-1", people, Spot.check_or_call)
    reason = "Fire alarm, please wait outside"
    await room.director.PauseTournament(
        desk.PauseTournamentRequest(tournament_id=id, reason=reason)
    )
    page = await people[0].arrive(devices, id, PHONE)
    await expect(page.locator(".bet")).to_have_count(9)
    on_top = await page.locator(".halt").evaluate("""(notice) =>
      [...document.querySelectorAll(".bet")]
        .map((bet) => bet.getBoundingClientRect())
        .map(({ x, y, width, height }) => document.elementsFromPoint(x + width / 2, y + height / 2))
        .filter((layers) => layers.includes(notice))
        .map(([top]) => notice.contains(top))""")
    assert on_top and all(on_top)
    await room.cancel(id)
