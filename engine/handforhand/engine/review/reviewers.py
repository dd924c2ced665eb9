"""Who has been shown an event's cards before its end. Nobody both does that and plays in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Protocol, runtime_checkable

from handforhand.engine.directives import Directed, Signature
from handforhand.engine.people import People
from handforhand.engine.refusals import NotNow
from handforhand.engine.text import folded
from handforhand.engine.units import HOUR, Millis, PlayerId

REVIEW_TIME: Final[Millis] = HOUR
MOST_REVIEWERS: Final = 100


@runtime_checkable
class Reviewable(Protocol):
    directives: int
    reviews: "tuple[ReviewStarted, ...]"  # each reviewer's latest

    @property
    def everybody(self) -> Sequence[People]: ...

    def record(self, event: "ReviewStarted | Directed") -> None: ...


@dataclass(frozen=True, slots=True)
class ReviewStarted:
    player: PlayerId  # the reviewer, by the id under which they would enter
    at: Millis
    until: Millis

    def apply(self, game: Reviewable) -> None:
        game.reviews = (*(each for each in game.reviews if each.player != self.player), self)


class ReviewerEntered(NotNow):
    def __init__(self, reviewer: str) -> None:
        super().__init__(
            f"{reviewer!r} has entered this event, or waits to: somebody else must review it"
        )


class ReviewerCannotEnter(NotNow):
    def __init__(self, player: PlayerId) -> None:
        super().__init__(f"{player!r} has reviewed this event's cards, and so cannot play in it")


class TooManyReviewers(NotNow):
    def __init__(self) -> None:
        super().__init__(f"{MOST_REVIEWERS} people have reviewed this event, which is the most")
        self.most = MOST_REVIEWERS


def exclude(game: Reviewable, reviewer: str, now: Millis) -> None:
    """With a review that shows nothing, since it is over before it begins."""
    _require_fit(game, reviewer)
    if not any(each.player == reviewer for each in game.reviews):
        game.record(ReviewStarted(reviewer, now, 0))


def start(game: Reviewable, reviewer: str, now: Millis, by: Signature) -> ReviewStarted:
    _require_fit(game, reviewer)
    by.sign(game, "start_review")
    game.record(review := ReviewStarted(reviewer, now, now + REVIEW_TIME))
    return review


def under_way(game: Reviewable, now: Millis) -> list[ReviewStarted]:
    return [each for each in game.reviews if now < each.until]


def require_no_reviewer(game: Reviewable, player: PlayerId) -> None:
    if any(folded(each.player) == folded(player) for each in game.reviews):
        raise ReviewerCannotEnter(player)


def _require_fit(game: Reviewable, reviewer: str) -> None:
    if any(people.has(reviewer) for people in game.everybody):
        raise ReviewerEntered(reviewer)
    if sum(each.player != reviewer for each in game.reviews) >= MOST_REVIEWERS:
        raise TooManyReviewers
