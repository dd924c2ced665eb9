"""A process that reads one structure sheet: a request comes in, and a response goes out.

A workbook can take seconds. In a thread it would slow every player, and could not be stopped.
"""

import json
import os
import sys
from typing import Final

from handforhand import sheets
from handforhand.v1 import game_pb2
from handforhand.v1 import planning_service_pb2 as pb
from handforhand.views import terms, wire

REFUSED: Final = 3  # the exit status when the output is a refusal's cause and place, as JSON


def main() -> None:
    os.nice(5)
    request = pb.ReadStructureSheetRequest.FromString(sys.stdin.buffer.read())
    try:
        reading = sheets.read(request.content, "", wire.millis_or(request, "level_duration", None))
    except sheets.UnreadableSheet as refusal:
        json.dump([refusal.cause, refusal.place], sys.stdout)
        sys.exit(REFUSED)
    response = pb.ReadStructureSheetResponse(
        steps=map(terms.step, reading.steps),
        warnings=reading.warnings,
        ante_kind=wire.enum(game_pb2.AnteKind, reading.ante_kind),
        starting_stack=reading.starting_stack or 0,
    )
    sys.stdout.buffer.write(response.SerializeToString())


if __name__ == "__main__":
    main()
