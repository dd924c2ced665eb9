"""`handforhand serve`: the whole stack on this machine, or one service of it."""

import shlex
import signal
import threading
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

from handforhand.cli import options, safeguards
from handforhand.cli.options import DEFAULT_PORT, LogLevel
from handforhand.cli.printing import fail, warn
from handforhand.runtime.settings import (
    Limits,
    ServiceSettings,
    Tls,
    UnusableSetting,
    checked_secret,
    secrets_from,
    secrets_in,
)

if TYPE_CHECKING:
    from handforhand.cli.local.stack import LocalStack

_USUAL: Final = Limits()


class Service(StrEnum):
    TABLE = "table"
    TOURNAMENT = "tournament"
    WORKER = "worker"
    GATEWAY = "gateway"


def serve(
    service: Annotated[
        Service | None,
        typer.Argument(help="Run only this service, as a container does.", show_default="all"),
    ] = None,
    data_dir: options.DataDir = None,
    grpc_host: Annotated[
        str, typer.Option(envvar="HANDFORHAND_GRPC_HOST", help="Where the gateway listens.")
    ] = "127.0.0.1",
    grpc_port: Annotated[
        int,
        typer.Option(
            envvar="HANDFORHAND_GRPC_PORT", min=0, max=65535, help="Its port; 0 is any free one."
        ),
    ] = DEFAULT_PORT,
    redis_url: Annotated[
        str | None,
        typer.Option(
            envvar="HANDFORHAND_REDIS_URL",
            help="Use this Redis or Valkey, 7.0 or later.",
            show_default="an embedded Valkey",
        ),
    ] = None,
    broker_url: Annotated[
        str | None,
        typer.Option(
            envvar="HANDFORHAND_BROKER_URL", help="Celery's broker.", show_default="the same Redis"
        ),
    ] = None,
    wait_for_replicas: Annotated[
        int,
        typer.Option(
            envvar="HANDFORHAND_WAIT_FOR_REPLICAS",
            min=0,
            help="Acknowledge nothing until this many Redis replicas have it.",
        ),
    ] = 0,
    secret: options.Secret = None,
    internal_host: Annotated[
        str,
        typer.Option(
            envvar="HANDFORHAND_INTERNAL_HOST",
            help="Where a lone table or tournament service listens for the others.",
        ),
    ] = "127.0.0.1",
    internal_port: Annotated[
        int,
        typer.Option(
            envvar="HANDFORHAND_INTERNAL_PORT",
            min=0,
            max=65535,
            help="Its port; 0 is any free one.",
        ),
    ] = 0,
    advertise_host: Annotated[
        str,
        typer.Option(
            envvar="HANDFORHAND_ADVERTISE_HOST",
            help="The name by which the others reach it.",
            show_default="where it listens",
        ),
    ] = "",
    log_level: options.Logging = LogLevel.INFO,
    other_secrets: safeguards.OtherSecrets = "",
    secret_file: safeguards.SecretFile = None,
    public_watching: safeguards.PublicWatching = False,
    tls_cert: safeguards.TlsCert = None,
    tls_key: safeguards.TlsKey = None,
    tls_ca: safeguards.TlsCa = None,
    tls_name: safeguards.TlsName = "",
    health_port: safeguards.HealthPort = None,
    calls_per_second: safeguards.CallsPerSecond = _USUAL.calls_per_second,
    player_streams: safeguards.PlayerStreams = _USUAL.player_streams,
    observer_streams: safeguards.ObserverStreams = _USUAL.observer_streams,
) -> None:
    """Run the server until Ctrl-C. Started again on the same data, it carries on.

    Example: handforhand serve --data-dir ./poker --grpc-port 50051
    """
    from handforhand.runtime.tls import check, exposure

    tls = Tls(tls_cert, tls_key, tls_ca, tls_name)
    try:
        check(tls)
        secret = _signing_secret(secret, secret_file)
        others = secrets_from(other_secrets, "--other-secrets")
    except UnusableSetting as failure:
        fail(str(failure))
    if service is None:
        from handforhand.cli.local.stack import LocalStack, default_data_dir

        if wait_for_replicas and not redis_url:
            fail("the embedded server has no replicas to wait for: give --redis-url")
        if tls_ca and not tls_cert:
            fail("with --tls-ca the services need a --tls-cert and --tls-key to listen with")
        if warning := exposure(grpc_host, tls):
            warn(warning)
        passed_on: dict[str, object] = {
            "WAIT_FOR_REPLICAS": wait_for_replicas,
            "OTHER_SECRETS": other_secrets,
            "PUBLIC_WATCHING": public_watching,
            "CALLS_PER_SECOND": calls_per_second,
            "PLAYER_STREAMS": player_streams,
            "OBSERVER_STREAMS": observer_streams,
        }
        if secret_file:
            passed_on |= {"SECRET": "", "SECRET_FILE": secret_file.absolute()}
        stack = LocalStack(
            data_dir or default_data_dir(),
            grpc_host=grpc_host,
            grpc_port=grpc_port,
            redis_url=redis_url,
            broker_url=broker_url,
            secret=secret,
            log_level=log_level,
            tls=tls,
            health_port=health_port,
            settings={name: str(value) for name, value in passed_on.items()},
        )
        _serve_all(stack, data_dir, embedded=redis_url is None)
        return
    if not redis_url or not secret:
        fail("a lone service needs HANDFORHAND_REDIS_URL and HANDFORHAND_SECRET, or their flags")
    where = (grpc_host, grpc_port) if service is Service.GATEWAY else (internal_host, internal_port)
    settings = ServiceSettings(
        redis_url,
        broker_url or redis_url,
        secret,
        wait_for_replicas,
        *where,
        advertise_host,
        other_secrets=others,
        secret_file=secret_file,
        tls=tls,
        health_at=(internal_host, health_port) if health_port else None,
        public_watching=public_watching,
        limits=Limits(calls_per_second, player_streams, observer_streams),
    )
    _serve_one(service, settings, log_level)


