"""A season's leaderboard and its books, on phones."""

import uuid
from pathlib import Path

from playwright.async_api import expect

from handforhand.v1 import auth_service_pb2 as auth
from tests.e2e.seasons import evening
from tests.web.devices import PHONE

NAMES = {
    "=Zoë <b>": "first",
    "The house": "second",
    "Maximiliana Featherstonehaugh-Smythe": "third",
}


async def fits(page):
    return await page.evaluate("document.documentElement.scrollWidth <= innerWidth")


async def test_a_director_makes_a_season_and_a_player_reads_it_and_settles_up(room, devices):
    tag = uuid.uuid4().hex[:8]
    names = {f"{id}-{tag}": name for name, id in NAMES.items()}
    first, second, third = names
    week_1 = await evening(room, [first, second, third], names, name=f"Week 1 {tag}")
    week_2 = await evening(room, [second, first, third], names, name=f"Week 2 {tag}")

    desk = await devices.open(await room.token(auth.ROLE_DIRECTOR, "dee"), "director", PHONE)
    await desk.get_by_role("button", name="New series").click()
    dialog = desk.get_by_role("dialog")
    await dialog.get_by_label("Name").fill(f"Winter {tag}")
    await dialog.get_by_label("Points", exact=True).select_option("POINT_FORMULA_SQUARE_ROOT")
    await dialog.get_by_role("button", name="Create").dblclick()
    await desk.get_by_role("button", name=f"Edit: Winter {tag}").click()
    await dialog.get_by_label("Best results that count").fill("1")
    await dialog.get_by_role("button", name="Save").click()
    await expect(dialog).to_have_count(0)
    await desk.get_by_role("button", name=f"Tournaments: Winter {tag}").click()
    await dialog.get_by_label(f"Week 1 {tag}").check()
    await dialog.get_by_role("button", name="Save").click()
    await expect(dialog).to_have_count(0)

    await desk.goto(f"{devices.url}/#/director/{week_2}")
    await desk.get_by_role("button", name="Choose series").click()
    await dialog.get_by_label(f"Winter {tag}").check()
    await dialog.get_by_role("button", name="Save").click()
    await expect(desk.get_by_role("link", name=f"Winter {tag}")).to_be_visible()
    await expect(desk.get_by_role("group", name="Ledger lines")).to_contain_text("=Zoë <b>Buy-in")
    await expect(desk.get_by_role("group", name="Who pays whom")).to_contain_text(
        f"The house (player {second})"
    )
    assert await fits(desk)
    await desk.get_by_role("button", name="With other events…").click()
    await dialog.get_by_label(f"Week 1 {tag}").check()
    await dialog.get_by_role("button", name="Show who pays whom").click()
    await expect(desk.get_by_text("For 2 events together.")).to_be_visible()
    for label in "Mark as paid", "Mark as unpaid":
        await desk.get_by_role("button", name=label).click()
        await dialog.get_by_role("button", name=label).click()
        await expect(dialog).to_have_count(0)
    await expect(desk.get_by_role("group", name="Who pays whom")).to_contain_text("=Zoë <b>")

    token = await room.token(auth.ROLE_PLAYER, third, event_id=week_1)
    phone = await devices.open(token, "series", PHONE, locale="fr-FR")
    rows = phone.get_by_role("group", name="Classement").locator("tbody tr")
    await expect(rows).to_contain_text(["=Zoë <b>", "The house", "Maximiliana"])
    await expect(rows.locator("td:first-child")).to_have_text(["1", "1", "3"])
    await expect(rows.locator("td:last-child")).to_have_text(["17,32", "17,32", "10,00"])
    owed = phone.get_by_role("region", name="Faire les comptes")
    await expect(owed).to_contain_text("Vous devez")
    await expect(owed).to_contain_text("Pour 2 parties réunies")
    assert await fits(phone)
    async with phone.expect_download() as saving:
        await phone.get_by_role("button", name="Télécharger le CSV").click()
    sheet = Path(await (await saving.value).path()).read_text("utf-8-sig")  # noqa: ASYNC240
    assert sheet.splitlines()[1] == f'1;"{first}";"\'=Zoë <b>";17,32;2;1;0;17,32;12,25'
    await rows.first.get_by_role("button").click()
    await expect(phone.get_by_role("dialog")).to_contain_text("non retenu")
