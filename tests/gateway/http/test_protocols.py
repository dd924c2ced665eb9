"""Connect's own client with its defaults, gRPC-Web, and gRPC's standard services."""

import gzip
import re
from base64 import b64decode, b64encode

import grpc
import pytest
from connectrpc.client import ConnectClientSync
from connectrpc.code import Code
from connectrpc.compat import google_protobuf_binary_codec, google_protobuf_json_codec
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.protocol import ProtocolType
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.rpc.error_details_pb2 import ErrorInfo
from google.rpc.status_pb2 import Status
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest, ServerReflectionResponse

from handforhand.gateway.security.limits import JSON_MULTIPLE, LARGEST_REQUEST
from handforhand.runtime.rpc import methods
from handforhand.v1 import tournament_service_pb2 as pb
from tests.docs.commands import ROOT
from tests.gateway.http.curl import envelope
from tests.gateway.http.test_calls import token

WEB, TEXT = "application/grpc-web", "application/grpc-web-text"
SERVICES = {method.service for method in methods.PUBLIC}


def ask(client, curl, request):
    method = methods.taking(type(request))
    info = MethodInfo(
        name=method.name,
        service_name=method.service,
        input=method.request,
        output=method.response,
        idempotency_level=IdempotencyLevel.UNKNOWN,
        stream_type=StreamType.SERVER_STREAM if method.streams_responses else StreamType.UNARY,
    )
    execute = client.execute_server_stream if method.streams_responses else client.execute_unary
    return execute(request=request, method=info, headers={"authorization": f"Bearer {curl.token}"})


@pytest.mark.parametrize("codec", [google_protobuf_binary_codec, google_protobuf_json_codec])
@pytest.mark.parametrize("protocol", [ProtocolType.CONNECT, ProtocolType.GRPC_WEB])
async def test_connects_client_calls_streams_and_is_refused(curl, room, protocol, codec):
    with ConnectClientSync(curl.url, protocol=protocol, codec=codec()) as client:
        id = ask(client, curl, pb.CreateTournamentRequest(settings={"name": "Zoë"})).tournament.id
        watching = ask(client, curl, pb.WatchTournamentRequest(tournament_id=id))
        assert next(watching).snapshot.tournament.settings.name == "Zoë"
        await room.cancel(id)
        assert list(watching)
        for request in pb.GetTournamentRequest, pb.WatchTournamentRequest:
            with pytest.raises(ConnectError) as refused:
                list(ask(client, curl, request(tournament_id="t0")))
            assert refused.value.code == Code.NOT_FOUND
            info = ErrorInfo.FromString(refused.value.details[0].message_bytes)
            assert info.reason == "TOURNAMENT_NOT_FOUND"


def test_gzip_unpacks_to_no_more_than_could_be_sent_as_it_is(curl):
    def reason(body):
        return zipping.post("TableService/ListTables", body).reason

    player = curl.with_token(token(curl, "PLAYER")["token"])
    zipping = player.with_headers({"content-encoding": "gzip", "accept-encoding": "gzip"})
    largest = b"{}".ljust(JSON_MULTIPLE * LARGEST_REQUEST)
    assert reason(gzip.compress(largest)) == "OK"
    assert reason(gzip.compress(largest + b" ")) == "REQUEST_TOO_LARGE"
    whole = gzip.compress(b"{}")
    assert {reason(body) for body in (b"{}", whole[:-1], whole * 2)} == {"UNDECODABLE_REQUEST"}
    assert "tables" in zipping.post("TableService/ListTables", whole).json  # it is not packed


def frames_in(text):
    body = b"".join(map(b64decode, re.findall(rb"[^=]+=*", text)))
    while body:
        end = 5 + int.from_bytes(body[1:5])
        yield body[0], body[5:end]
        body = body[end:]