def _signing_secret(given: str | None, file: Path | None) -> str | None:
    if given is None:
        return secrets_in(file)[0] if file else None
    if file:
        raise UnusableSetting("give --secret or --secret-file, not both")
    return checked_secret(given)


def _serve_all(stack: "LocalStack", data_dir: Path | None, embedded: bool) -> None:
    from handforhand.cli.local.stack import LaunchFailed

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    flag = f" --data-dir {shlex.quote(str(data_dir.absolute()))}" if data_dir else ""
    try:
        with stack:
            typer.echo(
                f"handforhand is serving gRPC on {stack.address}\n"
                f"  games   {stack.log_dir.parent if embedded else 'in the Redis at --redis-url'}\n"
                f"  logs    {stack.log_dir}\n"
                f"The operator's token: handforhand token operator{flag}\n"
                "Ctrl-C stops it. Hands under way carry on at the next start."
            )
            threading.Event().wait()
    except KeyboardInterrupt:
        typer.echo("Stopped.")
    except LaunchFailed as failure:
        fail(str(failure), trusted=True)


def _serve_one(service: Service, settings: ServiceSettings, log_level: str) -> None:
    import structlog

    from handforhand.runtime import logs, node, tls
    from handforhand.runtime.serving import CannotListen
    from handforhand.runtime.store import UnusableStore

    logs.configure(service, log_level)
    if service is not Service.WORKER and (warning := tls.exposure(settings.host, settings.tls)):
        structlog.get_logger().warning(warning)
    try:
        if service is Service.WORKER:
            from handforhand.tournament.worker import run_worker

            run_worker(settings)
        elif service is Service.TOURNAMENT:
            from handforhand.tournament.service import tournament_service

            node.run(tournament_service, settings)
        elif service is Service.TABLE:
            from handforhand.table.service import table_service

            node.run(table_service, settings)
        else:
            from handforhand.gateway.service import gateway

            node.run(gateway, settings)
    except (CannotListen, UnusableStore) as failure:
        fail(str(failure))
