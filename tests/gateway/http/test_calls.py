"""The public API as Connect JSON."""

import json
from base64 import b64decode

import pytest
from google.protobuf import json_format
from google.rpc.error_details_pb2 import ErrorInfo

from handforhand.client import ServerError
from handforhand.gateway.http.codecs import Answer, Json
from handforhand.gateway.security.permissions import RULES
from handforhand.runtime.rpc import methods
from handforhand.v1.table_service_pb2 import GetTableRequest, GetTableResponse
from tests.gateway.http.curl import envelope, first, reason_of

AWKWARD_NAME = '<b>Zoë</b> "牌" \\ 🂡'
OVER_HTTP = [method for method in methods.PUBLIC if not method.streams_requests]


def token(curl, role, subject="someone"):
    return curl.call("AuthService/CreateToken", role=f"ROLE_{role}", subject=subject)


def outcome(curl, method, request):
    name = method.path.removeprefix("/handforhand.v1.")
    if method.streams_responses:
        return curl.stream_outcome(name, request)
    return curl.post(name, request).reason


def test_a_tournament_is_played_to_its_end_with_nothing_but_json(curl):
    settings = {"name": AWKWARD_NAME, "buy_in": 500, "timing": {"handPause": "0s"}}
    created = curl.call("TournamentService/CreateTournament", settings=settings)["tournament"]
    id = created["id"]
    assert (created["settings"]["name"], created["settings"]["fee"]) == (AWKWARD_NAME, "0")
    ann, bob = (curl.with_token(token(curl, "PLAYER", name)["token"]) for name in ("ann", "bob"))
    for player in ann, bob:
        player.call("TournamentService/Register", tournamentId=id)
    curl.call("DirectorService/StartTournament", tournamentId=id)
    with (
        ann.stream("PlayService/Follow", {"eventId": id}) as anns,
        bob.stream("PlayService/Follow", {"eventId": id}) as bobs,
    ):
        streams = {"ann": (ann, anns), "bob": (bob, bobs)}
        while "endTime" not in tournament(curl, id):
            table = curl.call("TableService/GetTable", tableId=f"{id}-1")["table"]
            if turn := table.get("hand", {}).get("turn"):
                (name,) = (s["playerId"] for s in table["seats"] if s["seat"] == turn["seat"])
                player, messages = streams[name]
                prompt = first(messages, "prompt")
                action = {"kind": "ACTION_KIND_CALL"}
                if allowed := prompt.get("raiseTo"):
                    action = {"kind": "ACTION_KIND_RAISE", "raiseTo": allowed["max"]}
                player.call("PlayService/Act", turnId=prompt["turnId"], action=action)
        assert first(anns, "end") == first(bobs, "end") == {}
    standings = curl.call("TournamentService/ListStandings", tournamentId=id)["entries"]
    assert [(entry["place"], entry["prize"]) for entry in standings] == [(1, "1000"), (2, "0")]


def tournament(curl, id):
    return curl.call("TournamentService/GetTournament", tournamentId=id)["tournament"]


async def test_json_and_protobuf_say_what_grpc_says(curl, room):
    id, _ = await room.running("ann", AWKWARD_NAME)
    table = await room.dealt(f"{id}-1")
    as_json = curl.post("TableService/GetTable", {"tableId": table.id}).body
    assert json_format.Parse(as_json, GetTableResponse()).table == table
    request = GetTableRequest(table_id=table.id).SerializeToString()
    as_bytes = curl.post("TableService/GetTable", request, "application/proto").body
    assert GetTableResponse.FromString(as_bytes).table == table
    await room.cancel(id)


def test_every_field_of_every_response_is_written_as_googles_library_writes_it():
    def fill(message, depth=0):
        for field in message.DESCRIPTOR.fields:
            held = getattr(message, field.name)
            if field.message_type and depth < 6 and not field.message_type.GetOptions().map_entry:
                inner = held.add() if field.is_repeated else held
                inner.SetInParent()
                fill(inner, depth + 1)

    codec = Json(methods.PUBLIC)
    for method in methods.PUBLIC:
        fill(response := method.response())
        expected = json_format.MessageToDict(response, always_print_fields_with_no_presence=True)
        assert json.loads(codec.encode(Answer(method.response, response))) == expected, method.name


def test_every_call_is_there_behind_the_door(curl):
    for method in OVER_HTTP:
        if not RULES[method.name].needs_no_token:
            assert outcome(curl.with_token(""), method, {}) == "TOKEN_MISSING"
        assert outcome(curl.with_token("nonsense"), method, b"{") == "TOKEN_INVALID"
        assert outcome(curl, method, {"misspelt": 1}) == "UNDECODABLE_REQUEST"
    observer = curl.with_token(token(curl, "OBSERVER")["token"])
    assert observer.post("TournamentService/CreateTournament", {}).reason == "WRONG_ROLE"


