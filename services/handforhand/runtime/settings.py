"""What a service needs to know. The command line gives each as a flag and as a variable."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

SHORTEST_SECRET: Final = 32


class UnusableSetting(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Tls:
    cert: Path | None = None  # with it, this process listens with TLS
    key: Path | None = None
    ca: Path | None = None  # with it, this process calls the services with TLS
    name: str = ""  # in the services' certificates, if it is not the host that each advertises


@dataclass(frozen=True, slots=True)
class Limits:
    """For each token at each gateway."""

    calls_per_second: int = 200
    player_streams: int = 100
    observer_streams: int = 2000


@dataclass(frozen=True, slots=True)
class ServiceSettings:
    redis_url: str = field(repr=False)
    broker_url: str = field(repr=False)
    secret: str = field(repr=False)  # signs tokens, and proves the services to each other
    wait_for_replicas: int = 0  # of Redis, before a commit is acknowledged
    host: str = "127.0.0.1"
    port: int = 0  # 0 is any free one: the services find each other through Redis
    advertise: str = ""  # the host by which other services reach this one, if it is not `host`
    other_secrets: tuple[str, ...] = field(default=(), repr=False)  # accepted, but sign nothing
    secret_file: Path | None = None  # where `secret` came from, if it may change there
    tls: Tls = Tls()
    health_at: tuple[str, int] | None = None  # for probes that cannot speak TLS
    public_watching: bool = False
    limits: Limits = Limits()


def checked_secret(secret: str, called: str = "the secret") -> str:
    if len(secret) < SHORTEST_SECRET:
        raise UnusableSetting(f"{called} must have at least {SHORTEST_SECRET} characters")
    return secret


def secrets_from(text: str, source: object) -> tuple[str, ...]:
    lines = filter(None, map(str.strip, text.splitlines()))
    return tuple(checked_secret(line, f"each secret in {source}") for line in lines)


def secrets_in(file: Path) -> tuple[str, ...]:
    try:
        secrets = secrets_from(file.read_text(encoding="utf-8"), file)
    except (OSError, UnicodeError) as error:
        raise UnusableSetting(f"cannot read the secrets in {file}: {error}") from None
    if not secrets:
        raise UnusableSetting(f"there is no secret in {file}")
    return secrets
