"""A message's JSON is the same whether or not its parts have been written before."""

import json

import pytest
from google.protobuf import json_format
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from handforhand.gateway.http import shared_json
from handforhand.gateway.http.codecs import Answer, Json
from handforhand.runtime.rpc import methods
from handforhand.v1.play_service_pb2 import FollowResponse, PlayResponse
from handforhand.v1.table_service_pb2 import WatchTableResponse
from handforhand.v1.tournament_service_pb2 import WatchTournamentResponse

KINDS = PlayResponse, FollowResponse, WatchTableResponse, WatchTournamentResponse
CODEC = Json([method for method in methods.PUBLIC if method.response in KINDS])
NEWER_FIELDS = b"\x60\x05", b"\x62\x01x", b"\x82\x01\x01x"  # a number; bytes; a two-byte tag

texts = st.text(max_size=5) | st.sampled_from(["x" * 200, 'é"' * 7000])
events = st.lists(
    st.fixed_dictionaries({"acted": st.fixed_dictionaries({"seat": st.integers(0, 9)})})
)
fields = st.fixed_dictionaries(
    {},
    optional={
        "cursor": texts,
        "snapshot": st.fixed_dictionaries({}, optional={"history_lost": st.booleans()}),
        "table": st.fixed_dictionaries({}, optional={"table_id": texts, "events": events}),
        "tournament": st.fixed_dictionaries({"events": st.just([{"announcement": "hello"}])}),
        "progress": st.fixed_dictionaries({}, optional={"players_left": st.integers(0, 9)}),
        "heartbeat": st.fixed_dictionaries({"down": st.lists(texts, max_size=2)}),
        "hole_cards": st.fixed_dictionaries({"cards": st.lists(st.sampled_from(["As", "2c"]))}),
        "prompt": st.fixed_dictionaries({"turn_id": texts}),
    },
)
parts = fields.map(lambda said: PlayResponse(**said).SerializeToString())


@settings(deadline=None, suppress_health_check=[HealthCheck.too_slow])
@given(st.lists(parts | st.sampled_from(NEWER_FIELDS), max_size=5), st.randoms())
def test_readers_who_share_some_parts_each_get_the_json_of_their_own_message(parts, chance):
    for kind in KINDS:
        message = b"".join(chance.sample(parts, chance.randint(0, len(parts))))
        whole = json_format.MessageToDict(
            kind.FromString(message), always_print_fields_with_no_presence=True
        )
        assert json.loads(CODEC.encode(Answer(kind, message))) == whole


@pytest.mark.parametrize("kind", KINDS)
def test_a_part_is_written_once_however_many_are_sent_it(kind):
    written = []
    writers = {
        field.message_type: lambda part: written.append(part) or b"{}"
        for field in kind.DESCRIPTOR.fields
    }
    assert shared_json.is_in_parts(kind.DESCRIPTOR)
    write = shared_json.sharing(kind.DESCRIPTOR, writers)
    for reader in range(1000):
        write(kind(cursor=str(reader), heartbeat={"down": ["table"]}).SerializeToString())
    assert len(written) == 1
