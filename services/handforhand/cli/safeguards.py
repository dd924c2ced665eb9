"""The options of `serve` that docs/security.md explains."""

from pathlib import Path
from typing import Annotated, Any

import typer


def _option(panel: str, variable: str, help: str, **more: Any) -> Any:
    return typer.Option(envvar=f"HANDFORHAND_{variable}", help=help, rich_help_panel=panel, **more)


OtherSecrets = Annotated[
    str, _option("Access", "OTHER_SECRETS", "Secrets that are accepted too, one a line.")
]
SecretFile = Annotated[
    Path | None,
    _option(
        "Access",
        "SECRET_FILE",
        "In place of --secret: secrets, one a line. The first signs. A change needs no restart.",
    ),
]
PublicWatching = Annotated[
    bool, _option("Access", "PUBLIC_WATCHING", "Give calls with no token an observer's rights.")
]

TlsCert = Annotated[
    Path | None, _option("TLS", "TLS_CERT", "Listen with TLS, and show this PEM certificate chain.")
]
TlsKey = Annotated[Path | None, _option("TLS", "TLS_KEY", "The certificate's private key.")]
TlsCa = Annotated[
    Path | None, _option("TLS", "TLS_CA", "Call the services with TLS, and trust this authority.")
]
TlsName = Annotated[
    str,
    _option(
        "TLS",
        "TLS_NAME",
        "The name in the services' certificates.",
        show_default="the host that each advertises",
    ),
]
HealthPort = Annotated[
    int | None,
    _option(
        "TLS",
        "HEALTH_PORT",
        "Also answer health checks here, on --internal-host and without TLS.",
        min=1,
        max=65535,
    ),
]

CallsPerSecond = Annotated[
    int,
    _option(
        "Limits", "CALLS_PER_SECOND", "For each token. A director has ten times as many.", min=1
    ),
]
PlayerStreams = Annotated[
    int,
    _option(
        "Limits", "PLAYER_STREAMS", "For each player's token, or address with no token.", min=1
    ),
]
ObserverStreams = Annotated[
    int,
    _option(
        "Limits",
        "OBSERVER_STREAMS",
        "For each other token. A director has ten times as many.",
        min=1,
    ),
]
