"""Each page that a player or a spectator can open, in a French browser."""

import re

from playwright.async_api import expect

from handforhand.client.bots import Spot
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1.director_service_pb2 import PauseTournamentRequest
from handforhand.v1.series_service_pb2 import AddToSeriesRequest, CreateSeriesRequest
from tests.e2e.cardroom import eventually
from tests.web.devices import PHONE
from tests.web.people import act, started
from tests.web.test_words import run

# Any word that only the English catalogue has, in the text, a label or the title.
FIND_ENGLISH = """async () => {
  const wordsOf = (text) => text.toLowerCase().match(/\\p{L}{2,}/gu) ?? [];
  const [english, french] = await Promise.all(["en", "fr"].map(async (language) => {
    const entries = Object.values((await import(`/words/${language}.js`))[language]);
    const forms = entries.flatMap((entry) => (entry.other ? Object.values(entry) : entry));
    return new Set(wordsOf(forms.join(" ").replace(/\\{\\w+\\}/g, " ")));
  }));
  const read = [document.title];
  for (const element of document.querySelectorAll("#bar *, #main *, #toasts *, dialog *")) {
    if (element.closest("[lang=en], code, noscript")) continue;
    read.push(...["aria-label", "title", "placeholder"].map((name) => element.getAttribute(name)));
    read.push(...[...element.childNodes].map((node) => node.nodeValue));
  }
  const isEnglish = (word) => english.has(word) && !french.has(word);
  return read.filter((text) => wordsOf(text ?? "").some(isEnglish));
}"""


async def is_french(page, *, showing):
    await expect(page.locator("#main")).to_contain_text(showing)
    await expect(page.locator("#main .state .spinner")).to_have_count(0)
    assert await page.evaluate(FIND_ENGLISH) == [], page.url
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


async def test_a_french_browser_is_shown_no_english(room, devices):
    terms = {"name": "Vendredi", "currency": "EUR", "buy_in": 1250, "starting_stack": 12_000}
    id, people = await started(room, "Zoé", "Léon", **terms)
    season = await room.series.CreateSeries(CreateSeriesRequest(settings={"name": "Hiver"}))
    series_id = season.series.id
    await room.series.AddToSeries(AddToSeriesRequest(series_id=series_id, tournament_ids=[id]))
    await act(room, f"{id}-1", people, Spot.check_or_fold)
    await eventually(lambda: room.hands(id))
    token = await room.token(auth.ROLE_PLAYER, people[1].id, event_id=id)
    page = await devices.open(token, f"play/{id}", PHONE, locale="fr-FR")
    await expect(page.locator("button.call")).to_be_enabled()
    await is_french(page, showing="Zoé")
    await room.director.PauseTournament(PauseTournamentRequest(tournament_id=id))

    devices.expect_failure("GetTournament")
    devices.expect_failure("SettleUp")
    for path, showing in {
        "events": "Prendre place",
        "floor": "12,50 €",
        f"tournament/{id}": "Jeu suspendu, par le directeur",
        f"table/{id}-1": "Zoé",
        f"hands/{id}": "Vendredi",
        f"hand/{id}-1-1": "Zoé",
        "player": "Mes mains",
        f"settle/{id}": "attendent la fin de la partie",
        "series": "Hiver",
        f"series/{series_id}": "Vendredi",
        "tournament/t0123456789abcdef": "Votre lien est réservé à une autre partie.",
        "ailleurs": "page",
        "sign-in": "lien",
        f"clock/{id}": "12 000",
    }.items():
        await page.goto(f"{devices.url}/#/{path}")
        await is_french(page, showing=showing)

    await page.get_by_role("button", name="English").click()
    await expect(page.locator(".wall")).to_contain_text(re.compile("Average stack.*12,000"))
    await expect(page).to_have_title("Clock · Vendredi · handforhand")
    await page.reload()
    await expect(page.locator(".wall")).to_contain_text("Players left")
    await page.get_by_role("button", name="Français").click()
    await is_french(page, showing="Joueurs restants")


async def test_figures_and_the_server_s_phrases_are_written_and_read_as_in_france(devices):
    page = await devices.open(path="sign-in", locale="fr-FR")
    for function, arguments, expected in [
        ("money", ["125050", "EUR"], "1\u202f250,50\u00a0€"),
        ("compact", [1_250_000], "1,25\u00a0M"),
        ("ordinal", [1], "1er"),
        ("ordinal", [21], "21e"),
        ("span", [90_000_000], "1 j 1 h"),
        ("parseAmount", ["1 250,5", "EUR"], "125050"),
        ("parseAmount", ["12.50", "EUR"], "1250"),
        ("parseAmount", ["12\u202f000"], "12000"),
        ("parseAmount", ["1,500"], None),
        ("parseAmount", ["1.500", "EUR"], None),
    ]:
        assert await run(page, "ui/format", function, *arguments) == expected
    said = {"code": "too_few_entries", "values": {"entries": "1", "least": "2000"}}
    reason = await run(page, "ui/parts", "reasonOf", {"reason": "too few", "reasonPhrase": said})
    assert reason.endswith("inscriptions\u00a0: il y en a 1, et il en faut 2\u202f000")
