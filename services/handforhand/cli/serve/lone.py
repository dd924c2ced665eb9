"""One service, in this process."""

import os
import sys
from enum import StrEnum

from handforhand.cli.printing import fail
from handforhand.runtime.process.open_files import allow_many_connections
from handforhand.runtime.process.preemption import wait_for_a_free_core
from handforhand.runtime.process.settings import ServiceSettings, UnusableSetting


class Service(StrEnum):
    TABLE = "table"
    TOURNAMENT = "tournament"
    WORKER = "worker"
    GATEWAY = "gateway"


def serve_one(service: Service, settings: ServiceSettings, log_level: str) -> None:
    if not settings.redis_url or not settings.secret:
        fail("a lone service needs HANDFORHAND_REDIS_URL and HANDFORHAND_SECRET, or their flags")

    from handforhand.runtime.monitoring import tracing
    from handforhand.runtime.process import logs

    logs.configure(service, log_level)
    try:
        with tracing.as_the_variables_say(service):  # before redis-py is imported
            _serve(service, settings)
    except UnusableSetting as failure:
        fail(str(failure))
    # All is closed. A thread of gRPC's or uvloop's that woke during Python's own exit would crash.
    sys.stdout.flush()
    os._exit(0)


def _serve(service: Service, settings: ServiceSettings) -> None:
    import structlog

    from handforhand.runtime.redis.location import UnusableStore
    from handforhand.runtime.rpc import tls
    from handforhand.runtime.rpc.serving import CannotListen

    hosts = set() if service is Service.WORKER else {settings.host}
    if service is Service.GATEWAY and settings.http.port is not None:
        hosts.add(settings.http.host or settings.host)
    for host in hosts:
        if warning := tls.exposure(host, settings.tls):
            structlog.get_logger().warning(warning)
    allow_many_connections()
    wait_for_a_free_core()
    _forget_celerys_variables()
    try:
        _run(service, settings)
    except (CannotListen, UnusableStore) as failure:
        fail(str(failure))


def _forget_celerys_variables() -> None:
    """They would be another program's, and Celery lets them override what it is told."""
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]


def _run(service: Service, settings: ServiceSettings) -> None:
    from handforhand.runtime.process import running

    if service is Service.WORKER:
        from handforhand.tournament.worker import WorkerCrashed, run_worker

        try:
            run_worker(settings)
        except WorkerCrashed as crash:
            fail(str(crash))
    elif service is Service.TOURNAMENT:
        from handforhand.tournament.service import tournament_service

        running.run(tournament_service, settings)
    elif service is Service.TABLE:
        from handforhand.table.service import table_service

        running.run(table_service, settings)
    else:
        from handforhand.gateway.service import gateway

        running.run(gateway, settings)
