"""Celery, as the tournament service and the worker both set it up."""

import asyncio
import base64
import ssl
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Final
from urllib.parse import quote

from celery import Celery
from kombu.exceptions import KombuError
from redis.exceptions import RedisError

from handforhand.engine.units import Millis
from handforhand.runtime.process.running import Process
from handforhand.runtime.redis.location import Location, UnusableStore
from handforhand.runtime.rpc.addresses import address
from handforhand.runtime.rpc.failures import Unavailable
from handforhand.store.v1.journal_pb2 import Alarm

FIRE: Final = "handforhand.fire"


class BrokerUnavailable(Unavailable):
    def __init__(self, cause: Exception) -> None:
        super().__init__(f"the Celery broker is not answering: {cause}")


def celery_app(process: Process) -> Celery:
    url = process.settings.broker_url
    if url == process.settings.redis_url and process.redis.topology.is_cluster:
        raise UnusableStore("Celery's broker cannot be a Redis Cluster: give it a --broker-url")
    app = Celery("handforhand", broker=url, set_as_current=False)
    app.conf.update(
        task_default_queue="handforhand",
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,  # as when the broker is full, or has become a replica
        broker_transport_options={
            "socket_timeout": 5,  # off by default, and then a frozen broker blocks for ever
            "socket_connect_timeout": 5,
            "visibility_timeout": 60,
        },
        # Tasks that wait for their ETA must not keep out those that are due now.
        worker_prefetch_multiplier=0,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
    )
    if url.startswith(("redis", "unix:")):
        _point_at_redis(app, Location.parse(url))
    return app


def _point_at_redis(app: Celery, location: Location) -> None:
    """Celery has forms of its own for Sentinel, for TLS and for a Unix socket."""
    options = location.options
    tls = {name: value for name, value in options.items() if name.startswith("ssl_")}
    if location.uses_tls:
        tls["ssl_cert_reqs"] = ssl.CERT_REQUIRED
        app.conf.broker_use_ssl = tls
    login = ":".join(quote(options.get(part, ""), safe="") for part in ("username", "password"))
    if "path" in options:
        where = f"{quote(options['path'])}?virtual_host={options.get('db', 0)}"
        app.conf["broker_url"] = f"redis+socket://{login}@{where}"
        return
    scheme = "sentinel" if location.sentinel_name else "rediss" if location.uses_tls else "redis"
    app.conf["broker_url"] = ";".join(
        f"{scheme}://{login}@{address(*seed)}/{options.get('db', 0)}" for seed in location.seeds
    )
    if location.sentinel_name:
        to_sentinels = {"password": location.sentinel_password, "ssl": location.uses_tls, **tls}
        app.conf.broker_transport_options.update(
            master_name=location.sentinel_name,
            sentinel_kwargs={**to_sentinels, "socket_timeout": 1},
        )


class Broker:
    def __init__(self, process: Process) -> None:
        self._app = celery_app(process)
        self._app.conf.broker_transport_options["max_retries"] = 0  # the alarm is the retry
        self._publisher = ThreadPoolExecutor(1, "celery")  # publishing blocks

    async def publish(self, alarms: list[Alarm], wait: Millis) -> None:
        bodies = [base64.b64encode(alarm.SerializeToString()).decode() for alarm in alarms]
        send = partial(self._app.send_task, FIRE, bodies, countdown=max(0, wait) / 1000 or None)
        try:
            await asyncio.get_running_loop().run_in_executor(self._publisher, send)
        except (KombuError, RedisError, OSError) as error:
            raise BrokerUnavailable(error) from None

    def close(self) -> None:
        self._publisher.shutdown(cancel_futures=True)
        self._app.close()
