"""The whole stack, and what its operator is told at the start."""

import math
import shlex
import signal
import sys
import threading
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Final
from urllib.parse import urlsplit

import typer

from handforhand.cli.printing import fail, warn
from handforhand.cli.remote.calling.credentials import mint_operator
from handforhand.cli.serve import phones
from handforhand.gateway.security.tokens import DAY_SECONDS
from handforhand.launcher import cores
from handforhand.launcher.backups import shelf
from handforhand.launcher.backups.schedule import Plan
from handforhand.launcher.disk import MB
from handforhand.launcher.history_file import HISTORY
from handforhand.launcher.ports import available_port
from handforhand.launcher.stack import LaunchFailed, LocalStack, default_data_dir
from handforhand.runtime.process.settings import ServiceSettings
from handforhand.runtime.rpc.tls import exposure

USUAL_HTTP_PORT: Final = 8080


def backup_plan(
    data_dir: Path | None, backup_dir: Path | None, minutes: float, most_kept: int
) -> Plan | None:
    if not math.isfinite(minutes * 60):
        fail("--backup-minutes must be a number of minutes")
    directory = backup_dir or (data_dir or default_data_dir()) / shelf.USUAL_PLACE
    return Plan(directory.absolute(), minutes * 60, most_kept) if minutes else None


def serve_all(
    data_dir: Path | None,
    settings: ServiceSettings,
    log_level: str,
    passed_on: Mapping[str, object],
    backups: Plan | None,
    store_megabytes: int | None,
    core_count: int | None,
) -> None:
    elsewhere = _kept_elsewhere(settings)
    if len(elsewhere) == 2:
        backups = None
    if settings.wait_for_replicas and not settings.redis_url:
        fail("the embedded server has no replicas to wait for: give --redis-url")
    if settings.tls.ca and not settings.tls.cert:
        fail("with --tls-ca the services need a --tls-cert and --tls-key to listen with")
    http_host = settings.http.host or settings.host
    for host in {settings.host, http_host}:
        if warning := exposure(host, settings.tls):
            warn(warning)
    port, public_url = phones.where_to_meet(http_host, http_port(http_host, settings), settings)
    settings = replace(settings, public_url=public_url)
    stack = LocalStack(
        data_dir or default_data_dir(),
        grpc_host=settings.host,
        grpc_port=settings.port,
        http_host=http_host,
        http_port=port,
        redis_url=settings.redis_url,
        broker_url=settings.broker_url,
        secret=settings.secret,
        secret_file=settings.secret_file,
        log_level=log_level,
        tls=settings.tls,
        health_port=settings.health_at[1] if settings.health_at else None,
        metrics_host=settings.monitoring.host,
        metrics_port=settings.monitoring.port,
        settings={**passed_on, "PUBLIC_URL": public_url},
        replicas=cores.replicas_for(core_count or cores.usable()),
        backups=backups,
        needs_its_history=True,
        store_memory=(store_megabytes or 0) * MB,
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with stack:
            typer.echo(_welcome(stack, data_dir, settings, _about(backups, elsewhere)))
            threading.Event().wait()
    except KeyboardInterrupt:
        typer.echo("Stopped.")
    except LaunchFailed as failure:
        fail(str(failure), trusted=True)


def http_port(host: str, settings: ServiceSettings) -> int:
    """Whoever will take any port for gRPC does not want the usual one for HTTP."""
    if settings.http.port is not None or not settings.port:
        return settings.http.port or 0
    if urlsplit(settings.public_url).port == USUAL_HTTP_PORT:
        return USUAL_HTTP_PORT  # on any other, every link would lead to whoever has taken it
    try:
        return available_port(host.strip("[]"), USUAL_HTTP_PORT)
    except LaunchFailed:
        return 0


def _kept_elsewhere(settings: ServiceSettings) -> list[str]:
    urls = {"your Redis": settings.redis_url, "your PostgreSQL": settings.history_url}
    return [store for store, url in urls.items() if url]


def _about(backups: Plan | None, elsewhere: list[str]) -> str:
    said = f"{backups.directory}, every {backups.every_seconds / 60:g} min" if backups else "none"
    return f"{said}; back up {' and '.join(elsewhere)} yourself" if elsewhere else said


def _welcome(
    stack: LocalStack, data_dir: Path | None, settings: ServiceSettings, backups: str
) -> str:
    """A token is shown only on a terminal: any other output may be somebody's log."""
    flag = f" --data-dir {shlex.quote(str(data_dir.absolute()))}" if data_dir else ""
    games = "in the Redis at --redis-url" if settings.redis_url else stack.log_dir.parent
    history = "at --history-url" if settings.history_url else stack.log_dir.parent / HISTORY
    app = settings.public_url or stack.http_url
    in_links = f", and {app} in links" if app != stack.http_url else ""
    several = "".join(f", {n} {name} replicas" for name, n in stack.replicas.items() if n > 1)
    if sys.stdout.isatty():
        token = mint_operator(stack.secret, DAY_SECONDS, is_renewable=True).token
        directing = (
            "To direct, open this link within a day. That browser then stays signed in:\n"
            f"  {app}/#/join/{token}"
        )
    else:
        directing = f"To direct, open {app}/#/join/TOKEN with that token."
    return (
        f"handforhand is serving gRPC on {stack.address}{several}\n"
        f"  web     {stack.http_url}{in_links}\n"
        f"  games   {games}\n"
        f"  history {history}\n"
        f"  backups {backups}\n"
        f"  logs    {stack.log_dir}\n"
        f"The operator's token: handforhand token operator{flag}\n"
        f"{directing}\n"
        "Ctrl-C stops it. Hands under way carry on at the next start."
    )
