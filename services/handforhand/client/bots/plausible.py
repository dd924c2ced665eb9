"""A bot that plays like a fair amateur."""

from dataclasses import dataclass
from random import Random

from handforhand.client.bots.amateur import Amateur, Reading
from handforhand.client.bots.spot import Bot, Spot
from handforhand.v1.table_pb2 import Action


def plausible(random: Random | None = None) -> Bot:
    """Each has a temperament of its own. With a seeded `random`, it always plays the same."""
    random = random or Random()
    looseness, nerve = random.uniform(0.8, 1.3), random.uniform(0.08, 0.28)
    return Plausible(Amateur(random, looseness, nerve))


@dataclass(frozen=True, slots=True)
class Plausible:
    amateur: Amateur

    def __call__(self, spot: Spot) -> Action:
        decision = self.amateur.decide(_reading(spot))
        if decision == "check or fold":
            return spot.check_or_fold()
        return spot.check_or_call() if decision == "check or call" else spot.raise_to(decision)


def _reading(spot: Spot) -> Reading:
    me, opponents, hand = spot.me, spot.opponents, spot.table.hand
    return Reading(
        cards=me.cards[:],
        board=hand.board[:],
        big_blind=hand.blinds.big_blind,
        pot=hand.pot,
        to_call=spot.prompt.to_call,
        price=max([seat.bet for seat in opponents]),
        reach=min(me.stack + me.bet, max([seat.stack + seat.bet for seat in opponents])),
        opponents=len(opponents),
        dealt_in=sum([seat.dealt_in for seat in spot.table.seats]),
    )
