"""From the group chat to a seat."""

import time

from playwright.async_api import expect

from handforhand.cli.remote.calling.credentials import mint_operator
from handforhand.gateway.security.tokens import DAY_SECONDS
from handforhand.v1 import auth_service_pb2 as auth
from tests.e2e.cardroom import refused
from tests.e2e.test_invitations import invite, reissued
from tests.e2e.test_standalone import open_table
from tests.web.devices import PHONE


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def test_a_newcomer_joins_once_and_is_the_same_player_at_a_table_and_elsewhere(room, devices):
    id = await room.create(name="Friday", buy_in=2000, fee=200, currency="EUR")
    await room.enter_roster(id, {"someone": "Bob"})
    url = (await invite(room, id)).url
    phone = await devices.open(device=PHONE, path=url.partition("#/")[2])
    await expect(phone.get_by_role("definition").first).to_have_text("€22")
    devices.expect_failure("AcceptInvitation")
    await phone.get_by_label("Your name").fill("bob")
    await button(phone, "Join").click()
    await expect(phone.get_by_role("alert")).to_contain_text("Another player")

    async def lose(route):
        await route.fetch()
        await route.abort()

    await phone.route("**/*/AcceptInvitation", lose)
    await phone.get_by_label("Your name").fill("<b>Ann</b>")
    async with phone.expect_event("requestfailed"):
        await button(phone, "Join").dblclick()
    await phone.unroute_all(behavior="wait")
    await phone.reload()
    await expect(phone).to_have_url(f"{devices.url}/#/play/{id}")
    ann = next(each for each in await room.standings(id) if each.player_id != "someone")
    assert ann.display_name == "<b>Ann</b>"
    assert sum(line.amount for line in await room.lines(id)) == -2 * 2200

    table = await open_table(room)
    await phone.goto((await invite(room, table)).url)
    await expect(button(phone, "Join as <b>Ann</b>")).to_be_visible()
    await button(phone, "Join as <b>Ann</b>").click()
    await expect(phone).to_have_url(f"{devices.url}/#/play/{table}")
    assert [seat.player_id for seat in (await room.table(table)).seats] == [ann.player_id]
    await phone.goto(url)
    await expect(phone).to_have_url(f"{devices.url}/#/play/{id}")

    await button(phone, "Play on another device").click()
    own = await phone.get_by_label("Your own link").input_value()
    await expect(phone.get_by_role("dialog").get_by_role("img")).to_be_in_viewport(ratio=1)
    laptop = await devices.open(path=own.partition("#/")[2])
    await expect(phone.get_by_text("You are playing on another device")).to_be_visible()

    devices.expect_failure("handforhand.v1.")
    await room.start(id)
    await room.dealt(f"{id}-1")
    link = await reissued(room, id, ann.player_id)
    await expect(laptop.get_by_role("alert")).to_contain_text("new personal link for your seat")
    new_phone = await devices.open(device=PHONE, path=link.url.partition("#/")[2])
    await button(new_phone, "Take your seat as <b>Ann</b>").click()
    await expect(new_phone.locator("#toasts")).to_contain_text("its cards stay hidden")
    await room.cancel(id)


async def test_a_director_approves_a_french_guest_and_replaces_the_link(room, devices):
    id = await room.create(name="Vendredi", buy_in=125_050, currency="EUR")
    token = await room.token(auth.ROLE_DIRECTOR, "dee", event_id=id)
    desk = await devices.open(token, f"director/{id}", PHONE)
    await button(desk, "Invite people").click()
    await button(desk, "Cap and approval…").click()
    await desk.get_by_label("Each new guest waits").check()
    await button(desk, "Save").click()
    await expect(desk.get_by_text("Each new guest waits for approval.")).to_be_visible()
    url = await desk.get_by_label("Invitation link").input_value()

    phone = await devices.open(device=PHONE, path=url.partition("#/")[2], locale="fr-FR")
    await phone.get_by_label("Votre nom").fill("Zoé")
    await button(phone, "Demander à participer").click()
    await expect(phone.get_by_text("Vous avez demandé à participer")).to_be_visible()
    await expect(button(desk, "Approve Zoé")).to_be_visible()
    await button(desk, "Approve Zoé").click()
    await expect(phone).to_have_url(f"{devices.url}/#/play/{id}")

    await button(desk, "Replace…").click()
    await button(desk, "Replace").click()
    await expect(desk.get_by_label("Invitation link")).not_to_have_value(url)
    devices.expect_failure("OpenInvitation")
    await phone.goto(url)
    await expect(phone.get_by_text("Ce lien est inutilisable")).to_be_visible()
    await expect(phone.get_by_role("main").get_by_role("link", name="Mes parties")).to_be_visible()


async def test_the_organisers_browser_outlasts_the_link_that_serve_printed(room, devices, stack):
    printed = mint_operator(stack.secret, DAY_SECONDS, is_renewable=True)
    page = await devices.open(printed.token, "director")
    await expect(page.get_by_role("link", name="New tournament")).to_be_visible()
    kept = room.with_token(await page.evaluate("localStorage['handforhand.token']"))
    caller = await kept.auth.GetCaller(auth.GetCallerRequest())
    assert caller.expire_time.seconds > time.time() + 89 * DAY_SECONDS
    await room.auth.RevokeToken(auth.RevokeTokenRequest(token_id=printed.token_id))
    devices.expect_failure("handforhand.v1.")
    with refused("TOKEN_REVOKED"):
        await kept.auth.RenewToken(auth.RenewTokenRequest())
    with refused("TOKEN_NOT_RENEWABLE"):
        await room.auth.RenewToken(auth.RenewTokenRequest())
