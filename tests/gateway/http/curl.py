"""Calling the HTTP port as any script could: with nothing but HTTP and JSON."""

import json
import socket
import ssl
import struct
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from urllib.parse import urlsplit

from websockets.sync.client import connect

from tests.e2e.cardroom import PATIENCE

END_OF_STREAM = 2


@dataclass
class Response:
    status: int
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def reason(self):
        return "OK" if self.status == 200 else reason_of(self.json)


def reason_of(error):
    return error["details"][0]["debug"]["reason"]


def envelope(body):
    return struct.pack(">BI", 0, len(body)) + body


def encoded(request):
    return request if isinstance(request, bytes) else json.dumps(request).encode()


@dataclass
class Talk:
    """On a WebSocket. Iterating gives what the server says."""

    wire: object

    def say(self, *messages):
        for message in messages:
            self.wire.send(encoded(message), text=True)

    def __iter__(self):
        return self

    def __next__(self):
        return json.loads(self.wire.recv(PATIENCE))

    def ask(self, call, **request):
        self.say({"call": call, "id": 7, "request": request})
        return next(message for message in self if message.get("id") == 7)

    def outcome(self):
        """Of its start."""
        return next(self).get("end", {}).get("failure", {}).get("reason", "OK")

    def ending(self):
        return first(self, "end").get("failure", {}).get("reason", "OK")


@dataclass
class Curl:
    url: str
    token: str = ""
    ca: Path | None = None
    headers: dict = field(default_factory=dict)

    def with_token(self, token):
        return replace(self, token=token)

    def with_headers(self, headers):
        return replace(self, headers=self.headers | headers)

    def request(self, verb, path, body=None, headers=None):
        with self._open(verb, path, body, headers or {}) as response:
            return Response(response.status, response.headers, response.read())

    def get(self, path):
        return self.request("GET", path)

    def post(self, method, request, kind="application/json"):
        path = f"/handforhand.v1.{method}"
        return self.request("POST", path, encoded(request), {"content-type": kind})

    def call(self, method, **request):
        response = self.post(method, request)
        assert response.status == 200, response.body
        return response.json

    @contextmanager
    def stream(self, method, request):
        """Gives its messages, and last {"end": ...}."""

        def messages():
            flags = 0
            while flags != END_OF_STREAM:
                flags, size = struct.unpack(">BI", response.read(5))
                message = json.loads(response.read(size))
                yield {"end": message} if flags == END_OF_STREAM else message

        body, kind = envelope(encoded(request)), {"content-type": "application/connect+json"}
        with self._open("POST", f"/handforhand.v1.{method}", body, kind) as response:
            assert response.status == 200
            yield messages()

    def stream_outcome(self, method, request):
        with self.stream(method, request) as messages:
            error = next(messages).get("end", {}).get("error")
        return reason_of(error) if error else "OK"

    @contextmanager
    def websocket(self, method, *requests, **options):
        """It has sent the token and the requests, if there are any."""
        url = f"{self.url.replace('http', 'ws', 1)}/handforhand.v1.{method}"
        trusting = ssl.create_default_context(cafile=self.ca) if url.startswith("wss") else None
        if trusting:  # the client's two threads now and then hang on TLS 1.3's session tickets
            trusting.maximum_version = ssl.TLSVersion.TLSv1_2
        with connect(
            url, ssl=trusting, proxy=None, additional_headers=self.headers, **options
        ) as wire:
            talk = Talk(wire)
            if requests:
                talk.say({"authorization": f"Bearer {self.token}"} if self.token else {}, *requests)
            yield talk

    def socket(self):
        where = urlsplit(self.url)
        return socket.create_connection((where.hostname, where.port), PATIENCE)

    @contextmanager
    def _open(self, verb, path, body, headers):
        where = urlsplit(self.url)
        connection = HTTPConnection(where.netloc, timeout=PATIENCE)
        if where.scheme == "https":
            trusting = ssl.create_default_context(cafile=self.ca)
            connection = HTTPSConnection(where.netloc, timeout=PATIENCE, context=trusting)
        signed = {"authorization": f"Bearer {self.token}"} if self.token else {}
        with closing(connection):
            connection.request(verb, path, body, signed | headers | self.headers)
            with connection.getresponse() as response:
                yield response


def first(messages, key):
    return next(message[key] for message in messages if key in message)
