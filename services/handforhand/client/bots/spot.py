"""What a bot knows when it is asked to act."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from handforhand.v1 import table_pb2 as pb


@dataclass(frozen=True, slots=True)
class Spot:
    """Its methods give only legal actions."""

    table: pb.Table
    prompt: pb.Prompt

    @property
    def me(self) -> pb.Seat:
        mine = self.table.hand.turn.seat
        return next(seat for seat in self.table.seats if seat.seat == mine)

    @property
    def opponents(self) -> list[pb.Seat]:
        """Those still in the hand."""
        mine = self.table.hand.turn.seat
        return [s for s in self.table.seats if s.dealt_in and not s.folded and s.seat != mine]

    def check_or_fold(self) -> pb.Action:
        return pb.Action(kind=pb.ACTION_KIND_FOLD if self.prompt.to_call else pb.ACTION_KIND_CHECK)

    def check_or_call(self) -> pb.Action:
        return pb.Action(kind=pb.ACTION_KIND_CALL if self.prompt.to_call else pb.ACTION_KIND_CHECK)

    def raise_to(self, total: int) -> pb.Action:
        """To the nearest legal amount. A call or a check, if no raise is allowed."""
        if not self.prompt.HasField("raise_to"):
            return self.check_or_call()
        allowed = self.prompt.raise_to
        return pb.Action(
            kind=pb.ACTION_KIND_RAISE, raise_to=min(max(total, allowed.min), allowed.max)
        )

    def all_in(self) -> pb.Action:
        return self.raise_to(self.prompt.raise_to.max)


Bot: TypeAlias = Callable[[Spot], pb.Action]
