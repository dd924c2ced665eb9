"""TLS for gRPC. Redis and the broker have theirs in their URLs."""

import codecs
import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import grpc

from handforhand.runtime.process.settings import LARGEST_KEY_FILE, Tls, UnusableSetting
from handforhand.runtime.rpc.addresses import is_loopback


@dataclass(frozen=True, slots=True)
class Dialler:
    """Opens channels to the other services."""

    credentials: grpc.ChannelCredentials | None
    name: str

    @classmethod
    def of(cls, tls: Tls) -> "Dialler":
        return cls(grpc.ssl_channel_credentials(_pem(tls.ca)) if tls.ca else None, tls.name)

    def dial(self, address: str, options: list[tuple[str, Any]]) -> grpc.aio.Channel:
        if self.credentials is None:
            return grpc.aio.insecure_channel(address, options)
        if self.name:
            options = [*options, ("grpc.ssl_target_name_override", self.name)]
        return grpc.aio.secure_channel(address, self.credentials, options)


def server_credentials(tls: Tls) -> grpc.ServerCredentials | None:
    if not (tls.cert and tls.key):
        return None
    return grpc.ssl_server_credentials([(_pem(tls.key), _pem(tls.cert))])


def check(tls: Tls) -> None:
    """gRPC would say only that it cannot listen, or would fail every handshake."""
    if bool(tls.cert) != bool(tls.key):
        raise UnusableSetting("--tls-cert and --tls-key must be given together")
    if tls.name and not tls.ca:
        raise UnusableSetting("--tls-name needs --tls-ca")
    if tls.ca:
        _require_certificates("--tls-ca", tls.ca)
    if tls.cert and tls.key:
        _require_certificates("--tls-cert", tls.cert)
        _require_key(tls.cert, tls.key)


def exposure(host: str, tls: Tls) -> str:
    """A warning, if listening on `host` would let the network read tokens and cards."""
    if tls.cert or is_loopback(host):
        return ""
    return (
        f"listening on {host} without TLS, so the network can read tokens and cards: "
        "give --tls-cert and --tls-key, unless a proxy or a private network protects it"
    )


def _pem(file: Path) -> bytes:
    """OpenSSL, which checks the file, skips byte order marks. gRPC does not."""
    return file.read_bytes().replace(codecs.BOM_UTF8, b"")


def _require_certificates(flag: str, file: Path) -> None:
    try:
        _require_small(flag, file)
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(file)
    except ssl.SSLError:
        raise UnusableSetting(f"{flag} {file} holds no certificate in PEM form") from None
    except OSError as error:
        raise UnusableSetting(f"{flag} {file}: {str(error.strerror).lower()}") from None


def _require_key(cert: Path, key: Path) -> None:
    def refuse_passphrase() -> NoReturn:
        raise UnusableSetting(f"--tls-key {key} has a passphrase: give the key without one")

    try:
        _require_small("--tls-key", key)
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert, key, refuse_passphrase)
    except ssl.SSLError:
        raise UnusableSetting(f"--tls-key {key} is not the key of {cert}, in PEM form") from None
    except OSError as error:
        raise UnusableSetting(f"--tls-key {key}: {str(error.strerror).lower()}") from None


def _require_small(flag: str, file: Path) -> None:
    """It is read more than once, so a pipe is no good either."""
    if file.stat().st_size > LARGEST_KEY_FILE or not file.is_file():
        raise UnusableSetting(
            f"{flag} {file} is not a file of up to {LARGEST_KEY_FILE // 2**20} MiB"
        )
