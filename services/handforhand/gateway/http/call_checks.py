"""Telling a caller what is wrong with the form of a call. Connect alone gives a bare status."""

import json
from collections.abc import Iterable
from http import HTTPStatus
from typing import Final
from urllib.parse import quote

from google.rpc.code_pb2 import UNIMPLEMENTED

from handforhand.gateway.http import grpc_web_text
from handforhand.gateway.http.grpc_web_text import TEXT
from handforhand.runtime.rpc.http.asgi import App, Receive, Reply, Scope, Send, headers_of
from handforhand.runtime.rpc.methods import Method

_WEB: Final = "application/grpc-web"
_GRPC_WEB: Final = (_WEB, f"{_WEB}+proto", f"{_WEB}+json", TEXT, f"{TEXT}+proto")


def checking_form(methods: Iterable[Method], api: App) -> App:
    by_path = {method.path: method for method in methods}

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        kind = headers_of(scope).get("content-type", "").partition(";")[0].strip().lower()
        if (method := by_path.get(scope["path"])) is None:
            advice = "there is no such call: a path is like /handforhand.v1.TableService/GetTable"
            return await _reply(HTTPStatus.NOT_FOUND, advice, kind).send(send)
        if objection := _objection(method, scope["method"], kind):
            return await objection.send(send)
        scope["headers"] = [*filter(_is_passed_on, scope["headers"]), _content_type(kind)]
        if kind.startswith(TEXT):
            return await grpc_web_text.translate(api, method, scope, receive, send)
        return await api(scope, receive, send)

    return app


def _content_type(kind: str) -> tuple[bytes, bytes]:
    return b"content-type", kind.encode()


def _is_passed_on(header: tuple[bytes, bytes]) -> bool:
    """Connect reads every header as UTF-8, and none that we use is more than ASCII.

    It would also compress each answer, at a cost to every action, and to a size that tells of the
    cards and tokens in it.
    """
    name, value = header
    return value.isascii() and name != b"content-type" and not name.endswith(b"accept-encoding")


def _objection(method: Method, verb: str, kind: str) -> Reply | None:
    if method.streams_requests:
        advice = f"{method.name} streams both ways, which needs gRPC or a WebSocket: "
        advice += "here, use Follow and Act"
        return _reply(HTTPStatus.NOT_IMPLEMENTED, advice, kind)
    if verb != "POST":
        return _reply(HTTPStatus.METHOD_NOT_ALLOWED, "every call is a POST", allow="POST")
    prefix = "application/connect+" if method.streams_responses else "application/"
    if kind not in (f"{prefix}json", f"{prefix}proto", *_GRPC_WEB):
        advice = f"{method.name} needs the content-type {prefix}json, {prefix}proto or {_WEB}"
        return _reply(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, advice)
    return None


def _reply(status: HTTPStatus, message: str, kind: str = "", **headers: str) -> Reply:
    if kind in _GRPC_WEB:
        trailers = {"grpc-status": str(UNIMPLEMENTED), "grpc-message": quote(message)}
        return Reply(HTTPStatus.OK, headers={"content-type": kind, **trailers})
    body = json.dumps({"code": "unimplemented", "message": message}).encode()
    return Reply(status, body, {"content-type": "application/json", **headers})
