"""What is installed here."""

from functools import cache
from importlib import metadata

from handforhand.engine.hand import betting
from handforhand.runtime.journal.commits import FORMAT
from handforhand.v1.monitor_service_pb2 import DESCRIPTOR, GetVersionResponse


@cache
def installed() -> GetVersionResponse:
    return GetVersionResponse(
        release=metadata.version("handforhand"),
        api=DESCRIPTOR.package.rpartition(".")[2],
        stored_format=FORMAT,
    )


def engine_is_compiled() -> bool:
    return not betting.__file__.endswith(".py")
