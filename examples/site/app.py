"""A small poker site. It signs players in at your identity provider, takes their buy-ins from its
wallet, and pays what they win from a webhook. docs/integrate/back-office.md says how to run it.

It speaks JSON to the gateway, as any language can. It holds a wallet's key and a webhook's secret,
and never the server's own.
"""

import hashlib
import json
import os
import secrets
import threading
from base64 import urlsafe_b64encode
from contextlib import closing, suppress
from html import escape
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.error import HTTPError
from urllib.parse import parse_qsl, urlencode, urlsplit
from urllib.request import Request, urlopen

from standardwebhooks import Webhook, WebhookVerificationError
from wallet import Wallet

SITE = os.environ.get("SITE_URL", "http://127.0.0.1:8000")
POKER = os.environ.get("POKER_URL", "http://127.0.0.1:8080")
WALLET_FILE = os.environ.get("WALLET_FILE", "wallet.db")
WALLET_KEY, WEBHOOK = os.environ["WALLET_KEY"], Webhook(os.environ["WEBHOOK_SECRET"])
ISSUER = os.environ["OIDC_ISSUER"]
CLIENT = {"client_id": os.environ["OIDC_CLIENT_ID"], "redirect_uri": f"{SITE}/signed-in"}
CLIENT_SECRET = os.environ["OIDC_CLIENT_SECRET"]

CURRENCY, WELCOME = "USD", 2000  # play money, where a real site would take a deposit
SIGN_IN = '<a href="/sign-in">Sign in</a>'
LONGEST_BODY = 2**22
BOOKING = threading.Lock()


class Refused(Exception):
    """The server said no, and would again. Any other failure is an OSError."""


def fetch(url: str, body: bytes | None = None, **headers: str) -> Any:
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    with urlopen(Request(url, body, named), timeout=10) as reply:
        return json.load(reply)


def call(method: str, token: str, **request: object) -> Any:
    url, body = f"{POKER}/handforhand.v1.{method}", json.dumps(request).encode()
    try:
        return fetch(url, body, content_type="application/json", authorization=f"Bearer {token}")
    except HTTPError as error:
        if error.code in (400, 404):
            raise Refused(json.load(error)["message"]) from None
        raise


def answer(wallet: Wallet, event: str, purchase: str) -> None:
    which, why_not = {"eventId": event, "purchaseId": purchase}, ""
    if not wallet.reserve(event, purchase):
        why_not = "There is not enough in your wallet."
    else:
        try:
            call("LedgerService/ApprovePurchase", WALLET_KEY, **which, metadata={"paid": "wallet"})
        except Refused as refusal:
            why_not = str(refusal)
    if why_not:
        # If it has been decided already, as by this site before a crash, the feed says how.
        with suppress(Refused):
            call("LedgerService/RefusePurchase", WALLET_KEY, **which, reason=why_not)
    wallet.mark("answered", event, purchase)


def provider(endpoint: str) -> str:
    return str(fetch(f"{ISSUER}/.well-known/openid-configuration")[f"{endpoint}_endpoint"])


def digest(text: str) -> str:
    return urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).decode().rstrip("=")