async def test_an_error_is_the_same_as_over_grpc(curl, room):
    with pytest.raises(ServerError) as over_grpc:
        await room.create(table_size=11)
    request = {"settings": {"name": "Test", "tableSize": 11}}
    response = curl.post("TournamentService/CreateTournament", request)
    assert (response.status, response.json["code"]) == (400, "invalid_argument")
    assert response.json["message"] in str(over_grpc.value)
    detail = response.json["details"][0]
    info = ErrorInfo.FromString(b64decode(detail["value"] + "=="))
    assert info.reason == detail["debug"]["reason"] == over_grpc.value.reason
    assert dict(info.metadata) == detail["debug"]["metadata"] == dict(over_grpc.value.metadata)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b'""',
        b"null",
        b"7",
        b"\xff\xfe",
        b"[" * 50_000,
        b'{"setings": {}}',
        b'{"settings": []}',
        b'{"settings": {"name": "a", "timing": ""}}',
        b'{"settings": {"name": "a", "steps": [[]]}}',
        b'{"settings": {"name": "a", "buyInn": 5}}',
        b'{"settings": {"name": "a", "name": "b"}}',
        b'{"settings": {"name": "\\ud800"}}',
        b'{"\\ud800": 1}',
        b'{"settings": {"name": "a", "buyIn": 1.5}}',
        b'{"settings": {"name": "a", "buyIn": true}}',
        b'{"settings": {"name": "a", "buyIn": 1e400}}',
        b'{"settings": {"name": "a", "buyIn": "99999999999999999999"}}',
        b'{"settings": {"name": "a", "startTime": "tomorrow"}}',
        b'{"settings": {"name": "a", "bounty": {"kind": "BIG"}}}',
        b'{"settings": {"name": "a", "bounty": {"kind": "\\ud800"}}}',
        b'{"settings": {"name": "a", "steps": [null]}}',
    ],
    ids=lambda body: ascii(body[:50]),
)
def test_json_that_is_not_the_request_is_refused(curl, body):
    response = curl.post("TournamentService/CreateTournament", body)
    assert response.reason == "UNDECODABLE_REQUEST"
    assert "not a valid CreateTournamentRequest: " in response.json["message"]


def test_json_of_very_many_values_is_refused_but_commas_in_text_are_not_values(curl):
    ann = curl.with_token(token(curl, "PLAYER", "ann")["token"])
    listing = "TournamentService/ListTournaments"
    assert ann.post(listing, {"name": [0] * 250}).reason == "REQUEST_TOO_LARGE"
    assert ann.post(listing, {"pageToken": ',[{"' * 250}).reason == "INVALID_FIELD"


def test_a_request_has_the_same_bounds_as_over_grpc(curl):
    player = curl.with_token(token(curl, "PLAYER")["token"])
    long_id, padded = {"tableId": "x" * 2**16}, b"{}" + b" " * 2**18
    for request in long_id, padded:
        assert player.post("TableService/GetTable", request).reason == "REQUEST_TOO_LARGE"
    assert curl.post("TableService/GetTable", long_id).reason == "TABLE_NOT_FOUND"
    huge = curl.post("TableService/GetTable", b" " * (4 * 2**20 + 1))
    assert (huge.status, huge.json["code"]) == (429, "resource_exhausted")


@pytest.mark.parametrize(
    ("verb", "method", "kind", "status", "advice"),
    [
        ("POST", "TableService/GetTabel", "application/json", 404, "no such call"),
        ("POST", "PlayService/Play", "application/connect+json", 501, "use Follow and Act"),
        ("GET", "TableService/GetTable", "application/json", 405, "POST"),
        ("OPTIONS", "TableService/GetTable", "", 405, "POST"),
        ("POST", "TableService/GetTable", "application/x-www-form-urlencoded", 415, "/json"),
        ("POST", "TableService/GetTable", "application/grpc", 415, "application/json"),
        ("POST", "TableService/WatchTable", "application/json", 415, "application/connect+json"),
    ],
)
def test_a_call_in_the_wrong_form_is_told_the_right_one(curl, verb, method, kind, status, advice):
    headers = {"content-type": kind, "origin": "https://elsewhere.example"}
    response = curl.request(verb, f"/handforhand.v1.{method}", b"{}", headers)
    assert response.status == status
    assert advice in response.json["message"]
    assert "access-control-allow-origin" not in response.headers


def test_the_services_calls_to_each_other_are_not_there(curl):
    for method in set(methods.ALL) - set(methods.PUBLIC):
        kind = {"content-type": "application/json"}
        assert curl.request("POST", method.path, b"{}", kind).status == 404


@pytest.mark.parametrize("body", [b"{}", envelope(b"{}")[:-1], envelope(b"{}") * 2, b""])
def test_a_stream_needs_one_whole_envelope(curl, body):
    response = curl.post("TableService/WatchTable", body, "application/connect+json")
    assert json.loads(response.body[5:])["error"]["message"]


def test_odd_headers_do_no_harm(curl):
    odd = curl.with_headers(
        {"user-agent": b"caf\xe9", "content-type": "Application/JSON; charset=utf-8"}
    )
    assert odd.post("TableService/ListTables", {}).reason == "OK"
    assert curl.with_token("caf\xe9").post("TableService/ListTables", {}).status == 401


async def test_a_stream_resumes_from_its_cursor_and_ends_when_its_token_is_revoked(curl, room):
    id, minted = await room.create(), token(curl, "OBSERVER")
    observer = curl.with_token(minted["token"])
    with observer.stream("TournamentService/WatchTournament", {"tournamentId": id}) as messages:
        cursor = next(messages)["cursor"]
    curl.call("DirectorService/Announce", tournamentId=id, text="Welcome back")
    request = {"tournamentId": id, "cursor": cursor}
    with observer.stream("TournamentService/WatchTournament", request) as messages:
        assert "Welcome back" in json.dumps(first(messages, "tournament"))
        curl.call("AuthService/RevokeToken", tokenId=minted["tokenId"])
        assert reason_of(first(messages, "end")["error"]) == "TOKEN_REVOKED"
    await room.cancel(id)


def test_no_token_reaches_the_log(curl, stack):
    curl.get(f"/?token={curl.token}")
    curl.post(f"TableService/{curl.token}", {})
    curl.post("TableService/ListTables", {curl.token: 1})
    assert not any(curl.token in log.read_text() for log in stack.log_dir.iterdir())
