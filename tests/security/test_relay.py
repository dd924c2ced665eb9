"""The one stream on which the table and tournament services take calls."""

import secrets
from contextlib import contextmanager

import grpc
import pytest

from handforhand.client import errors
from handforhand.internal.v1.relay_pb2 import Call, RelayRequest, RelayResponse
from handforhand.runtime.process.keyring import SERVICES, key_for
from handforhand.runtime.rpc import methods
from handforhand.runtime.rpc.link import RELAY
from handforhand.v1.auth_service_pb2 import ROLE_OPERATOR
from handforhand.v1.director_service_pb2 import CancelTournamentRequest
from handforhand.v1.table_service_pb2 import CloseTableRequest, CreateTableRequest
from tests.e2e.cardroom import operator_token, refused
from tests.e2e.test_access import outcome
from tests.security.vault import OTHER_SECRET


def key_of(secret):
    return key_for(SERVICES, secret).hex()


class Relay:
    def __init__(self, inside):
        channel, self._callee = inside
        self._read = 0
        coding = RelayRequest.SerializeToString, RelayResponse.FromString
        self._stream = channel.stream_stream(RELAY.path, *coding)()

    async def outcome(self, key, request):
        """The reason why the call or the stream fails, or "OK"."""
        call = Call(method=methods.taking(type(request)).name, request=request.SerializeToString())
        call.caller.role, call.caller.subject = ROLE_OPERATOR, "tests"
        try:
            await self._stream.write(
                RelayRequest(
                    service_key=key, calls=[call], callee=self._callee, messages_read=self._read
                )
            )
            self._read += 1
            (answer,) = (await self._stream.read()).answers
        except grpc.aio.AioRpcError as error:
            return errors.from_status(error).reason
        return answer.failure.reason or "OK"


@pytest.fixture(params=["table", "tournament"])
def service(request):
    return request.param


@pytest.fixture
async def inside(vault, service):
    address, badge = vault.replica(service)
    async with vault.channel(address) as channel:
        yield channel, badge


@pytest.fixture
async def ending(room, service):
    """A request that ends a new event. It succeeds only once."""
    if service == "tournament":
        return CancelTournamentRequest(
            tournament_id=await room.create(), cancellation="CANCELLATION_REFUND"
        )
    request = CreateTableRequest(settings={"name": "Cash", "blinds": {"big_blind": 2}})
    return CloseTableRequest(table_id=(await room.tables.CreateTable(request)).table.id)


async def test_a_call_without_the_services_key_is_refused_and_changes_nothing(
    vault, inside, ending
):
    secret = vault.secret
    for key in "", "é", secret, operator_token(secret), key_of("another installation's"):
        assert await Relay(inside).outcome(key, ending) == "UNAUTHENTICATED"
    assert await Relay(inside).outcome(key_of(secret), ending) == "OK"
    assert await Relay(inside).outcome(key_of(OTHER_SECRET), ending) not in (
        "OK",
        "UNAUTHENTICATED",
    )
    assert key_of(secret) not in vault.logs()


async def test_an_open_stream_ends_at_its_first_message_with_a_retired_key(vault, inside, ending):
    relay, absent = Relay(inside), type(ending)()
    with accepted_too(vault, secret := secrets.token_hex(16)):
        assert await relay.outcome(key_of(secret), absent) != "UNAUTHENTICATED"
    assert await relay.outcome(key_of(secret), ending) == "UNAUTHENTICATED"
    assert await Relay(inside).outcome(key_of(vault.secret), ending) == "OK"


async def test_a_service_has_no_other_call_and_the_gateway_has_no_relay(vault, inside, channel):
    token = operator_token(vault.secret)
    for method in methods.ALL:
        assert await outcome(inside[0], method, b"", token) == "UNIMPLEMENTED"
    request = RelayRequest(service_key=key_of(vault.secret))
    assert await outcome(channel, RELAY, request, token) == "UNIMPLEMENTED"


async def test_the_services_key_is_no_token_and_signs_none(vault, room):
    key = key_of(vault.secret)
    for token in key, operator_token(key):
        with refused("TOKEN_INVALID"):
            await room.with_token(token).create()


@contextmanager
def accepted_too(vault, secret):
    def replace(text):
        (draft := file.with_suffix(".draft")).write_text(text)
        draft.replace(file)

    file = vault.data_dir / "secret"
    before = file.read_text()
    replace(f"{before}\n{secret}\n")
    try:
        yield
    finally:
        replace(before)
