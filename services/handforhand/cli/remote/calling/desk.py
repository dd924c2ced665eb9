"""What every command has to hand: a connection, and a way to show the answer."""

import signal
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, Final, Self, TypeVar

import typer
from google.protobuf.message import Message

from handforhand.cli.printing import complain, print_json, printable
from handforhand.cli.remote.calling.outbox import Outbox
from handforhand.cli.remote.showing.json_form import json_form
from handforhand.cli.wording import Wording
from handforhand.client import (
    Client,
    Denied,
    InvalidRequest,
    NotAllowedNow,
    NotFound,
    ServerError,
    intents,
)
from handforhand.engine.refusals import InvalidField
from handforhand.v1.table_pb2 import Table
from handforhand.v1.tournament_pb2 import Tournament

Request = TypeVar("Request")
Response = TypeVar("Response", bound=Message)

_PATIENCE_SECONDS: Final = 1.5
_LONG_PATIENCE_SECONDS: Final = 300


class Desk:
    def __init__(
        self,
        address: str,
        token: Callable[[], str],
        as_json: bool,
        tls: bool = False,
        ca: Path | None = None,
        wording: Wording | None = None,
    ) -> None:
        self._connect = partial(Client, address, tls=tls, ca=ca)
        self._token, self.as_json = token, as_json
        self.outbox, self.wording = Outbox(intents.caller_of(token())), wording or Wording()
        self.typed: dict[str, str] = {}  # how the command line named each player, by their id
        try:
            self._connection = self._connect(token(), patience=_PATIENCE_SECONDS)
        except ValueError as error:
            raise InvalidField("--tls-ca", str(error)) from None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._connection.close()

    @property
    def client(self) -> Client:
        return self._connection.with_token(self._token())

    def patient(self, token: str = "") -> Client:
        """For long work, which should outlast a restart of the server."""
        return self._connection.with_token(token or self._token(), patience=_LONG_PATIENCE_SECONDS)

    async def send(
        self,
        call: Callable[[Request], Awaitable[Response]],
        request: Request,
        intent: object = None,
    ) -> Response:
        """A change. `intent` is for one whose request would not be the same in another run."""
        if type(request).__name__ in intents.ALWAYS_NEW:
            return await call(request)
        intent = intent or intents.asked(request)
        response: Response = await self.outbox.send(
            intent, self.outbox.recall(intent) or request, call
        )
        return response

    def speak_of(self, event: Tournament | Table) -> None:
        """Refusals are then in its currency."""
        self.wording.currency = event.settings.currency
        self.wording.standalone = isinstance(event, Table) and not event.tournament_id

    def worded(self, refusal: ServerError) -> str:
        return self.wording.of_answer(refusal.reason, str(refusal), refusal.metadata)

    def confirm(self, *lines: str) -> None:
        """Ends the command unless the answer is yes. asyncio would put off a Ctrl-C until then."""
        with ExitStack() as afterwards:
            if threading.current_thread() is threading.main_thread():  # no other gets signals
                usual = signal.signal(signal.SIGINT, signal.default_int_handler)
                afterwards.callback(signal.signal, signal.SIGINT, usual)
            typer.confirm("\n".join(map(printable, lines)), abort=True, err=True)

    def show(self, response: Message, for_people: Callable[[], object]) -> None:
        if self.as_json:
            print_json(json_form(response))
        else:
            for_people()

    def tell(self, facts: object, for_people: Callable[[], object]) -> None:
        if self.as_json:
            print_json(facts)
        else:
            for_people()

    async def all_pages(
        self, list_call: Callable[[Request], Awaitable[Response]], request: Request
    ) -> Response:
        """As if the list had come on one page."""
        whole, *rest = [page async for page in self.client.pages(list_call, request)]
        for page in rest:
            whole.MergeFrom(page)
        whole.ClearField("next_page_token")
        return whole

    async def for_each(
        self,
        players: Sequence[str],
        call: Callable[[Request], Awaitable[Response]],
        request_for: Callable[[str], Request],
        for_people: Callable[[str, Response], object],
    ) -> None:
        """One player's refusal does not stop the others, but the command fails in the end."""
        responses = []
        try:
            for player in players:
                named = self.typed.get(player, player)
                try:
                    responses.append(await self.send(call, request_for(player)))
                except (InvalidRequest, NotAllowedNow, NotFound) as refusal:
                    complain(f"{named}: {self.worded(refusal)}")
                    continue
                if not self.as_json:
                    for_people(named, responses[-1])
        finally:
            if self.as_json:
                print_json([json_form(response) for response in responses])
        if len(responses) < len(players):
            raise typer.Exit(1)

    async def follow(
        self, watch: Callable[[Client, str], AsyncIterator[Any]]
    ) -> AsyncIterator[Any]:
        """A stream from its snapshot to its end. It outlasts a restart, and a short-lived token."""
        cursor = ""
        while True:
            token = self._token()
            try:
                async with self._connect(token) as patient:
                    async for message in watch(patient, cursor):
                        cursor = message.cursor or cursor
                        if not message.HasField("heartbeat"):
                            yield message
                return
            except Denied as denial:
                if denial.reason != "TOKEN_EXPIRED" or token == self._token():
                    raise
