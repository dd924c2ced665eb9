"""Arguments and options that several commands take."""

from typing import Annotated

import typer

Player = Annotated[str, typer.Argument(help="The player's id.")]
Players = Annotated[list[str], typer.Argument(help="One or more players' ids.")]
DisplayName = Annotated[str, typer.Option(help="The name that others see.", show_default="the id")]
OpenOnly = Annotated[bool, typer.Option("--open", help="Leave out those that have ended.")]
TableNumber = Annotated[int, typer.Option("--table", metavar="N", help="The table's number.")]
OneTable = Annotated[
    int | None, typer.Option("--table", metavar="N", help="Only the table with this number.")
]
HandNumber = Annotated[
    int | None, typer.Option(metavar="N", help="Only if the hand under way has this number.")
]
