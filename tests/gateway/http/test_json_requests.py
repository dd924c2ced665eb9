"""Reading a request from JSON."""

import random

import pytest
from google.protobuf.json_format import MessageToDict, SerializeToJsonError

from handforhand.gateway.http.codecs import Json
from handforhand.runtime.rpc import methods
from handforhand.runtime.rpc.serving import UndecodableRequest
from handforhand.v1.play_service_pb2 import ActRequest, PlayRequest
from handforhand.v1.tournament_service_pb2 import CreateTournamentRequest
from tests.e2e.mangling import Mangler, leaves

CODEC = Json(methods.PUBLIC)


def built(kind, said):
    return CODEC.build(methods.taking(kind), said)


@pytest.mark.parametrize("option", ["preserving_proto_field_name", "use_integers_for_enums"])
def test_it_reads_any_request_as_googles_library_writes_it(option):
    read = 0
    for method in methods.PUBLIC:
        mangler = Mangler(random.Random(method.name), {}, ["ann"])
        for _ in range(2 + leaves(method.request.DESCRIPTOR) // 4):
            request = mangler.request(method.request)
            try:
                said = MessageToDict(request, **{option: True})
            except (SerializeToJsonError, ValueError):  # a time or a mask that JSON cannot hold
                continue
            again = CODEC.build(method, said)
            assert MessageToDict(again) == MessageToDict(request), method.name
            read += 1
    assert read > 2 * len(methods.PUBLIC)


@pytest.mark.parametrize("kind", [True, 1.5, "1", "FOLD", ["ACTION_KIND_FOLD"]])
def test_only_its_name_or_its_number_folds_a_hand(kind):
    with pytest.raises(UndecodableRequest, match=r"action\.kind must be one of ACTION_KIND_FOLD"):
        built(ActRequest, {"action": {"kind": kind}})
    assert built(ActRequest, {"action": {"kind": 1}}) == ActRequest(action={"kind": 1})


@pytest.mark.parametrize(
    ("kind", "said", "cause"),
    [
        (ActRequest, {"turnId": "a", "turn_id": "b"}, "give turnId or turn_id, not both"),
        (PlayRequest, {"act": {}, "join": {}}, "give act or join, not both"),
        (ActRequest, {"seed": "A*A="}, "invalid base64"),
        (CreateTournamentRequest, {"settings": {"steps": {}}}, "steps must be a JSON array"),
        (
            CreateTournamentRequest,
            {"settings": {"steps": [{"duration": "20m"}]}},
            'settings.steps[0].duration must be like "20s"',
        ),
        (
            CreateTournamentRequest,
            {"settings": {"startTime": "2027-01-31T19:30:00"}},
            'settings.startTime must be like "2027-01-31T19:30:00Z"',
        ),
    ],
)
def test_what_is_ambiguous_or_damaged_is_refused_with_its_cause(kind, said, cause):
    with pytest.raises(UndecodableRequest) as refusal:
        built(kind, said)
    assert cause in str(refusal.value)


def test_null_is_a_field_left_out():
    assert built(PlayRequest, {"join": None, "act": {"turnId": None}}) == PlayRequest(act={})


def test_a_duration_may_be_written_from_a_float():
    said = {"settings": {"timing": {"handPause": f"{0.1 + 0.2}s"}}}
    assert built(CreateTournamentRequest, said).settings.timing.hand_pause.nanos == 300_000_000
