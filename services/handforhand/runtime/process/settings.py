"""What a service needs to know.

A field made with `flag` is thereby a flag of `serve` and a HANDFORHAND_* variable, and the whole
stack passes it on to its services. The others come from several flags, which `serve` has itself.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

from handforhand.engine.decoding import decode
from handforhand.history import address
from handforhand.runtime.rpc import addresses

if TYPE_CHECKING:  # every command imports this module, and protobuf is slow to import
    from handforhand.v1.auth_service_pb2 import Role

LARGEST_KEY_FILE: Final = 2**20  # of secrets, a password, certificates or a key
SHORTEST_SECRET: Final = 32


class UnusableSetting(Exception):
    pass


def checked_secret(secret: str, called: str = "the secret") -> str:
    if len(secret) < SHORTEST_SECRET:
        raise UnusableSetting(f"{called} must have at least {SHORTEST_SECRET} characters")
    return secret


def secrets_from(text: str, source: object) -> tuple[str, ...]:
    lines = list(filter(None, map(str.strip, text.splitlines())))
    if any(line.startswith("# ") for line in lines):
        raise UnusableSetting(f"{source} has a comment, which would be a secret too: remove it")
    return tuple(checked_secret(line, f"each secret in {source}") for line in lines)


def text_of(file: Path) -> str:
    with file.open("rb") as opened:
        content = opened.read(LARGEST_KEY_FILE + 1)
    if len(content) > LARGEST_KEY_FILE:
        raise UnusableSetting(
            f"{file} is over {LARGEST_KEY_FILE // 2**20} MiB: is it the right file?"
        )
    return decode(content, UnicodeError)


def secrets_in(file: Path) -> tuple[str, ...]:
    try:
        secrets = secrets_from(text_of(file), file)
    except (OSError, UnicodeError) as error:
        raise UnusableSetting(f"cannot read the secrets in {file}: {error}") from None
    if not secrets:
        raise UnusableSetting(f"there is no secret in {file}")
    return secrets


def password_in(file: Path) -> str:
    try:
        lines = list(filter(str.strip, re.split("[\r\n]", text_of(file))))
    except (OSError, UnicodeError) as error:
        raise UnusableSetting(f"cannot read the password in {file}: {error}") from None
    if not lines:
        raise UnusableSetting(f"there is no password in {file}")
    if len(lines) > 1:
        raise UnusableSetting(f"{file} has {len(lines)} lines: it must hold the password alone")
    if lines[0] != lines[0].strip():
        raise UnusableSetting(
            f"the password in {file} begins or ends with a space: remove it. "
            "If the space belongs to it, give the password in the URL, with %20"
        )
    return lines[0]


@dataclass(frozen=True, slots=True)
class Flag:
    name: str
    panel: str
    help: str
    parse: Callable[[str], Any] | None  # from text, or raises ValueError
    more: dict[str, Any]  # for the option: min, max, show_default


def flag(
    name: str,
    default: Any,
    panel: str,
    help: str,
    parse: Callable[[str], Any] | None = None,
    hidden_from_repr: bool = False,
    **more: Any,
) -> Any:
    declared = Flag(name, panel, help, parse, more)
    return field(default=default, repr=not hidden_from_repr, metadata={Flag: declared})


def _port(name: str, panel: str, help: str, least: int = 0, **more: Any) -> Any:
    return flag(name, None, panel, help, min=least, max=65535, **more)


@dataclass(frozen=True, slots=True)
class Tls:
    cert: Path | None = flag(
        "--tls-cert", None, "TLS", "Listen with TLS, and show this PEM certificate chain."
    )
    key: Path | None = flag("--tls-key", None, "TLS", "The certificate's private key.")
    ca: Path | None = flag(
        "--tls-ca", None, "TLS", "Call the services with TLS, and trust this authority."
    )
    name: str = flag(
        "--tls-name",
        "",
        "TLS",
        "The name in the services' certificates.",
        show_default="the host that each advertises",
    )


@dataclass(frozen=True, slots=True)
class Limits:
    """For each token at each gateway."""

    calls_per_second: int = flag(
        "--calls-per-second",
        200,
        "Limits",
        "For each token. A director has ten times as many.",
        min=1,
    )
    player_streams: int = flag(
        "--player-streams",
        100,
        "Limits",
        "For each player's token, or address with no token.",
        min=1,
    )
    observer_streams: int = flag(
        "--observer-streams",
        2000,
        "Limits",
        "For each other token. A director has ten times as many.",
        min=1,
    )


@dataclass(frozen=True, slots=True)
class Http:
    host: str = flag(
        "--http-host",
        "",
        "HTTP",
        "Where the gateway serves the web app, and the API as JSON.",
        show_default="the --grpc-host",
    )
    port: int | None = _port(
        "--http-port",
        "HTTP",
        "Its port; 0 is any free one.",
        show_default="8080 if it is free; none for a lone gateway",
    )
    cors_origins: tuple[str, ...] = flag(
        "--cors-origins",
        (),
        "HTTP",
        "Let pages of these origins call the API, with commas between; * is any.",
        addresses.origins,
    )


@dataclass(frozen=True, slots=True)
class Monitoring:
    host: str = flag(
        "--metrics-host",
        "",
        "Monitoring",
        "Where --metrics-port is.",
        show_default="the --internal-host",
    )
    port: int | None = _port(
        "--metrics-port",
        "Monitoring",
        "Serve /metrics, /healthz and /readyz here, without TLS.",
        least=1,
        show_default="the gateway's are on its --http-port",
    )
    disk: Path | None = flag(
        "--watch-disk",
        None,
        "Monitoring",
        "A directory on the disk that has the games. The gateway warns before it fills.",
        exists=True,
        file_okay=False,
        show_default="the data directory; none for a lone gateway",
    )
    # How the whole stack comes to be one target for Prometheus.
    siblings: tuple[str, ...] = flag(
        "--metrics-siblings",
        (),
        "Monitoring",
        "Add to this service's metrics those at each HOST:PORT.",
        addresses.listed,
        hidden=True,
    )
    own_port: int | None = _port(
        "--own-metrics-port",
        "Monitoring",
        "Serve this process's metrics alone here, on loopback, for its siblings.",
        least=1,
        hidden=True,
    )
    process: str = flag(
        "--process-name",
        "",
        "Monitoring",
        "A label for its metrics, where one target has several replicas of a service.",
        hidden=True,
    )


def _player_id(text: str) -> tuple[str, str]:
    if not (found := re.fullmatch(r"([\w.:@-]{0,30})\{([^{}]+)\}", text)):
        raise ValueError(f"must be a prefix and then a claim, such as oidc:{{sub}}, not {text}")
    return found[1], found[2]


def _staff_roles(text: str) -> tuple[tuple[str, "Role.ValueType"], ...]:
    from handforhand.v1.auth_service_pb2 import ROLE_AUDIT, ROLE_DIRECTOR

    roles = {"director": ROLE_DIRECTOR, "audit": ROLE_AUDIT}
    pairs = [each.strip().rpartition("=") for each in text.split(",")]
    if not all(value and role in roles for value, _, role in pairs):
        raise ValueError(f"must be like floor=director,accounts=audit, not {text}")
    return tuple((value, roles[role]) for value, _, role in pairs)


@dataclass(frozen=True, slots=True)
class IdentityProvider:
    issuer: str = flag(
        "--oidc-issuer",
        "",
        "Sign-in",
        "Accept the JWTs of this identity provider, as their iss has it.",
        addresses.safe_url,
    )
    audience: str = flag("--oidc-audience", "", "Sign-in", "What their aud must have.")
    jwks_url: str = flag(
        "--oidc-jwks-url",
        "",
        "Sign-in",
        "Where its public keys are.",
        addresses.safe_url,
        show_default="found by discovery",
    )
    player_id: tuple[str, str] = flag(
        "--oidc-player-id",
        ("oidc:", "sub"),
        "Sign-in",
        "A prefix, and the claim that follows it. With none, its ids are your other players' too.",
        _player_id,
        show_default="oidc:{sub}",
    )
    name_claim: str = flag(
        "--oidc-name-claim", "name", "Sign-in", "The claim with a player's name."
    )
    roles_claim: str = flag(
        "--oidc-roles-claim", "roles", "Sign-in", "The claim that --oidc-roles looks in."
    )
    roles: tuple[tuple[str, "Role.ValueType"], ...] = flag(
        "--oidc-roles",
        (),
        "Sign-in",
        "Values of that claim that make staff, such as floor=director,accounts=audit.",
        _staff_roles,
        show_default="none: all are players",
    )
    session_hours: int = flag(
        "--oidc-session-hours",
        24,
        "Sign-in",
        "How long after a sign-in a renewed token works. With 0, no longer than the provider's.",
        min=0,
        max=720,
    )

    def __post_init__(self) -> None:
        if any(needs := (self.issuer, self.audience, self.jwks_url, self.roles)) and not all(
            needs[:2]
        ):
            raise UnusableSetting("sign-in needs both --oidc-issuer and --oidc-audience")


@dataclass(frozen=True, slots=True)
class ServiceSettings:
    redis_url: str = field(repr=False)
    broker_url: str = field(repr=False)
    secret: str = field(repr=False)  # signs tokens, and proves the services to each other
    wait_for_replicas: int = flag(
        "--wait-for-replicas",
        0,
        "Redis",
        "Acknowledge nothing until this many Redis replicas have it.",
        min=0,
        show_default="one, while any keeps up",
    )
    durability_elsewhere: bool = flag(
        "--durability-elsewhere",
        False,
        "Redis",
        "Accept a Redis that may not sync each write to its disk, and wait for no replica.",
    )
    history_url: str = flag(
        "--history-url",
        "",
        "History",
        "The PostgreSQL database that ended events move to.",
        address.checked,
        hidden_from_repr=True,
        show_default="history.sqlite3 in the data directory; none for a lone service",
    )
    keep_hands_days: int = flag(
        "--keep-hands-days",
        0,
        "History",
        "Drop older hands from history. Results and ledgers stay.",
        min=0,
        max=36_500,
        show_default="0, which keeps all",
    )
    host: str = "127.0.0.1"
    port: int = 0  # 0 is any free one: the services find each other through Redis
    advertise: str = ""  # the host by which other services reach this one, if it is not `host`
    other_secrets: tuple[str, ...] = flag(
        "--other-secrets",
        (),
        "Access",
        "Secrets that are accepted too, one a line.",
        lambda text: secrets_from(text, "--other-secrets"),
        hidden_from_repr=True,
    )
    secret_file: Path | None = flag(
        "--secret-file",
        None,
        "Access",
        "In place of --secret: secrets, one a line. The first signs. A change needs no restart.",
    )
    signing_secret: str = flag(
        "--signing-secret",
        "",
        "Access",
        "Sign receipts and archives with a key made from this, which no backup then holds.",
        lambda text: checked_secret(text, "--signing-secret"),
        hidden_from_repr=True,
        show_default="one that is kept in Redis",
    )
    public_watching: bool = flag(
        "--public-watching", False, "Access", "Give calls with no token an observer's rights."
    )
    trusted_proxies: tuple[addresses.Network, ...] = flag(
        "--trusted-proxies",
        (),
        "Access",
        "Believe X-Forwarded-For from these addresses or networks, with commas between.",
        addresses.networks,
    )
    public_url: str = flag(
        "--public-url",
        "",
        "HTTP",
        "Where players' browsers find the web app, for join links.",
        addresses.base_url,
        show_default="where HTTP listens",
    )
    shares_ports: bool = flag(
        "--share-ports",
        False,
        "HTTP",
        "Listen beside the other gateways of one `serve`, which sees that nobody else does.",
        hidden=True,
    )
    health_at: tuple[str, int] | None = None  # for probes that cannot speak TLS
    service: str = ""  # which one this process is
    http: Http = Http()
    tls: Tls = Tls()
    limits: Limits = Limits()
    provider: IdentityProvider = IdentityProvider()
    monitoring: Monitoring = Monitoring()
