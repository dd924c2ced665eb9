"""What a bot knows when it is asked to act."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Self, TypeAlias

from handforhand.client.view import TableView
from handforhand.v1 import table_pb2 as pb
from handforhand.v1.tournament_pb2 import Progress


@dataclass(frozen=True, slots=True)
class Spot:
    """Its methods give only legal actions."""

    table: pb.Table
    prompt: pb.Prompt
    history: tuple[pb.TableEvent, ...] = ()  # this hand's posts, actions and streets so far
    progress: Progress | None = None  # the tournament's figures; None at a standalone table

    @classmethod
    def of(cls, view: TableView, prompt: pb.Prompt, progress: Progress) -> Self:
        """A copy, which later messages do not change."""
        figures = deepcopy(progress) if view.table.tournament_id else None
        return cls(deepcopy(view.table), deepcopy(prompt), tuple(view.history), figures)

    @property
    def me(self) -> pb.Seat:
        mine = self.table.hand.turn.seat
        return next(seat for seat in self.table.seats if seat.seat == mine)

    @property
    def opponents(self) -> list[pb.Seat]:
        """Those still in the hand."""
        mine = self.table.hand.turn.seat
        return [s for s in self.table.seats if s.dealt_in and not s.folded and s.seat != mine]

    @property
    def cards(self) -> list[str]:
        """Such as ["As", "Td"]."""
        return self.me.cards[:]

    @property
    def board(self) -> list[str]:
        return self.table.hand.board[:]

    @property
    def pot(self) -> int:
        """With this street's bets."""
        return self.table.hand.pot

    @property
    def to_call(self) -> int:
        return self.prompt.to_call

    @property
    def big_blind(self) -> int:
        return self.table.hand.blinds.big_blind

    def check_or_fold(self) -> pb.Action:
        return pb.Action(kind=pb.ACTION_KIND_FOLD if self.prompt.to_call else pb.ACTION_KIND_CHECK)

    def check_or_call(self) -> pb.Action:
        return pb.Action(kind=pb.ACTION_KIND_CALL if self.prompt.to_call else pb.ACTION_KIND_CHECK)

    def raise_to(self, total: float) -> pb.Action:
        """To the nearest legal amount. A call or a check, if no raise is allowed."""
        if not self.prompt.HasField("raise_to"):
            return self.check_or_call()
        allowed = self.prompt.raise_to
        return pb.Action(
            kind=pb.ACTION_KIND_RAISE, raise_to=round(min(max(total, allowed.min), allowed.max))
        )

    def all_in(self) -> pb.Action:
        return self.raise_to(self.prompt.raise_to.max)


Bot: TypeAlias = Callable[[Spot], pb.Action]
