"""What the engine's integers count."""

from typing import Final, TypeAlias

Chips: TypeAlias = int
Money: TypeAlias = int  # minor units of the event's currency
Millis: TypeAlias = int  # a length of time, or a moment counted from the Unix epoch
Seat: TypeAlias = int  # from 1, clockwise
EntryId: TypeAlias = int  # from 1, never reused within a tournament
PlayerId: TypeAlias = str  # opaque, chosen by the operator

SECOND: Final[Millis] = 1000
MINUTE: Final[Millis] = 60 * SECOND
HOUR: Final[Millis] = 60 * MINUTE

# No amount exceeds this, so each is exact in a JavaScript number too.
MOST_CHIPS: Final[Chips] = 10**15
# The most chips or money in one purchase, so that a whole field's stay within that.
MOST_AT_ONCE: Final[Chips] = 10**9
