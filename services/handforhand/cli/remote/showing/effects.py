"""What a director's command did, or would do."""

from typing import Any

from handforhand.cli.printing import say
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.previews import Method, Why, give
from handforhand.cli.remote.showing import listings, words
from handforhand.v1.director_service_pb2 import Effect


async def direct(desk: Desk, why: Why, method: Method, request: Any, done: str) -> None:
    show_effect(desk, await give(desk, why, method, request), why, done)


def show_effect(desk: Desk, response: Any, why: Why, done: str) -> None:
    desk.show(response, lambda: print_effect(response.effect, why, done))


def print_effect(effect: Effect, why: Why, done: str) -> None:
    print_headline(why, done)
    print_consequences(effect, why)


def print_consequences(effect: Effect, why: Why) -> None:
    if effect.tournament.stage.cancelling:
        say("The stages before it are being stopped. The last refunds follow in a moment.")
    elif effect.HasField("tournament"):
        say(words.status(effect.tournament.progress))
    currency = effect.tournament.settings.currency
    entries = [listings.entry(entry, currency) for entry in effect.entries]
    lines = [listings.ledger_line(line) for line in effect.ledger_lines]
    for table in filter(None, (entries, lines)):
        say("")
        listings.rows(table)
    if effect.lapsed_purchases:
        say("", f"These waiting purchases {'would lapse' if why.preview else 'have lapsed'}:")
        say(*(f"  {words.purchase(each)}" for each in effect.lapsed_purchases))
    if effect.alternates:
        say("", f"These alternates {'would be' if why.preview else 'are'}:")
        say(*(f"  {each.display_name}: {words.alternate(each)}" for each in effect.alternates))
    if effect.truncated:
        say("", "Only the first 1,000 entries and lines are shown.")


def print_headline(why: Why, done: str) -> None:
    say(f"Preview, which changed nothing: {done}" if why.preview else done)
