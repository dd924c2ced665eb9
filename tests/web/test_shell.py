"""What every page shares: signing in, errors, themes, and keeping text and tokens in place."""

import pytest
from playwright.async_api import expect

from handforhand.client.bots import Spot
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1.director_service_pb2 import AnnounceRequest
from tests.e2e.cardroom import eventually
from tests.web.devices import PHONE
from tests.web.people import Person, act, last_hand

MARKUP = '<img id="made" src=x onerror="alert(1)">'
WIDE = "W" * 99  # a letter short of the longest name
FITS = "document.documentElement.scrollWidth <= document.documentElement.clientWidth"
FILES = """performance.getEntriesByType("resource").map(({ name }) => new URL(name).pathname)
  .filter((path) => /[.](js|css)$/.test(path))"""


async def test_signing_in_and_out_and_a_link_that_was_cut_short(room, devices):
    devices.expect_failure("status of 401")
    ann = await Person.invited(room, "Ann")
    page = ann.page = await devices.open(ann.token[:30])
    await expect(page.get_by_role("alert")).to_contain_text("That is not a whole link")
    await page.get_by_label("Link or token").fill(f" {ann.token} ")
    await ann.button("Sign in").click()
    await expect(page.get_by_role("heading", name="Welcome, Ann")).to_be_visible()
    await ann.button("Sign out").click()
    await ann.confirm("Sign out")
    await page.reload()
    await expect(page.get_by_role("heading", name="Take your seat")).to_be_visible()
    assert ann.token not in await page.evaluate("JSON.stringify([localStorage, sessionStorage])")


async def test_an_address_that_leads_nowhere_says_so(room, devices):
    devices.expect_failure("status of 404")
    page = await devices.open((await Person.invited(room, "Ann")).token, "nowhere")
    await expect(page.get_by_role("heading", name="There is no such page")).to_be_visible()
    id = "t0000000000000000"
    for path in f"play/{id}", f"table/{id}-1", f"clock/{id}", f"hands/{id}", f"hand/{id}-1-1":
        await page.goto(f"{devices.url}/#/{path}")
        await page.reload()
        await expect(page.get_by_role("alert").get_by_role("heading")).to_have_text("Not found")


async def test_a_page_loads_in_a_handful_of_requests(room, devices):
    page = await devices.open(await room.token(auth.ROLE_DIRECTOR), "director/new")
    await expect(page.locator(".page-director form")).to_be_visible()
    assert sorted(await page.evaluate(FILES)) == [
        *("/director/page.css", "/director/page.js", "/shell/main.js", "/shell/shell.css")
    ]


async def test_a_part_that_is_lost_or_of_another_version_is_never_half_used(room, devices):
    devices.expect_failure("/floor/page.js")
    page = await devices.open(await room.token(auth.ROLE_OBSERVER), "nowhere")
    await expect(page.get_by_role("heading", name="There is no such page")).to_be_visible()

    async def upgraded(route):
        text = await (await route.fetch()).text()
        body = text.replace('version !== "', 'version !== "new')
        await route.fulfill(body=body, content_type="text/javascript")

    async def go_to_the_floor(answer, age):
        await page.goto(f"{devices.url}/#/nowhere")
        await page.reload()
        await page.route("**/floor/page.js", answer, times=1)
        await page.evaluate(f"performance.now = () => {age}; location.hash = '/floor'")

    for answer, complaint in (lambda route: route.abort(), "module"), (upgraded, "out of date"):
        await go_to_the_floor(answer, age=0)
        await page.get_by_role("button", name="Try again").click()
        await expect(page.locator(".page-floor")).to_be_visible()
        assert complaint in devices.complaints.pop()

    await go_to_the_floor(upgraded, age=60_000)  # an older tab reloads by itself
    await expect(page.locator(".page-floor")).to_be_visible()


async def test_a_page_that_was_asked_for_while_offline_opens_once_the_server_answers(room, devices):
    devices.expect_failure("ERR_INTERNET_DISCONNECTED")
    page = await devices.open((await Person.invited(room, "Ann")).token, "nowhere")
    await expect(page.get_by_role("heading", name="There is no such page")).to_be_visible()
    await page.context.set_offline(True)
    await page.get_by_role("link", name="My events").click()
    await expect(page.get_by_text("Waiting for the server to answer")).to_be_visible()
    await page.context.set_offline(False)
    await expect(page.get_by_role("heading", name="Welcome, Ann")).to_be_visible()


async def test_the_theme_follows_the_device_until_one_is_chosen(devices):
    page = await devices.open(path="sign-in", color_scheme="light")
    await expect(page.get_by_role("button", name="Use the dark theme")).to_be_visible()
    await page.emulate_media(color_scheme="dark")
    await expect(page.locator("body")).to_have_css("background-color", "rgb(13, 18, 20)")
    await page.get_by_role("button", name="Use the light theme").click()
    await page.reload()
    await expect(page.locator("body")).to_have_css("background-color", "rgb(243, 242, 237)")


@pytest.mark.parametrize("text", [MARKUP, WIDE], ids=["markup", "wide"])
async def test_names_and_announcements_stay_text_and_fit_a_phone(room, devices, text):
    id, people = await last_hand(room, f"{text}W", f"{text}M", name=f"{text}W")
    page = await people[0].arrive(devices, id, PHONE)
    assert await page.evaluate("document.documentElement.scrollHeight") == 720

    async def check(selector):
        await expect(page.locator(selector).first).to_contain_text(text)
        await expect(page.locator("#made")).to_have_count(0)
        assert await page.evaluate(FITS), page.url

    await room.director.Announce(AnnounceRequest(tournament_id=id, text=text))
    await check(".toast")
    await act(room, f"{id}-1", people, Spot.check_or_fold)
    await check(".story .win")
    (hand,) = await eventually(lambda: room.hands(id))
    pages = {
        f"table/{id}-1": ".page-watch .who",
        f"hand/{hand.hand_id}": ".page-replayer .who",
        f"hands/{id}": ".page-hands .winner",
        "events": ".event",
        f"clock/{id}": ".wall h1",
    }
    for path, selector in pages.items():
        await page.goto(f"{devices.url}/#/{path}")
        await check(selector)
    page = await devices.open(await room.token(auth.ROLE_DIRECTOR), f"director/{id}", PHONE)
    await check(".page-director .player")
    await page.get_by_role("link", name="Clone").click()
    await check(".page-director:has(form)")
    await room.cancel(id)


async def test_a_token_is_in_no_address_history_or_log(room, devices, stack):
    token = await room.token(auth.ROLE_OBSERVER)
    id = await room.create()
    page = await devices.open(token, f"clock/{id}")
    await expect(page.locator(".wall")).to_be_visible()
    signature = token.rpartition(".")[2]
    assert await page.evaluate("navigation.entries().map(({url}) => url)") == [
        f"{devices.url}/#/clock/{id}"
    ]
    logs = "".join(log.read_text() for log in stack.log_dir.glob("*.log"))
    assert id in logs and signature not in logs
    await room.cancel(id)
