"""Arguments and options that several commands take."""

from typing import Annotated

import typer

Player = Annotated[str, typer.Argument(help="The player's id, or within an event their name.")]
Players = Annotated[list[str], typer.Argument(help="One or more players' ids or names.")]
OnePlayer = Annotated[str, typer.Option(help="Only this player's, by id or name.")]
Speaker = Annotated[
    str,
    typer.Argument(
        help="A player's id or name, or a spectator's id.", show_default="everyone but staff"
    ),
]
DisplayName = Annotated[str, typer.Option(help="The name that others see.", show_default="the id")]
Top = Annotated[int | None, typer.Option(metavar="N", min=1, max=1000, help="Only the first N.")]
OpenOnly = Annotated[bool, typer.Option("--open", help="Leave out those that have ended.")]
TableNumber = Annotated[int, typer.Option("--table", metavar="N", help="The table's number.")]
OneTable = Annotated[
    int | None, typer.Option("--table", metavar="N", help="Only the table with this number.")
]
HandNumber = Annotated[
    int | None, typer.Option(metavar="N", help="Only if the hand under way has this number.")
]
