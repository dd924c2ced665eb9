"""What an orchestrator asks of a service."""

from collections.abc import Callable
from http import HTTPStatus

from handforhand.runtime.http.asgi import Headers, Page, Reply


def probes(is_ready: Callable[[], bool]) -> dict[str, Page]:
    async def alive(_: Headers) -> Reply:
        return Reply.plain(HTTPStatus.OK, "ok")

    async def ready(_: Headers) -> Reply:
        if is_ready():
            return Reply.plain(HTTPStatus.OK, "ok")
        return Reply.plain(HTTPStatus.SERVICE_UNAVAILABLE, "not ready")

    return {"/healthz": alive, "/readyz": ready}
