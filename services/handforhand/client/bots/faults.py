"""What can be wrong with a bot, put so that its author can mend it."""

import inspect
import reprlib
from collections.abc import Iterator

from handforhand.client.bots.spot import Spot
from handforhand.v1 import table_pb2 as pb


class BotFault(Exception):
    """Its first line says what went wrong. Any others say where."""


def in_spot(who: str, did: str, spot: Spot, where: str = "") -> BotFault:
    hand, board = spot.table.hand, " ".join(spot.board)
    return BotFault(
        f"{who} {did}\n"
        f"In hand {hand.number:,} it held {' '.join(spot.cards)} "
        f"{f'on {board}' if board else 'before the flop'}, with {spot.me.stack:,} behind and "
        f"{spot.pot:,} in the pot. It could {' or '.join(_choices(spot.prompt))}.\n"
        f"{where}".rstrip()
    )


def wrong_with(answer: object, prompt: pb.Prompt) -> str:
    """Empty if the server would take it."""
    if inspect.ismethod(answer):
        return f"returned the method {answer.__name__} without calling it"
    if not isinstance(answer, pb.Action):
        return f"returned {reprlib.repr(answer)}, not an action such as spot.check_or_fold()"
    if answer.kind not in pb.ActionKind.values() or not answer.kind:
        return "returned an action of no kind"
    verb = pb.ActionKind.Name(answer.kind).removeprefix("ACTION_KIND_").lower()
    if answer.kind not in prompt.legal_actions:
        return f"tried to {verb}, which was not allowed"
    if answer.kind != pb.ACTION_KIND_RAISE:
        return f"gave a raise_to with a {verb}" if answer.raise_to else ""
    if not prompt.raise_to.min <= answer.raise_to <= prompt.raise_to.max:
        return f"tried to raise to {answer.raise_to:,}, which was not allowed"
    return ""


def _choices(prompt: pb.Prompt) -> Iterator[str]:
    yield from ("fold", f"call {prompt.to_call:,}") if prompt.to_call else ("check",)
    least, most = prompt.raise_to.min, prompt.raise_to.max
    if most:
        yield f"raise to {most:,}" if least == most else f"raise to between {least:,} and {most:,}"
