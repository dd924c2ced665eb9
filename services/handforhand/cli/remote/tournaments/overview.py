"""One tournament on one screen: how it stands, and its terms."""

from collections.abc import Iterator
from typing import Final

from handforhand.cli import times
from handforhand.cli.printing import counted, money, say
from handforhand.cli.remote.records.metadata import worded
from handforhand.cli.remote.showing import listings, words
from handforhand.cli.remote.showing.words import when, word
from handforhand.cli.remote.tournaments import setting_flags, stages
from handforhand.v1 import game_pb2
from handforhand.v1.settings_pb2 import AddOn, BountyKind, Payouts, Rebuy, TournamentSettings
from handforhand.v1.tournament_pb2 import Tournament
from handforhand.v1.tournament_service_pb2 import ListStagesResponse

Facts = Iterator[tuple[str, str]]

_PRIZES_SHOWN: Final = 5


def print_overview(tournament: Tournament, whole: ListStagesResponse | None = None) -> None:
    settings, waits = tournament.settings, words.stage_state(tournament.stage)
    status = f"{waits.capitalize()}." if waits else words.status(tournament.progress)
    say(f"{settings.name} ({tournament.id or 'a preview: not opened'})", status, "")
    if whole and whole.stages:
        stages.print_stages(tournament, whole)
        say("")
    say(*(f"  {label:<15}{fact}" for label, fact in _facts(tournament) if fact))
    if tournament.announcements:
        say("", *words.announcements(tournament))
    if tournament.HasField("deal"):
        say("")
        listings.print_deal(tournament.deal, settings.currency)


def print_differences(before: Tournament, after: Tournament) -> None:
    was, now = (dict([("Name", each.settings.name), *_facts(each)]) for each in (before, after))
    for label in now | was:
        absent = "not full" if label == "Registration" else "none"
        old, new = (facts.get(label) or absent for facts in (was, now))
        if old != new:
            say(f"  {label:<15}{new} (was {old})")


def entry_cost(settings: TournamentSettings) -> str:
    return money(settings.buy_in + settings.bounty.amount + settings.fee, settings.currency)


def _facts(tournament: Tournament) -> Facts:
    yield from _standing(tournament)
    yield from _prices(tournament.settings)
    yield from _play(tournament.settings)
    yield "External id", tournament.external_id
    yield "Metadata", ", ".join(worded(tournament.metadata))


def _standing(tournament: Tournament) -> Facts:
    progress, settings = tournament.progress, tournament.settings
    most = min(settings.max_entries, settings.max_players or settings.max_entries)
    if progress.start_missed:
        yield "Starts", f"on command: it was due at {when(settings.start_time)}"
    elif words.stage_state(tournament.stage):
        timed = f", and not before {when(settings.start_time)}" * settings.HasField("start_time")
        yield "Starts", f"when the stages before it have ended{timed}"
    elif not progress.HasField("clock") and not tournament.HasField("end_time"):
        full = f"with {most:,} entries" * settings.start_when_full
        yield "Starts", " or ".join(filter(None, (when(settings.start_time), full))) or "on command"
    yield "Started", when(tournament.start_time)
    yield "Ended", when(tournament.end_time)
    if progress.HasField("clock") and not tournament.HasField("end_time"):
        yield "Next", words.step(progress.clock.next)
        yield "Average stack", words.figure(progress.average_stack)
        yield (
            "Leaders",
            ", ".join(f"{each.display_name} {each.stack:,}" for each in progress.leaders),
        )
    yield "Hands", words.figure(progress.hands)
    windows = {
        "registration": progress.registration_open,
        "rebuys": progress.rebuys_open,
        "the add-on": progress.add_on_open,
    }
    yield "Open", ", ".join(window for window, is_open in windows.items() if is_open)
    yield "Registration", _fullness(tournament) * progress.full
    if progress.prize_pool and (progress.prizes_final or not tournament.HasField("stage")):
        pool, places = money(progress.prize_pool, settings.currency), progress.paid_places
        so_far = "" if progress.prizes_final else ", so far"
        yield "Prize pool", f"{pool} for {counted(places, 'place')}{so_far}"
    yield "Bounty pool", words.cash(progress.bounty_pool, settings.currency)


def _fullness(tournament: Tournament) -> str:
    settings = tournament.settings
    if settings.max_players and tournament.progress.entries < settings.max_entries:
        return f"full, at {settings.max_players:,} players"
    return f"full, at {settings.max_entries:,} entries"


def _prices(settings: TournamentSettings) -> Facts:
    currency = settings.currency
    yield "Entry", f"{entry_cost(settings)} for {settings.starting_stack:,} chips"
    yield "  its fee", words.cash(settings.fee, currency)
    if settings.HasField("bounty"):
        kind = word(BountyKind, settings.bounty.kind)
        yield "  its bounty", f"{money(settings.bounty.amount, currency)}, {kind}"
    yield "Prizes", _own_prizes(settings.payouts, currency)
    yield from setting_flags.lines(settings)
    if settings.HasField("rebuy"):
        limits = f"through level {settings.rebuy.level}, at most {settings.rebuy.max_count:,}"
        yield "Rebuys", f"{_offer(settings.rebuy, currency)}, {limits}"
    if settings.HasField("add_on"):
        break_ = f"at the break after level {settings.add_on.level}"
        yield "Add-on", f"{_offer(settings.add_on, currency)}, {break_}"
    if settings.HasField("satellite"):
        value = money(settings.satellite.seat_value, currency)
        yield "Seats", f"in {settings.satellite.target_tournament_id}, worth {value}"
    yield "Seats won", "may be refunded" * settings.seats_refundable
    if approval := settings.timing.approval_time.ToMilliseconds():
        yield "Purchases", f"wait up to {times.countdown(approval)} for approval"


def _own_prizes(payouts: Payouts, currency: str) -> str:
    """Empty if they are generated."""
    prizes = [money(amount, currency) for amount in payouts.amounts]
    prizes += [f"{share / 100:g}%" for share in payouts.share_basis_points]
    more = len(prizes) - _PRIZES_SHOWN
    listed = "; ".join(prizes[:_PRIZES_SHOWN]) + f"; and {more:,} more" * (more > 0)
    return listed + " (scaled to the pool)" * bool(payouts.amounts)


def _offer(of: Rebuy | AddOn, currency: str) -> str:
    return f"{money(of.price + of.fee, currency)} for {of.chips:,} chips"


def _play(settings: TournamentSettings) -> Facts:
    rules, timing = settings.rules, settings.timing
    yield "First level", words.step(settings.steps[0])
    yield "Table size", str(settings.table_size)
    chosen = (
        f"least raise: {word(game_pb2.MinRaise, rules.min_raise)}",
        f"ante: {word(game_pb2.AnteKind, rules.ante_kind)}",
        f"button: {word(game_pb2.ButtonRule, rules.button)}",
    )
    yield "Rules", "; ".join(chosen)
    action, bank = (t.ToMilliseconds() / 1000 for t in (timing.action_time, timing.time_bank))
    yield "Time to act", f"{action:g} s, and a bank of {bank:g} s"
