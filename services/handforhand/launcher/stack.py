"""Valkey and the four services, as supervised processes on this machine."""

import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Self

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

from handforhand.history.address import in_directory
from handforhand.launcher import disk, memory
from handforhand.launcher.backups.schedule import Plan, Schedule
from handforhand.launcher.caretaker import Caretaker
from handforhand.launcher.child import Program
from handforhand.launcher.data_dir import (
    claim,
    default_data_dir,
    read_or_create_secret,
    read_secret,
)
from handforhand.launcher.data_dir import secret_file as stored_secret_file
from handforhand.launcher.failure import LaunchFailed
from handforhand.launcher.inventory import Inventory
from handforhand.launcher.loops import run_aside
from handforhand.launcher.ports import LOOPBACK, Ports
from handforhand.launcher.progress import PATIENCE_SECONDS, Awaited
from handforhand.launcher.sharing import SharedPorts
from handforhand.launcher.soundness import Soundness
from handforhand.launcher.supervisor import Report, Supervisor
from handforhand.launcher.valkey import Valkey, launch_valkey
from handforhand.runtime.process.settings import Tls
from handforhand.runtime.redis.client import probe
from handforhand.runtime.redis.location import UnusableStore
from handforhand.runtime.redis.pipeline import StoreUnavailable
from handforhand.runtime.rpc.addresses import address, url

__all__ = ["LaunchFailed", "LocalStack", "default_data_dir", "read_secret"]

SERVICES = ("table", "tournament", "worker", "gateway")
HANDFORHAND = (sys.executable, "-P", "-m", "handforhand.cli")  # -P: no imports from the directory

_ANSWER_SECONDS = 5.0
_BROKER_DATABASE = 1
_ONLY_FOR_LONE_SERVICES = "INTERNAL_HOST", "INTERNAL_PORT", "ADVERTISE_HOST", "REDIS_PASSWORD_FILE"
_LOOPBACK_OF_WILDCARD = {"0.0.0.0": LOOPBACK, "::": "::1"}


def _report_on_stderr(message: str) -> None:
    with suppress(OSError):  # it may be a file on the disk that is full
        print(message, file=sys.stderr)


