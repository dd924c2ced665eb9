"""Watching a table, and replaying its hands."""

import tomllib

from playwright.async_api import expect
from redis import Redis

from handforhand.client.bots import Spot
from handforhand.launcher.stack import LocalStack
from handforhand.runtime.redis import keys
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1.table_service_pb2 import CloseTableRequest, SitDownRequest
from tests.e2e.cardroom import Cardroom, eventually, operator_token
from tests.e2e.test_standalone import sit
from tests.e2e.test_standalone_rules import fold, table_with
from tests.gateway.http.curl import Curl
from tests.web.devices import PHONE
from tests.web.people import act, labels, last_hand


async def test_a_watcher_sees_play_and_no_card_until_it_is_shown(room, devices):
    id, people = await last_hand(room, "Ann", "Bob")
    page = await devices.open(await room.token(auth.ROLE_OBSERVER), f"table/{id}-1")
    await expect(page.locator(".card.back")).to_have_count(4)
    await act(room, f"{id}-1", people, Spot.all_in)
    await expect(page.locator(".all-in")).to_have_count(1)
    await expect(page.locator(".felt").get_by_role("img")).to_have_count(0)
    await act(room, f"{id}-1", people, Spot.all_in)
    await expect(page.get_by_role("log").get_by_role("img")).to_have_count(9)
    await expect(page.get_by_role("log")).to_contain_text(" wins ")


async def folded_hand(room):
    """The first raises, and the other two fold."""
    id, people = await last_hand(room, "Ann", "Bob", "Cat")
    for bot in lambda spot: spot.raise_to(300), Spot.check_or_fold, Spot.check_or_fold:
        await act(room, f"{id}-1", people, bot)
    (hand,) = await eventually(lambda: room.hands(id))
    return id, people, hand.hand_id


async def test_the_replayer_steps_through_a_hand_by_buttons_and_keys(room, devices):
    id, (ann, bob, cat), _ = await folded_hand(room)
    page = await devices.open(bob.token, f"hands/{id}")
    await page.get_by_role("link", name="Hand 1").click()
    caption, pot = page.locator(".caption"), page.locator(".pot")
    await expect(pot).to_have_text("Pot 150")
    await page.get_by_role("button", name="Step on").click()
    await expect(caption).to_have_text(f"{ann.name} raises to 300")
    await expect(pot).to_have_text("Pot 450")
    await page.keyboard.press("End")
    await expect(caption).to_have_text(f"{ann.name} wins 250")
    for _ in range(2):
        await page.keyboard.press("ArrowLeft")
    await expect(caption).to_have_text(f"{cat.name} folds")
    await page.get_by_role("button", name="Play", exact=True).click()
    await expect(page.locator(".seat.winner .holding b")).to_have_text("1,150")
    await page.get_by_role("button", name="To the start").click()
    await expect(pot).to_have_text("Pot 150")
    await room.cancel(id)


async def test_the_replayer_and_its_file_have_only_the_cards_that_the_viewer_may_see(room, devices):
    id, (_, bob, _), hand_id = await folded_hand(room)

    async def seen_by(token):
        page = await devices.open(token, f"hand/{hand_id}")
        await expect(page.locator(".pot")).to_be_visible()
        async with page.expect_download() as saving:
            await page.get_by_role("button", name="Save as PHH").click()
        actions = tomllib.loads((await (await saving.value).path()).read_text())["actions"]
        known = [action for action in actions if action.startswith("d dh") and "?" not in action]
        cards = await labels(page.locator(".felt").get_by_role("img"))
        assert len(cards) == 2 * len(known)
        await page.context.close()
        return set(cards)

    own = await seen_by(bob.token)
    assert len(own) == 2
    assert await seen_by(await room.token(auth.ROLE_DIRECTOR)) == set()
    await room.cancel(id)
    every = await seen_by(await room.token(auth.ROLE_AUDIT))
    assert len(every) == 6 and own < every


async def test_a_newcomer_s_live_blind_is_a_bet_and_their_dead_one_is_not(room, devices):
    id = (await table_with(room, blinds={"big_blind": 10, "ante": 3})).id
    players = {name: await sit(room, id, name, seat=n) for n, name in enumerate(("ann", "bob"), 1)}
    table = await room.dealt(id)
    for seat, name in enumerate(("cat", "dee"), 3):
        players[name] = await room.player(name)
        request = SitDownRequest(table_id=id, seat=seat, chips=300, post_blind=True)
        await players[name].tables.SitDown(request)
    page = await devices.open(await room.token(auth.ROLE_OBSERVER), f"table/{id}", PHONE)
    dee = page.get_by_role("group", name="Seat 4")
    await expect(dee).to_contain_text("Waiting")
    while sum(seat.dealt_in for seat in table.seats) < len(players):
        await fold(room, id, players)
        table = await room.dealt(id, after=table.hand.number)
    live, dead = "dee posts a live big blind, 10, to come in", "dee posts 3 dead, straight into"

    async def has_posted():
        await expect(dee.locator(".holding b, .visually-hidden")).to_have_text(["287", "bet 10"])
        await expect(page.locator(".pot")).to_have_text("Pot 31")

    await has_posted()
    for words in live, dead, "cat posts the big blind, 10":
        await expect(page.locator(".story")).to_contain_text(words)

    await room.tables.CloseTable(CloseTableRequest(table_id=id))
    for _ in range(3):
        await fold(room, id, players)
    await page.get_by_role("link", name="Replay the hands").tap()
    await expect(page.get_by_role("link", name="Cash")).to_be_visible()
    await page.get_by_role("link", name=f"Hand {table.hand.number}").tap()
    await expect(page.get_by_role("heading", level=1)).to_contain_text("Cash")
    for words in live, dead:
        await page.get_by_role("button", name="Step on").tap()
        await expect(page.locator(".caption")).to_contain_text(words)
    await has_posted()


async def test_with_public_watching_a_visitor_needs_no_token(devices, tmp_path):
    with LocalStack(tmp_path, settings={"PUBLIC_WATCHING": True}) as public:
        async with Cardroom(public.address, operator_token(public.secret)) as room:
            id, _, hand_id = await folded_hand(room)
        devices.url = public.http_url
        page = await devices.open(path=f"table/{id}-1")
        await expect(page.locator(".halt")).to_contain_text("On a break")
        await page.goto(f"{devices.url}/#/hand/{hand_id}")
        await expect(page.locator(".card.back")).to_have_count(6)
        await page.goto(f"{devices.url}/#/play/{id}")
        await expect(page.get_by_role("heading", name="This page is for players")).to_be_visible()
        await waits_out_a_busy_server(public, page, f"{devices.url}/#/table/{id}-1")
        await page.context.close()


async def waits_out_a_busy_server(stack, page, table):
    """The stack must be the test's own."""

    async def doors_say(reason):
        async def it_does():
            return Curl(stack.http_url).post("TableService/ListTables", {}).reason == reason

        behind_at = 2**50 if reason == "SERVER_BUSY" else 0
        with Redis.from_url(stack.redis_url) as redis:
            redis.zadd(keys.heartbeats("lateness"), {"behind": behind_at})
        await eventually(it_does)

    async def is_in():
        await page.clock.fast_forward(5000)
        return not await page.locator("#connection").inner_text()

    await doors_say("SERVER_BUSY")
    await page.clock.install()
    await page.goto(table)
    await expect(page.locator("#connection")).to_contain_text("The server is busy")
    await doors_say("OK")
    await eventually(is_in)
    await expect(page.locator(".halt")).to_contain_text("On a break")
