"""Ed25519 signatures. Each is of a purpose and a digest, so none serves for another purpose.

The library takes 6 MB, and most processes never sign, so it is imported when it is first needed.
"""

from hashlib import sha256
from typing import Final

RECEIPT: Final = b"handforhand receipt\n"
PAGE: Final = b"handforhand archive page\n"


class SigningKey:
    def __init__(self, private: bytes) -> None:
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

        self._key = Ed25519PrivateKey.from_private_bytes(private)
        self.public = self._key.public_key().public_bytes_raw()

    def sign(self, purpose: bytes, content: bytes) -> bytes:
        return self._key.sign(_message(purpose, content))


def holds(public: bytes, signature: bytes, purpose: bytes, content: bytes | memoryview) -> bool:
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    try:
        key = Ed25519PublicKey.from_public_bytes(public)
        key.verify(signature, _message(purpose, content))
    except (InvalidSignature, ValueError):
        return False
    return True


def _message(purpose: bytes, content: bytes | memoryview) -> bytes:
    return purpose + sha256(content).digest()
