"""The commands that are plain clients of a server. They load, with gRPC, only when one is used."""

from typing import Any

import typer
from typer.core import TyperGroup


class _Deferred(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        from handforhand.cli.remote.contents import GROUPS

        self.commands.update(typer.main.get_group(GROUPS[str(self.name)]).commands)
        return super().parse_args(ctx, args)


def _group(name: str, help: str) -> typer.Typer:
    return typer.Typer(name=name, help=help, cls=_Deferred, no_args_is_help=True)


tournament = _group("tournament", "Create, enter, watch and direct tournaments on a server.")
table = _group("table", "Run standalone tables on a server, and look at any table.")
token = _group("token", "Mint and revoke the tokens that calls need.")
