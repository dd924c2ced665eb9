"""Whatever some players do to get out of the blinds, they pay as much as those who stay.

It is judged from the posts in the hands alone.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from handforhand.engine.button import Positions
from handforhand.engine.hand.events import HandEnded, Post, Posted
from handforhand.engine.refusals import NotNow
from handforhand.engine.room import guests
from handforhand.engine.room.state import RoomSettings
from handforhand.engine.rules import Blinds, ButtonRule, Rules
from handforhand.engine.table import host
from handforhand.engine.units import HOUR
from tests.engine.hand.chance import SCALE
from tests.engine.room.story import BY, RoomStory
from tests.engine.tournament.story import FirstOfEverything

SMALL, BIG, STACK = 50, 100, 100_000
DODGERS = "wxyz"


@dataclass
class Dealt:
    positions: Positions
    seats: dict  # by player
    live: Counter  # what each posted
    dead: Counter

    def paid(self, player):
        return self.live[player] + self.dead[player]


class WatchedRoom(RoomStory):
    def __init__(self, seats, rule, return_time):
        self.dealt = []
        terms = {"rules": Rules(button=rule), "return_time": return_time, "absence_limit": HOUR}
        terms = RoomSettings("Fair", Blinds(SMALL, BIG), STACK, STACK, seats, **terms)
        super().__init__(terms, FirstOfEverything())

    def after(self, events):
        super().after(events)
        if any(isinstance(event, HandEnded) for event in events):
            order = self.table.order
            at = {sitter.seat: sitter.player for sitter in order.sitters if sitter.dealt_in}
            hand = Dealt(order.positions, {p: seat for seat, p in at.items()}, Counter(), Counter())
            for post in (event for event in self.table.history if isinstance(event, Posted)):
                paid = hand.dead if post.kind is Post.DEAD_BLIND else hand.live
                paid[at[post.seat]] += post.amount
            self.dealt.append(hand)

    def move(self, kind, player, seat, post):
        seated = self[player]
        if seated and kind in ("sit out", "sit in"):
            self.ask(guests.set_away, player, kind == "sit out", post and kind == "sit in")
        if seated and kind in ("leave", "change seats"):
            self.ask(guests.leave, player)
        if kind in ("sit in", "change seats") and not self[player]:
            chips, _ = guests.buy_in_limits(self.room, player, self.now)
            with suppress(NotNow):
                self.sit(player, seat % (self.room.settings.seat_count + 1), chips, post)

    def play(self, between, during, void):
        for move in between:
            self.move(*move)
        if self.room.deal_at:
            self.wake()
            for move in during:
                self.move(*move)
            if void and self.table.playing:
                self.do(host.void_hand, self.table.last_hand, BY)
            self.fold_round()


kinds = st.sampled_from(["sit out", "sit in", "sit in", "leave", "change seats"])
moves = st.tuples(kinds, st.sampled_from(DODGERS), st.integers(0, 10), st.booleans())
hands = st.tuples(
    st.lists(moves, max_size=3), st.lists(moves, max_size=1), st.sampled_from([False] * 9 + [True])
)


@st.composite
def games(draw):
    """A habit is played again and again, so that a small leak adds up."""
    seats = draw(st.integers(2, 10))
    stayers = "ABC"[: draw(st.integers(1, min(3, seats - 1)))]
    first = draw(st.permutations([*stayers, *DODGERS[: seats - len(stayers)], *"-" * 5][:seats]))
    story = WatchedRoom(seats, draw(st.sampled_from(ButtonRule)), draw(st.sampled_from([0, HOUR])))
    for seat, player in enumerate(first, 1):
        if player != "-":
            story.sit(player, seat, STACK)
    habit = draw(st.lists(hands, min_size=1, max_size=12))
    for between, during, void in [([], [], False), *habit * (36 // len(habit))]:
        story.play(between, during, void)
    return story.dealt, stayers


def rounds_of(player, dealt):
    """The numbers of the hands that they were dealt, cut before each big blind that they paid."""
    rounds = [[]]
    for number, hand in enumerate(dealt):
        if hand.live[player] == BIG:
            rounds.append([])
        if player in hand.seats:
            rounds[-1].append(number)
    return rounds


@settings(max_examples=120 * SCALE, deadline=None, derandomize=True, database=None)
@given(games())
def test_nobody_pays_fewer_blinds_for_their_hands_than_a_player_who_stays(game):
    dealt, stayers = game
    for stayer in stayers:
        assert all(stayer in hand.seats for hand in dealt)
        big_blinds = [number for number, hand in enumerate(dealt) if hand.live[stayer] == BIG]
        for player in DODGERS + stayers:
            opening, *rounds = rounds_of(player, dealt)
            assert not opening or opening[0] == 0, "they came in for nothing"
            for numbers in filter(None, [opening, *rounds]):
                spanned = [n for n in big_blinds if numbers[0] <= n <= numbers[-1]]
                assert len(spanned) <= 1, "one big blind bought more than a stayer's round"
            for numbers in rounds:
                paid = sum(dealt[number].paid(player) for number in numbers)
                new_here = not any(player in hand.seats for hand in dealt[: numbers[0]])
                assert paid >= BIG + SMALL or len(numbers) == 1 or new_here
    check_the_blinds_go_round(dealt, stayers)


def check_the_blinds_go_round(dealt, stayers):
    for last, hand in pairwise(dealt):
        for stayer in stayers:
            assert last.live[stayer] < BIG or hand.live[stayer] == SMALL
        for player in hand.seats.keys() - last.seats.keys():
            assert hand.seats[player] not in (hand.positions.button, hand.positions.small_blind)
    order = [player for hand in dealt for player in stayers if hand.live[player] == BIG]
    for start in range(len(order)):
        orbit = order[start : start + len(stayers)]
        assert len(set(orbit)) == len(orbit), "a stayer skipped the big blind"
