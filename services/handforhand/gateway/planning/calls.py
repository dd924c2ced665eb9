"""A director's preparations that need no tournament: presets, structure sheets and rosters."""

import json
import subprocess
import sys
from typing import Final

from handforhand.engine.presets import PRESETS
from handforhand.engine.refusals import InvalidField, require_between
from handforhand.engine.text import require_line
from handforhand.engine.units import HOUR, SECOND
from handforhand.gateway.planning import sheet_reader
from handforhand.gateway.security.tokens import Grant
from handforhand.runtime.process.one_at_a_time import OneAtATime
from handforhand.sheets import UnreadableSheet, rosters
from handforhand.v1 import planning_service_pb2 as pb
from handforhand.views import terms, wire

_READING_SECONDS: Final = 30
_LONGEST_FILE_NAME: Final = 255


class Planning:
    def __init__(self) -> None:
        self._readings = OneAtATime()

    async def list_presets(
        self, request: pb.ListPresetsRequest, grant: Grant
    ) -> pb.ListPresetsResponse:
        response = pb.ListPresetsResponse()
        for name, preset in PRESETS.items():
            steps = map(terms.step, preset.steps)
            response.presets.add(name=name, starting_stack=preset.starting_stack, steps=steps)
        return response

    async def read_structure_sheet(
        self, request: pb.ReadStructureSheetRequest, grant: Grant
    ) -> pb.ReadStructureSheetResponse:
        require_line("file_name", request.file_name, _LONGEST_FILE_NAME)
        if request.HasField("level_duration"):
            length = wire.millis(request.level_duration)
            require_between("level_duration", length, SECOND, 6 * HOUR, " ms")
        return await self._readings.in_turn(lambda: _read_apart(request))

    async def read_roster(
        self, request: pb.ReadRosterRequest, grant: Grant
    ) -> pb.ReadRosterResponse:
        if request.text and request.content:
            raise InvalidField("content", "and text both give the roster: keep one of them")

        def read() -> pb.ReadRosterResponse:
            roster = rosters.read(request.text or rosters.text_of(request.content))
            response = pb.ReadRosterResponse(warnings=roster.warnings)
            for player, name in roster.names.items():
                response.players.add(player_id=player, display_name=name)
            return response

        return await self._readings.in_turn(read)


def _read_apart(request: pb.ReadStructureSheetRequest) -> pb.ReadStructureSheetResponse:
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", sheet_reader.__name__],
            input=request.SerializeToString(),
            stdout=subprocess.PIPE,
            timeout=_READING_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        cause = f"it took over {_READING_SECONDS} s to read: save the structure alone as CSV"
        raise UnreadableSheet(cause, name=request.file_name) from None
    if done.returncode == sheet_reader.REFUSED:
        cause, place = json.loads(done.stdout)
        raise UnreadableSheet(cause, place, request.file_name)
    done.check_returncode()
    return pb.ReadStructureSheetResponse.FromString(done.stdout)
