"""What a browser is told that pages may do: ours, and those of other sites."""

from collections.abc import Collection
from http import HTTPStatus
from typing import Final

from handforhand.runtime.rpc.http.asgi import App, Receive, Reply, Scope, Send, adding, headers_of

_POLICY: Final = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "connect", "font", "manifest")),
    "img-src 'self' data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # so no text can become markup, even by mistake
)
SAFE_HEADERS: Final = {
    "content-security-policy": "; ".join(_POLICY),
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    "referrer-policy": "no-referrer",
    "cross-origin-resource-policy": "same-origin",
    "permissions-policy": "camera=(), microphone=(), geolocation=()",
}

_PREFLIGHT: Final = {
    "access-control-allow-methods": "POST",
    "access-control-allow-headers": "authorization, content-type, connect-protocol-version, "
    "connect-timeout-ms, grpc-timeout, traceparent, tracestate, x-grpc-web, x-user-agent, "
    "content-encoding, connect-content-encoding, connect-accept-encoding, grpc-encoding, "
    "grpc-accept-encoding",
    "access-control-max-age": "7200",
}
_SHARED: Final = {
    "access-control-expose-headers": "grpc-status, grpc-message, grpc-status-details-bin, "
    "retry-after",
    "vary": "origin",
}


def shared_with(origins: Collection[str], api: App) -> App:
    """CORS. There are no cookies, so another site's page can do only what its own token allows."""

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        origin = headers_of(scope).get("origin")
        allowed = origin and ("*" in origins or origin in origins)
        if origin and allowed:
            send = adding({"access-control-allow-origin": origin, **_SHARED}, send)
        if allowed and scope["method"] == "OPTIONS":
            await Reply(HTTPStatus.NO_CONTENT, headers=_PREFLIGHT).send(send)
        else:
            await api(scope, receive, send)

    return app if origins else api