class LocalStack:
    """Entering returns once the gateway serves. Leaving stops the services, and then Valkey.

    `report` hears of fetches and restarts, the latter from the supervisor's thread. A `secret`
    that is given is used in place of the stored one, and is not stored. `settings` are more
    variables for the services, named without their HANDFORHAND_; those that the stack decides
    for itself are left out.

    The gateway listens with the certificate in `tls`. The other services do so only if it has an
    authority too, by which they can be called. The gateway's /metrics has those of all four.

    `replicas` says how many there are of a service, if not one. The second gateway is called
    "gateway-2", and all of them listen on the same ports.

    The embedded Valkey refuses play once it takes `store_memory` bytes. By default that is half of
    the machine's, which leaves the rest for a rewrite or a backup. A stack that
    `needs_its_history` refuses to start with any other than the one that its store has moved to.
    """

    address: str
    http_url: str  # from this machine
    secret: str
    redis_url: str

    def __init__(
        self,
        data_dir: Path,
        *,
        grpc_host: str = LOOPBACK,
        grpc_port: int = 0,
        http_host: str = "",
        http_port: int = 0,
        redis_url: str | None = None,
        broker_url: str | None = None,
        secret: str | None = None,
        secret_file: Path | None = None,
        log_level: str = "info",
        tls: Tls | None = None,
        health_port: int | None = None,
        metrics_host: str = LOOPBACK,
        metrics_port: int | None = None,
        settings: Mapping[str, object] | None = None,
        replicas: Mapping[str, int] | None = None,
        backups: Plan | None = None,
        store_memory: int = 0,
        needs_its_history: bool = False,
        report: Report = _report_on_stderr,
        command: Sequence[str] = HANDFORHAND,
    ) -> None:
        self._data_dir = data_dir.absolute()
        self._host = grpc_host.strip("[]")
        self._port = grpc_port
        self._http_host, self._http_port = http_host.strip("[]") or self._host, http_port
        self._secret_file = secret_file
        self._given_redis_url = redis_url
        self._given_broker_url = broker_url
        self._given_secret = secret
        self._log_level = log_level
        self._tls, self._health_port = tls or Tls(), health_port
        self._metrics_host, self._metrics_port = metrics_host.strip("[]"), metrics_port
        self._settings = settings or {}
        self.replicas = dict.fromkeys(SERVICES, 1) | dict(replicas or {})
        self._services = {  # by the name of each process
            f"{service}-{number}" if number > 1 else service: service
            for service, count in self.replicas.items()
            for number in range(1, count + 1)
        }
        self._shares_ports = self.replicas["gateway"] > 1
        self._backups, self._store_memory = backups, store_memory
        self._soundness = Soundness(self._data_dir, backups.directory if backups else None, report)
        self._needs_its_history = needs_its_history
        self._valkey: Valkey | None = None
        self._report = report
        self._command = command
        self.log_dir = self._data_dir / "logs"

    def __enter__(self) -> Self:
        with ExitStack() as running:
            try:
                self._launch(running)
            except OSError as error:
                raise LaunchFailed(f"Cannot start in {self._data_dir}: {error}") from error
            self._running = running.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    def pids(self) -> dict[str, int]:
        """By name: "valkey" if it is embedded, and each replica, unless it awaits its restart."""
        return self._supervisor.pids()

    def _launch(self, running: ExitStack) -> None:
        lock = running.enter_context(claim(self._data_dir))
        history_url = str(self._settings.get("HISTORY_URL") or "")
        used = Inventory(
            games=not self._given_redis_url,
            history=not history_url,
            secret=not self._given_secret,
            games_elsewhere=bool(self._given_redis_url),
            history_elsewhere=bool(history_url),
        )
        if used.games:
            self._soundness.prepare()
        else:
            disk.require_writable(self._data_dir)
        if used.history:
            self._soundness.require_history()
        if used.secret:
            self._soundness.require_secret()
        self.secret = self._given_secret or read_or_create_secret(self._data_dir)
        afterwards = running.enter_context(ExitStack())  # once the processes have stopped
        self._supervisor = running.enter_context(
            Supervisor(self.log_dir, self._report, inherited_files=[lock])
        )
        self.redis_url, broker_url = self._provide_redis()
        if self._needs_its_history:
            self._soundness.require_paired(self.redis_url, history_url, is_embedded=used.games)
        self._choose_ports()
        broker_url = self._given_broker_url or broker_url
        programs = [self._program(name, broker_url) for name in self._services]
        self._supervisor.launch(
            programs, until=self._is_up, timeout=PATIENCE_SECONDS, awaited=self._awaited
        )
        if self._shares_ports:
            ports = self._port, self._http_port, self._health_port, self._metrics_port
            shared = SharedPorts(set(filter(None, ports)), self._gateways)
            running.enter_context(shared.watched(self._report))
        schedule = None
        if self._backups:
            schedule = Schedule(self._data_dir, self._backups, self._report)
            afterwards.callback(schedule.close)
        self.caretaker = Caretaker(
            self._data_dir,
            used,
            self.redis_url,
            self._valkey,
            self._soundness,
            schedule,
            self._report,
        )
        self.caretaker.start()
        afterwards.callback(self.caretaker.back_up_last_play)
        running.callback(self.caretaker.stop)

    def _provide_redis(self) -> tuple[str, str]:
        """The URLs for the journals and, unless another is given, for the broker."""
        if url := self._given_redis_url:
            try:
                run_aside(probe(url, bool(self._settings.get("DURABILITY_ELSEWHERE"))))
            except (StoreUnavailable, UnusableStore) as error:
                raise LaunchFailed(f"Cannot use the server at --redis-url: {error}") from error
            return url, url
        self._valkey = valkey = launch_valkey(
            self._supervisor,
            self._data_dir / "valkey",
            self._report,
            self._soundness,
            most_memory=self._store_memory or memory.total() // 2,
        )
        return valkey.url(), valkey.url(_BROKER_DATABASE)

    def _choose_ports(self) -> None:
        """Checked here, or another server on a port could answer for ours."""
        with Ports() as ports:
            self._port = ports.take(self._host, self._port)
            self._http_port = ports.take(self._http_host, self._http_port)
            if self._tls.cert or self._health_port:  # the certificate need not be good for loopback
                self._health_port = ports.take(LOOPBACK, self._health_port or 0)
            if self._metrics_port:
                ports.take(self._metrics_host, self._metrics_port)
            self._inner_metrics = {
                name: ports.take(LOOPBACK)
                for name, service in self._services.items()
                if service != "gateway" or self._shares_ports
            }
        self.address = address(self._host, self._port)
        here = _LOOPBACK_OF_WILDCARD.get(self._http_host, self._http_host)
        self.http_url = url(here, self._http_port, tls=bool(self._tls.cert))

    def _program(self, name: str, broker_url: str) -> Program:
        service = self._services[name]
        siblings = [port for other, port in self._inner_metrics.items() if other != name]
        file = self._secret_file or (not self._given_secret and stored_secret_file(self._data_dir))
        tls = self._tls if service == "gateway" or self._tls.ca else Tls()
        gateways = {
            "GRPC_HOST": self._host,
            "GRPC_PORT": self._port,
            "HTTP_HOST": self._http_host,
            "HTTP_PORT": self._http_port,
            "HEALTH_PORT": self._health_port,
            "METRICS_HOST": self._metrics_host,
            "METRICS_SIBLINGS": ",".join(f"{LOOPBACK}:{port}" for port in siblings),
            "METRICS_PORT": self._metrics_port,
            "SHARE_PORTS": self._shares_ports,
        }
        decided = {
            "REDIS_URL": self.redis_url,
            "BROKER_URL": broker_url,
            "HISTORY_URL": self._settings.get("HISTORY_URL") or in_directory(self._data_dir),
            "SECRET": None if file else self._given_secret,
            "SECRET_FILE": file,
            "LOG_LEVEL": self._log_level,
            "TLS_CERT": tls.cert,
            "TLS_KEY": tls.key,
            "TLS_CA": tls.ca,
            "TLS_NAME": tls.name,
            "OWN_METRICS_PORT": self._inner_metrics.get(name),
            "PROCESS_NAME": name if self.replicas[service] > 1 else None,
            **dict.fromkeys(_ONLY_FOR_LONE_SERVICES),
            **(gateways if service == "gateway" else dict.fromkeys(gateways)),
        }
        environment = _environment({**self._settings, **decided})
        # Not in the user's directory: Celery imports from where it runs, even under -P.
        return Program(name, [*self._command, "serve", service], self.log_dir, environment)

    def _awaited(self) -> Awaited:
        """The gateway is ready only after the others."""
        late = [name for name, port in self._inner_metrics.items() if not _is_ready(port)]
        return Awaited(
            f"services to start ({', '.join(late or ['gateway'])})", len(self._services) - len(late)
        )

    def _gateways(self) -> list[int]:
        return [pid for name, pid in self.pids().items() if self._services.get(name) == "gateway"]

    def _is_up(self) -> bool:
        """A gateway serves once there is one of each service, so any more are asked themselves."""
        several = [name for name, service in self._services.items() if self.replicas[service] > 1]
        return self._gateway_serves() and all(_is_ready(self._inner_metrics[n]) for n in several)

    def _gateway_serves(self) -> bool:
        target = address(_LOOPBACK_OF_WILDCARD.get(self._host, self._host), self._port)
        if self._health_port:
            target = address(LOOPBACK, self._health_port)
        # A connection of its own each time: a shared one backs off after every refusal.
        options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
        with grpc.insecure_channel(target, options) as channel:
            check = channel.unary_unary(
                "/grpc.health.v1.Health/Check",
                HealthCheckRequest.SerializeToString,
                HealthCheckResponse.FromString,
            )
            try:
                reply = check(HealthCheckRequest(), timeout=_ANSWER_SECONDS)
            except grpc.RpcError:
                return False
        return bool(reply.status == HealthCheckResponse.SERVING)


def _is_ready(port: int) -> bool:
    try:
        with closing(HTTPConnection(LOOPBACK, port, timeout=1)) as connection:
            connection.request("GET", "/readyz")
            return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False


def _environment(settings: Mapping[str, object]) -> dict[str, str]:
    """An empty setting hides a variable that the launcher has."""
    environment = {**os.environ, "PYTHONUNBUFFERED": "1"}
    for name, value in settings.items():
        environment.pop(variable := f"HANDFORHAND_{name}", None)
        if value:
            environment[variable] = str(value.absolute() if isinstance(value, Path) else value)
    return environment
