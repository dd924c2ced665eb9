"""One table on a clock that the test moves. A, B and C sit from seat 1, and A has the button."""

from handforhand.engine import button, cards
from handforhand.engine.hand.actions import Call, Check, Fold, RaiseTo
from handforhand.engine.orders import Order, Sitter, Wish
from handforhand.engine.rules import HOUSE, Blinds
from handforhand.engine.table import play
from handforhand.engine.table.state import Table
from handforhand.engine.units import SECOND
from tests.engine.hand.story import BEST_FIRST, DRY_BOARD

START = 1_000_000
NEVER_PAUSED = Wish()


class StackedDeck:
    """Its one draw is the number of a deck that starts with these cards."""

    def __init__(self, top):
        self.top = cards.parse(top)

    def randrange(self, stop):
        left, number, scale = list(range(52)), 0, 1
        for card in self.top:
            number, scale = number + scale * left.index(card), scale * len(left)
            left.remove(card)
        return number


def order(hand=1, stacks=(1000, 1000, 1000), away="", paused=NEVER_PAUSED):
    """Those `away` have made one wish more than the others."""
    sitters = tuple(
        Sitter(seat, seat, player, player, stack, 60 * SECOND, _wish(player in away), True)
        for seat, (player, stack) in enumerate(zip("ABCDEF", stacks, strict=False), 1)
    )
    positions = button.from_button(1, [sitter.seat for sitter in sitters])
    return Order(hand, 1, 9, HOUSE, Blinds(50, 100), positions, 20 * SECOND, sitters, paused)


def _wish(away):
    return Wish(away, int(away))


class TableStory:
    def __init__(self, first, holes=BEST_FIRST):
        """`holes` go to the seats from the lowest."""
        self.table, self.now = Table(), START
        held = dict(zip((s.seat for s in first.sitters), holes.split(), strict=False))
        dealt = [held[seat] for seat in button.clockwise(held, first.positions.button)]
        self.deck = StackedDeck("".join(dealt) + DRY_BOARD)
        self.take(first)

    def take(self, order):
        """Like each command here, returns the events that came of it."""
        play.take_order(self.table, order, self.now, self.deck)
        return self.table.take_news()

    def recall(self, recall):
        play.recall(self.table, recall)
        return self.table.take_news()

    def act(self, player, hand, turn, action):
        play.act(self.table, player, hand, turn, action, self.now)
        return self.table.take_news()

    def play(self, *moves):
        """Each is made by whoever is to act: fold, check, call or all-in."""
        for move in moves:
            actor = self.table.hand.to_act
            actions = {"fold": Fold(), "check": Check(), "call": Call()}
            action = RaiseTo(actor.bet + actor.stack) if move == "all-in" else actions[move]
            self.act(self.to_act, self.table.last_hand, self.table.turn.number, action)
        return self

    def wait(self, time):
        """The table is woken only at the end, however much was due before."""
        self.now += time
        play.enforce_deadline(self.table, self.now)
        self.table.take_news()
        return self

    @property
    def to_act(self):
        seat = self.table.hand.to_act.seat
        return next(sitter.player for sitter in self.table.order.sitters if sitter.seat == seat)

    @property
    def time_left(self):
        return play.deadline(self.table) - self.now

    @property
    def stacks(self):
        return [player.stack for _, player in sorted(self.table.hand.at.items())]