class Site(BaseHTTPRequestHandler):
    timeout = 10

    def do_GET(self) -> None:
        self.serve({"/": self.home, "/sign-in": self.sign_in, "/signed-in": self.signed_in})

    def do_POST(self) -> None:
        self.serve({"/enter": self.enter, "/webhook": self.webhook})

    def serve(self, pages: dict[str, Any]) -> None:
        url, length = urlsplit(self.path), int(self.headers.get("content-length", 0))
        self.query = dict(parse_qsl(url.query))
        self.cookies = {k: v.value for k, v in SimpleCookie(self.headers["cookie"]).items()}
        if url.path not in pages or not 0 <= length <= LONGEST_BODY:
            self.reply(404, "There is no such page.")
            return
        try:
            self.body = self.rfile.read(length)
            with closing(Wallet(WALLET_FILE)) as self.wallet:
                pages[url.path]()
        except Refused as refusal:
            self.reply(409, escape(str(refusal)))
        except OSError as error:
            if url.path != "/webhook" and isinstance(error, HTTPError) and error.code == 401:
                self.reply(401, SIGN_IN)
            else:
                self.reply(503, "Try again in a moment.")  # as a webhook does by itself

    def sign_in(self) -> None:
        verifier = secrets.token_urlsafe(32)
        asked = CLIENT | {"response_type": "code", "scope": "openid profile"}
        asked |= {"code_challenge": digest(verifier), "code_challenge_method": "S256"}
        asked["state"] = digest(f"state {verifier}")
        self.reply(303, to=f"{provider('authorization')}?{urlencode(asked)}", verifier=verifier)

    def signed_in(self) -> None:
        verifier = self.cookies.get("verifier", "")
        if not verifier or self.query.get("state") != digest(f"state {verifier}"):
            raise Refused("That sign-in was not begun here.")
        form = CLIENT | {"grant_type": "authorization_code", "code": self.query.get("code", "")}
        form |= {"code_verifier": verifier, "client_secret": CLIENT_SECRET}
        token = fetch(provider("token"), urlencode(form).encode())["access_token"]
        player = call("AuthService/GetCaller", token)["subject"]
        self.wallet.deposit(f"welcome {player}", player, CURRENCY, WELCOME)
        self.reply(303, to="/", token=token)

    def home(self) -> None:
        token = self.cookies.get("token", "")
        if not token:
            self.reply(200, SIGN_IN)
            return
        player = call("AuthService/GetCaller", token)["subject"]
        page = f"<p>You have {self.wallet.free(player, CURRENCY) / 100:.2f} {CURRENCY}."
        lobby = call("TournamentService/ListTournaments", token, openOnly=True)
        for each in lobby.get("tournaments", ()):
            enter = urlencode({"tournament": each["id"], "once": secrets.token_hex(16)})
            play = f"{POKER}/#/join/{token}/play/{each['id']}"
            page += f'<form method="post" action="/enter?{escape(enter)}">'
            page += f"{escape(each['settings']['name'])} <button>Enter</button> "
            page += f'<a href="{escape(play)}">Play</a></form>'
        self.reply(200, page)

    def enter(self) -> None:
        """As the player. The purchase then waits, and comes to the webhook."""
        which = {"tournamentId": self.query.get("tournament"), "requestId": self.query.get("once")}
        call("TournamentService/Register", self.cookies.get("token", ""), **which)
        self.reply(303, to="/")

    def webhook(self) -> None:
        try:
            message = WEBHOOK.verify(self.body, dict(self.headers))
        except (WebhookVerificationError, ValueError):
            raise Refused("That is not signed.") from None
        with BOOKING:
            self.wallet.book(message["items"])
            for event, purchase in self.wallet.unanswered():
                answer(self.wallet, event, purchase)
        self.reply(200)

    def reply(self, status: int, page: str = "", to: str = "", **cookies: str) -> None:
        body = f"<!doctype html><title>Poker</title>{page}".encode()
        self.send_response(status)
        self.send_header("content-type", "text/html; charset=utf-8")
        self.send_header("content-length", str(len(body)))
        self.send_header("cache-control", "no-store")
        if to:
            self.send_header("location", to)
        for name, value in cookies.items():
            secure = "; Secure" * SITE.startswith("https:")
            self.send_header("set-cookie", f"{name}={value}; HttpOnly; SameSite=Lax{secure}")
        self.end_headers()
        self.wfile.write(body)


def main() -> None:
    with ThreadingHTTPServer(("127.0.0.1", urlsplit(SITE).port or 8000), Site) as server:
        print(f"Serving {SITE}", flush=True)
        with suppress(KeyboardInterrupt):
            server.serve_forever()


if __name__ == "__main__":
    main()