async def test_grpc_web_in_base64_may_be_padded_in_the_middle(curl, room):
    request = envelope(pb.CreateTournamentRequest(settings={"name": "Text"}).SerializeToString())
    text = b64encode(request[:4]) + b64encode(request[4:])
    response = curl.post("TournamentService/CreateTournament", text, TEXT)
    assert response.headers["content-type"] == f"{TEXT}+proto"
    (_, message), trailers = frames_in(response.body)
    created = pb.CreateTournamentResponse.FromString(message).tournament
    assert (created.settings.name, trailers) == ("Text", (0x80, b"grpc-status: 0\r\n"))
    await room.cancel(created.id)

    ((_, trailers),) = frames_in(curl.post("TableService/WatchTable", b"AA!A", TEXT).body)
    status = Status.FromString(b64decode(re.search(rb"details-bin: (\S+)", trailers)[1] + b"=="))
    assert ErrorInfo.FromString(status.details[0].value).reason == "UNDECODABLE_REQUEST"


@pytest.mark.parametrize("method", ["PlayService/Play", "TableService/GetTabel"])
def test_grpc_web_is_told_in_its_own_terms_what_is_not_there(curl, method):
    response = curl.post(method, envelope(b""), WEB)
    assert (response.status, response.headers["grpc-status"]) == (200, "12")


@pytest.mark.parametrize("version", ["v1", "v1alpha"])
def test_reflection_describes_every_service_that_it_lists(stack, version):
    own = f"grpc.reflection.{version}.ServerReflection"
    with grpc.insecure_channel(stack.address) as channel:
        reflect = channel.stream_stream(
            f"/{own}/ServerReflectionInfo",
            ServerReflectionRequest.SerializeToString,
            ServerReflectionResponse.FromString,
        )
        (listed,) = reflect(iter([ServerReflectionRequest(list_services="")]))
        names = [service.name for service in listed.list_services_response.service]
        assert {own, *SERVICES} < set(names)
        requests = (ServerReflectionRequest(file_containing_symbol=name) for name in names)
        for name, found in zip(names, reflect(requests), strict=True):
            file = FileDescriptorProto.FromString(
                found.file_descriptor_response.file_descriptor_proto[0]
            )
            assert name in [f"{file.package}.{service.name}" for service in file.service]


def test_a_health_check_may_name_any_service_that_there_is(stack):
    serving = health_pb2.HealthCheckResponse(status="SERVING")
    with grpc.insecure_channel(stack.address) as channel:
        health = health_pb2_grpc.HealthStub(channel)
        listed = health.List(health_pb2.HealthListRequest()).statuses
        assert dict(listed) == dict.fromkeys(["", *SERVICES], serving)
        request = health_pb2.HealthCheckRequest(service="handforhand.v1.PlayService")
        assert health.Check(request) == next(health.Watch(request)) == serving
        with pytest.raises(grpc.RpcError) as refused:
            health.Check(health_pb2.HealthCheckRequest(service="handforhand.v1.Nothing"))
        assert refused.value.code() == grpc.StatusCode.NOT_FOUND


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ({"buyInn": 5}, "there is no field 'settings.buyInn': did you mean 'buyIn'?"),
        ({"table_sise": 5}, "did you mean 'table_size'?"),
        ({"steps": [{}, {"zzz": 1}]}, "there is no field 'settings.steps[1].zzz': Step has "),
        ({"bounty": {"kind": "MYSTERY"}}, "settings.bounty.kind must be one of BOUNTY_KIND_"),
        ({"name": "a", "bounty": {"kind": 99}}, "kind must be one of BOUNTY_KIND_"),
    ],
)
def test_a_wrong_name_is_told_the_right_one(curl, settings, told):
    response = curl.post("TournamentService/CreateTournament", {"settings": settings})
    assert told in response.json["message"]


def test_no_refusal_spells_out_an_enums_values_by_hand():
    """`wire.one_of` takes them from the descriptor, so that they are the API's own."""
    sources = [*ROOT.glob("services/**/*.py"), *ROOT.glob("engine/**/*.py")]
    by_hand = re.compile(r"must be (one of )?[A-Z_]{3,}(,| or) [A-Z_]{3,}")
    assert [path.name for path in sources if by_hand.search(path.read_text())] == []
