"""Options that several commands share. Each setting is a flag and a HANDFORHAND_* variable."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Final

import typer

DEFAULT_PORT: Final = 50051


class LogLevel(StrEnum):
    DEBUG = "debug"
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


DataDir = Annotated[
    Path | None,
    typer.Option(
        envvar="HANDFORHAND_DATA_DIR",
        help="Where `serve` keeps the games, the secret and the logs.",
        show_default="your user's data directory",
    ),
]
Secret = Annotated[
    str | None,
    typer.Option(
        envvar="HANDFORHAND_SECRET",
        help="Signs tokens and proves the services to each other: at least 32 characters. "
        "Prefer the variable, since other users can read a command line.",
        show_default=False,
    ),
]
Logging = Annotated[LogLevel, typer.Option(envvar="HANDFORHAND_LOG_LEVEL", help="How much to log.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
TableSize = Annotated[int, typer.Option(min=2, max=10, help="Seats at each table.")]
Histories = Annotated[
    Path | None,
    typer.Option(metavar="FILE.phhs", help="Write every hand there, with all the cards."),
]
LevelMinutes = Annotated[
    float | None,
    typer.Option(
        metavar="M",
        help="The length of a preset's levels, or of those to which a sheet gives none.",
    ),
]
Token = Annotated[
    str | None,
    typer.Option(
        envvar="HANDFORHAND_TOKEN",
        help="Who you are. Prefer the variable, since other users can read a command line.",
        show_default="the operator's, for a server on this machine",
    ),
]
Tls = Annotated[
    bool,
    typer.Option("--tls", envvar="HANDFORHAND_TLS", help="Use TLS, and trust public authorities."),
]
TlsCa = Annotated[
    Path | None,
    typer.Option(envvar="HANDFORHAND_TLS_CA", help="Use TLS, and trust only this authority."),
]
