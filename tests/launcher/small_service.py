"""Answers to `serve NAME` as a service does, but only with a health check and a few log lines."""

import json
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import redis


def serve_health():
    import grpc
    from grpc_health.v1 import health, health_pb2, health_pb2_grpc

    server = grpc.server(ThreadPoolExecutor(1), options=[("grpc.so_reuseport", 0)])
    servicer = health.HealthServicer()
    servicer.set("", health_pb2.HealthCheckResponse.NOT_SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(servicer, server)
    server.add_insecure_port(f"{settings['GRPC_HOST']}:{settings['GRPC_PORT']}")
    server.start()
    while store.scard(f"up:{os.getppid()}") < 4 and not signal.sigpending():
        store.blpop(["nothing"], timeout=0.02)
    servicer.set("", health_pb2.HealthCheckResponse.SERVING)
    return server


signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
name = sys.argv[2]
settings = {
    key.removeprefix("HANDFORHAND_"): value
    for key, value in os.environ.items()
    if key.startswith("HANDFORHAND_")
}
if settings.get("BROKEN_SERVICE") == name:
    sys.exit("this service is broken")
store = redis.Redis.from_url(settings["REDIS_URL"])
store.set(f"settings:{name}", json.dumps(settings))
store.sadd(f"up:{os.getppid()}", name)
server = serve_health() if name == "gateway" else None
signal.sigwait([signal.SIGTERM])
store.sadd("stopped in good order", name)
os._exit(0)
