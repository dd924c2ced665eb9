"""One player's ledger, across events."""

from collections import Counter
from typing import Annotated

from handforhand.cli.printing import money
from handforhand.cli.remote.calling import arguments, filters
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.showing import listings
from handforhand.v1.ledger_service_pb2 import ListPlayerLedgerLinesRequest


async def ledger(
    desk: Desk,
    player: arguments.Player,
    since: Annotated[str, filters.time_option("Only lines from then on.", "--from")] = "",
    before: Annotated[str, filters.time_option("Only lines before then.")] = "",
) -> None:
    """List a player's lines in every event, oldest first. What they pay is negative.

    Example: handforhand player ledger ann --from 2030-01-01 --before 2030-02-01
    """
    request = ListPlayerLedgerLinesRequest(
        player_id=player,
        min_time=filters.moment("from", since),
        max_time=filters.moment("before", before),
        page_size=1000,
    )
    response = await desk.all_pages(desk.client.ledger.ListPlayerLedgerLines, request)
    totals = Counter[str]()
    for line in response.lines:
        totals[line.currency] += line.amount
    rows = (
        {"Event": line.event_id, **listings.ledger_line(line), "Player": ""}
        for line in response.lines
    )
    footer = f"The lines sum to {', '.join(money(n, code) for code, n in totals.items())}."
    desk.show(response, lambda: listings.rows(rows, "There are no lines.", footer))
