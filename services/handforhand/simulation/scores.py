"""How a guest did over several runs."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

from handforhand.engine.tournament.settings import Settings
from handforhand.engine.units import Money, PlayerId
from handforhand.simulation.confidence import Estimate, estimate
from handforhand.simulation.timeline import Timeline


@dataclass(frozen=True, slots=True)
class Score:
    """Each figure is for one tournament."""

    place: Estimate
    in_the_money: Estimate
    first_place: Estimate
    winnings: Estimate  # prizes and bounties, in minor units
    roi: Estimate | None  # 0.2 is a profit of a fifth of the cost. None if an entry is free


def cost_of_entry(settings: Settings) -> Money:
    return settings.entry_cost


def score(guest: PlayerId, runs: Sequence[Timeline], cost: Money) -> Score:
    places = [run.finishes[guest].place for run in runs]
    paid = [place <= run.totals.paid_places for place, run in zip(places, runs, strict=True)]
    won = [run.finishes[guest].winnings for run in runs]
    winnings = estimate(won, 0, max(run.most_to_win for run in runs))
    return Score(
        place=estimate(places, 1, max(run.totals.entries for run in runs)),
        in_the_money=estimate(paid, 0, 1),
        first_place=estimate([place == 1 for place in places], 0, 1),
        winnings=winnings,
        roi=Estimate(*(amount / cost - 1 for amount in astuple(winnings))) if cost else None,
    )
