import grpc
import pytest

from handforhand.client import Unavailable, errors


@pytest.mark.parametrize("code", [grpc.StatusCode.INTERNAL, grpc.StatusCode.UNKNOWN])
def test_a_status_that_grpc_made_up_for_a_broken_connection_is_retried(code):
    broken = grpc.aio.AioRpcError(code, grpc.aio.Metadata(), grpc.aio.Metadata(), "from Core")
    assert isinstance(errors.from_status(broken), Unavailable)
