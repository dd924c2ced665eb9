"""Hands per CPU second: the engine against texasholdem, the fastest Python peer we measured.

Nine players with 10,000 chips play at blinds of 50/100, and one seeded draw decides each turn.
Both engines get the same draws, check every action, keep the hand's history and are handed decks
that were shuffled beforehand. They play short rounds in turn, so a busy machine slows both alike.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Final
from unittest.mock import patch

from texasholdem.card.deck import Deck
from texasholdem.game.action_type import ActionType
from texasholdem.game.game import TexasHoldEm

from handforhand.engine import button, cards
from handforhand.engine.hand import betting, dealer
from handforhand.engine.hand.actions import Action, Call, Check, Fold, RaiseTo
from handforhand.engine.hand.state import Hand, Setup, Stake
from handforhand.engine.rules import TDA, Blinds
from handforhand.runtime.process.version import engine_is_compiled

MUST_REACH: Final = 10

SEATS: Final = range(1, 10)
STACK: Final = 10_000
BLINDS: Final = Blinds(50, 100)
RAISE_BELOW: Final = 0.12
FOLD_BELOW: Final = 0.72
HANDS_A_ROUND: Final = 200
MOST_DIFFERENCE_IN_ACTIONS: Final = 0.02


@dataclass(slots=True)
class Score:
    hands: int = 0
    actions: int = 0
    cpu_seconds: float = 0

    def add_round(self, play: Callable[[], int]) -> None:
        started = time.process_time()
        self.actions += play()
        self.cpu_seconds += time.process_time() - started
        self.hands += HANDS_A_ROUND

    def __str__(self) -> str:
        return (
            f"{self.hands / self.cpu_seconds:7,.0f} hands per CPU second, "
            f"{self.actions / self.hands:.2f} actions a hand"
        )


def handforhand_round(seed: int, score: Score) -> None:
    shuffler = Random(seed)
    decks = [cards.nth_deck(shuffler.randrange(cards.POSSIBLE_DECKS)) for _ in range(HANDS_A_ROUND)]
    draw = Random(seed).random
    fold, check, call = Fold(), Check(), Call()

    def choose(hand: Hand) -> Action:
        x = draw()
        legal = betting.legal(hand)
        if x < RAISE_BELOW and legal.raise_to:
            return RaiseTo(legal.raise_to[0])
        if not legal.to_call:
            return check
        return fold if x < FOLD_BELOW else call

    def play() -> int:
        actions = 0
        for number, deck in enumerate(decks):
            positions = button.from_button(SEATS[number % len(SEATS)], SEATS)
            stakes = tuple([Stake(seat, seat, STACK) for seat in SEATS])
            hand = Hand(Setup(TDA, BLINDS, positions, stakes))
            dealer.deal(hand, deck)
            while hand.to_act:
                dealer.act(hand, hand.to_act.seat, choose(hand))
                actions += 1
        return actions

    score.add_round(play)


def texasholdem_round(seed: int, score: Score) -> None:
    decks = [Deck() for _ in range(HANDS_A_ROUND)]
    draw = Random(seed).random
    game = TexasHoldEm(STACK, BLINDS.big, BLINDS.small, len(SEATS))

    def choose() -> tuple[ActionType, int | None]:
        """Its list of legal moves is slow to build, so it is asked only what the draw needs."""
        x = draw()
        player = game.current_player
        if x < RAISE_BELOW:
            least = game.value_to_total(game.min_raise(), player)
            if game.validate_move(player, ActionType.RAISE, total=least):
                return ActionType.RAISE, least
        if not game.chips_to_call(player):
            return ActionType.CHECK, None
        return (ActionType.FOLD if x < FOLD_BELOW else ActionType.CALL), None

    def play() -> int:
        actions = 0
        for _ in range(HANDS_A_ROUND):
            for player in game.players:
                player.chips = STACK
            game.start_hand()
            while game.is_hand_running():
                action, total = choose()
                game.take_action(action, total=total)
                actions += 1
        return actions

    with patch("texasholdem.game.game.Deck", decks.pop):  # or it would shuffle as it deals
        score.add_round(play)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.engine", description=__doc__)
    parser.add_argument("--rounds", type=int, default=40, help=f"of {HANDS_A_ROUND} hands each")
    rounds = parser.parse_args().rounds
    if rounds < 1:
        parser.error("--rounds must be at least 1")

    ours, theirs = Score(), Score()
    for seed in range(rounds):
        handforhand_round(seed, ours)
        texasholdem_round(seed, theirs)

    built = "compiled" if engine_is_compiled() else "not compiled"
    print(f"Engine, {built}: {ours.hands:,} hands of {len(SEATS)} players, every action checked")
    print(f"  handforhand {ours}")
    print(f"  texasholdem {theirs}")
    if abs(ours.actions / theirs.actions - 1) > MOST_DIFFERENCE_IN_ACTIONS:
        raise SystemExit("The two did not play the same workload, so no ratio is given.")
    ratio = theirs.cpu_seconds / ours.cpu_seconds
    print(f"  {ratio:.1f} times as fast (must reach {MUST_REACH} when compiled)")


if __name__ == "__main__":
    main()
