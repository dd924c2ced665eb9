"""Telling a caller what is wrong with the form of a call. Connect alone gives a bare status."""

import json
from collections.abc import Iterable
from http import HTTPStatus

from handforhand.runtime.rpc.http.asgi import App, Receive, Reply, Scope, Send, headers_of
from handforhand.runtime.rpc.methods import Method


def checking_form(methods: Iterable[Method], api: App) -> App:
    by_path = {method.path: method for method in methods}

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if objection := _objection(by_path.get(scope["path"]), scope):
            await objection.send(send)
        else:
            # Connect reads every header as UTF-8, and none that we use is more than ASCII.
            scope["headers"] = [header for header in scope["headers"] if header[1].isascii()]
            await api(scope, receive, send)

    return app


def _objection(method: Method | None, scope: Scope) -> Reply | None:
    if method is None:
        advice = "there is no such call: a path is like /handforhand.v1.TableService/GetTable"
        return _reply(HTTPStatus.NOT_FOUND, advice)
    if method.streams_requests:
        advice = f"{method.name} streams both ways, which needs gRPC: here, use Follow and Act"
        return _reply(HTTPStatus.NOT_IMPLEMENTED, advice)
    if scope["method"] != "POST":
        return _reply(HTTPStatus.METHOD_NOT_ALLOWED, "every call is a POST", allow="POST")
    prefix = "application/connect+" if method.streams_responses else "application/"
    kinds = f"{prefix}json", f"{prefix}proto"
    if headers_of(scope).get("content-type", "").partition(";")[0].strip().lower() not in kinds:
        advice = f"{method.name} needs the content-type {' or '.join(kinds)}"
        return _reply(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, advice)
    return None


def _reply(status: HTTPStatus, message: str, **headers: str) -> Reply:
    body = json.dumps({"code": "unimplemented", "message": message}).encode()
    return Reply(status, body, {"content-type": "application/json", **headers})
