"""`handforhand serve`: the whole stack on this machine, or one service of it.

The flags here say what runs, and where. The rest are declared in runtime/process/settings.py.
"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from handforhand.cli import options
from handforhand.cli.options import DEFAULT_PORT, LogLevel
from handforhand.cli.printing import fail
from handforhand.cli.serve import flags
from handforhand.cli.serve.lone import Service, serve_one
from handforhand.runtime.process import extras
from handforhand.runtime.process.settings import (
    UnusableSetting,
    checked_secret,
    password_in,
    secrets_in,
)
from handforhand.runtime.rpc.addresses import with_password


def _option(variable: str, help: str, panel: str | None = None, **more: Any) -> Any:
    return typer.Option(envvar=f"HANDFORHAND_{variable}", help=help, rich_help_panel=panel, **more)


def _port(variable: str, panel: str | None = None) -> Any:
    return _option(variable, "Its port; 0 is any free one.", panel, min=0, max=65535)


@flags.with_declared_flags
def serve(
    service: Annotated[
        Service | None,
        typer.Argument(help="Run only this service, as a container does.", show_default="all"),
    ] = None,
    data_dir: options.DataDir = None,
    grpc_host: Annotated[str, _option("GRPC_HOST", "Where the gateway listens.")] = "127.0.0.1",
    grpc_port: Annotated[int, _port("GRPC_PORT")] = DEFAULT_PORT,
    cores: Annotated[
        int | None,
        _option(
            "CORES",
            "Run as many gateways and other services as this many cores can use.",
            min=1,
            show_default="all that it may use",
        ),
    ] = None,
    secret: options.Secret = None,
    log_level: options.Logging = LogLevel.INFO,
    redis_url: Annotated[
        str,
        _option(
            "REDIS_URL",
            "Use this Redis or Valkey, 7.0 or later.",
            "Redis",
            show_default="an embedded Valkey",
        ),
    ] = "",
    broker_url: Annotated[
        str, _option("BROKER_URL", "Celery's broker.", "Redis", show_default="the same Redis")
    ] = "",
    redis_password_file: Annotated[
        Path | None,
        _option("REDIS_PASSWORD_FILE", "The password, for those URLs if they have none.", "Redis"),
    ] = None,
    internal_host: Annotated[
        str,
        _option("INTERNAL_HOST", "Where a table or tournament service listens.", "A lone service"),
    ] = "127.0.0.1",
    internal_port: Annotated[int, _port("INTERNAL_PORT", "A lone service")] = 0,
    advertise_host: Annotated[
        str,
        _option(
            "ADVERTISE_HOST",
            "The name by which the others reach it.",
            "A lone service",
            show_default="where it listens",
        ),
    ] = "",
    health_port: Annotated[
        int | None,
        _option(
            "HEALTH_PORT",
            "Also answer gRPC health checks here, on --internal-host and without TLS.",
            "Monitoring",
            min=1,
            max=65535,
        ),
    ] = None,
    backup_dir: Annotated[
        Path | None,
        _option(
            "BACKUP_DIR",
            "Where backups go. Another disk is best.",
            "Backups",
            show_default="backups/ in the data directory",
        ),
    ] = None,
    backup_minutes: Annotated[
        float, _option("BACKUP_MINUTES", "Between backups; 0 takes none.", "Backups", min=0)
    ] = 60,
    backups_kept: Annotated[
        int,
        _option(
            "BACKUPS_KEPT",
            "The most that are kept, spread over hours, days, weeks and months.",
            "Backups",
            min=1,
        ),
    ] = 20,
    store_megabytes: Annotated[
        int | None,
        _option(
            "STORE_MEGABYTES",
            "The memory at which the embedded Valkey refuses more play.",
            "Redis",
            min=1,
            max=10**9,
            show_default="half of the machine's",
        ),
    ] = None,
    **given: Any,
) -> None:
    """Run the server until Ctrl-C. Started again on the same data, it carries on.

    The second example lets in phones on the room's network, without encryption.

    Examples:

    handforhand serve --data-dir ./poker

    handforhand serve --http-host 0.0.0.0
    """
    with extras.hidden("rich"):
        import structlog  # noqa: F401

    from handforhand.runtime.rpc import tls

    listens_inside = service not in (None, Service.GATEWAY)
    try:
        settings = flags.settings_from(given)
        tls.check(settings.tls)
        if redis_password_file:
            password = password_in(redis_password_file)
            redis_url, broker_url = (with_password(u, password) for u in (redis_url, broker_url))
        settings = replace(
            settings,
            service=service or "",
            monitoring=replace(settings.monitoring, host=settings.monitoring.host or internal_host),
            redis_url=redis_url,
            broker_url=broker_url or redis_url,
            secret=_signing_secret(secret, settings.secret_file),
            host=internal_host if listens_inside else grpc_host,
            port=internal_port if listens_inside else grpc_port,
            advertise=advertise_host,
            health_at=(internal_host, health_port) if health_port else None,
        )
    except UnusableSetting as failure:
        fail(str(failure))
    if service:
        serve_one(service, settings, log_level)
    else:
        with extras.hidden("opentelemetry"):  # from redis-py
            from handforhand.cli.serve.whole import backup_plan, serve_all

        backups = backup_plan(data_dir, backup_dir, backup_minutes, backups_kept)
        passed_on = flags.as_variables(given)
        serve_all(data_dir, settings, log_level, passed_on, backups, store_megabytes, cores)


def _signing_secret(given: str | None, file: Path | None) -> str:
    if given is None:
        return secrets_in(file)[0] if file else ""
    if file:
        raise UnusableSetting("give --secret or --secret-file, not both")
    return checked_secret(given)
