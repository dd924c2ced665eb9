"""Dividing a whole number in proportion, with nothing lost."""

from collections.abc import Sequence

from handforhand.engine.refusals import InvalidField


def apportion(total: int, weights: Sequence[int]) -> list[int]:
    """Round every share down; the odd units go to the largest remainders, the earlier on a tie."""
    if total < 0:
        raise InvalidField("total", f"cannot be negative: {total:,}")
    if any(weight < 0 for weight in weights):
        raise InvalidField("weights", f"cannot be negative: {min(weights):,}")
    if not total:
        return [0] * len(weights)
    whole = sum(weights)
    if not whole:
        raise InvalidField("weights", "must include one above zero")
    shares = [total * weight // whole for weight in weights]
    by_remainder = sorted(range(len(weights)), key=lambda n: -(total * weights[n] % whole))
    for n in by_remainder[: total - sum(shares)]:
        shares[n] += 1
    return shares
