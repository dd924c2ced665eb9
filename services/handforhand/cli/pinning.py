"""Which key a signature is trusted for. A file's own word for it proves little."""

import re
from typing import Annotated

import typer


def _in_hex(text: str | None) -> str | None:
    """An empty one, as "$(cat FILE)" gives when FILE is lost, must not pass for none."""
    if text is None:
        return None
    if not (found := re.fullmatch(r"\ufeff?\s*([0-9a-f]{64})\s*", text.lower())):
        raise typer.BadParameter("must be 64 hex digits, as `handforhand public-key` prints")
    return found[1]


Key = Annotated[
    str | None,
    typer.Option(
        envvar="HANDFORHAND_PUBLIC_KEY",
        metavar="HEX",
        callback=_in_hex,
        help="Fail unless it was signed with this key, which `handforhand public-key` prints.",
        show_default="whichever key it names",
    ),
]


def fault(signer: str, pinned: str | None) -> str:
    if not pinned or signer == pinned:
        return ""
    return f"it is {f'signed with {signer}' if signer else 'unsigned'}, and --key asks for {pinned}"


def told(signer: str, pinned: str | None) -> list[str]:
    if not signer:
        return ["It is unsigned, as an earlier release's are: nothing shows who wrote it."]
    if pinned:
        return [f"It is signed with the key that you pinned, {signer}."] * (signer == pinned)
    return [
        f"It is signed with the key {signer}, which was taken on its own word.",
        "To pin the server's, get it with `handforhand public-key`, and give it as --key.",
    ]
