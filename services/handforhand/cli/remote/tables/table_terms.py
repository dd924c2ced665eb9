"""Opening a standalone table, and changing its settings."""

import re
from decimal import Decimal
from typing import Annotated, Any

import typer

from handforhand.cli import amounts
from handforhand.cli.event_file.keys import fill
from handforhand.cli.printing import say
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.previews import Why, give
from handforhand.cli.remote.records import metadata as labels
from handforhand.cli.remote.showing import listings
from handforhand.cli.remote.showing.effects import print_headline
from handforhand.engine.hand.rake import MOST_BASIS_POINTS
from handforhand.engine.money import currencies
from handforhand.engine.refusals import InvalidField, Refusal
from handforhand.engine.rules import LEAST_SEATS, MOST_SEATS
from handforhand.engine.text import require_currency
from handforhand.v1 import table_service_pb2 as pb
from handforhand.v1.game_pb2 import Timing
from handforhand.v1.table_pb2 import Table, TableSettings

_Name = Annotated[str | None, typer.Option(help="What it is called.")]
_Blinds = Annotated[
    str | None, typer.Option(metavar="SMALL/BIG", help="As 0.50/1.00, or as 50/100 chips.")
]
_Amount = Annotated[str | None, typer.Option(metavar="AMOUNT", help=amounts.HELP)]
_Size = Annotated[int | None, typer.Option(min=LEAST_SEATS, max=MOST_SEATS, help="Its seats.")]
_Currency = Annotated[str | None, typer.Option(help="One chip is one of its minor units.")]
_Rules = Annotated[str | None, typer.Option(help="house or tda.")]
_ActionTime = Annotated[str | None, typer.Option(help="For each decision.")]
_TimeBank = Annotated[str | None, typer.Option(help="Extra time for each player who sits down.")]
_HandPause = Annotated[str | None, typer.Option(help="Between hands.")]
_ApprovalTime = Annotated[
    str | None, typer.Option(help="Make each purchase wait this long for approval, or off.")
]
_ReturnTime = Annotated[
    str | None,
    typer.Option(help="Whoever is back within this brings what they left with. 0s is off."),
]
_AbsenceLimit = Annotated[
    str | None, typer.Option(help="Whoever is away or broke for this long is cashed out.")
]
_Rake = Annotated[
    str | None, typer.Option(metavar="PERCENT", help="The house's share of each hand, or off.")
]
_RakeCap = Annotated[
    str | None, typer.Option(metavar="AMOUNT", help="The most rake for one hand. 0 is no cap.")
]
_NoFlopNoDrop = Annotated[
    bool | None,
    typer.Option(
        "--no-flop-no-drop/--rake-every-hand",
        help="Whether a hand that ends before the flop is spared the rake, as it is at first.",
    ),
]


async def create(
    desk: Desk,
    name: _Name,
    blinds: _Blinds,
    ante: _Amount = "0",
    table_size: _Size = 9,
    min_buy_in: Annotated[
        str, typer.Option(metavar="AMOUNT", help=amounts.HELP, show_default="20 big blinds")
    ] = "0",
    max_buy_in: Annotated[
        str, typer.Option(metavar="AMOUNT", help=amounts.HELP, show_default="100 big blinds")
    ] = "0",
    currency: _Currency = currencies.USUAL,
    rules: _Rules = "house",
    action_time: _ActionTime = "20s",
    time_bank: _TimeBank = "60s",
    hand_pause: _HandPause = "3s",
    approval_time: _ApprovalTime = None,
    return_time: _ReturnTime = "1h",
    absence_limit: _AbsenceLimit = "15m",
    rake: _Rake = None,
    rake_cap: _RakeCap = None,
    no_flop_no_drop: _NoFlopNoDrop = None,
    external_id: labels.ExternalId = "",
    metadata: labels.Pairs = None,
) -> None:
    """Open a standalone table. It deals whenever two players are ready.

    Example: handforhand table create --name Friday --blinds 0.50/1.00 --table-size 6
    """
    settings, _ = _read(desk, currencies.USUAL, locals())
    if rake is None and settings.HasField("rake"):
        raise InvalidField("rake", "is needed for its other terms to apply, such as --rake 5")
    request = pb.CreateTableRequest(
        settings=settings, external_id=external_id, metadata=labels.read(metadata)
    )
    response = await desk.send(desk.client.tables.CreateTable, request)
    desk.show(response, lambda: listings.print_seats(response.table))


async def edit(
    desk: Desk,
    table: Table,
    why: Why,
    name: _Name = None,
    blinds: _Blinds = None,
    ante: _Amount = None,
    table_size: _Size = None,
    min_buy_in: _Amount = None,
    max_buy_in: _Amount = None,
    currency: _Currency = None,
    rules: _Rules = None,
    action_time: _ActionTime = None,
    time_bank: _TimeBank = None,
    hand_pause: _HandPause = None,
    approval_time: _ApprovalTime = None,
    return_time: _ReturnTime = None,
    absence_limit: _AbsenceLimit = None,
    rake: _Rake = None,
    rake_cap: _RakeCap = None,
    no_flop_no_drop: _NoFlopNoDrop = None,
) -> None:
    """Change a table's settings, once the hand under way has ended. No stack changes.

    Example: handforhand table edit Friday --blinds 1.00/2.00 --max-buy-in 200.00
    """
    settings, paths = _read(desk, table.settings.currency or currencies.USUAL, locals())
    if not paths:
        raise Refusal("say what to change, such as --blinds: see `handforhand table edit --help`")
    request = pb.UpdateTableRequest(table_id=table.id, settings=settings)
    request.update_mask.paths.extend(paths)
    response = await give(desk, why, lambda client: client.tables.UpdateTable, request)
    desk.show(response, lambda: _print_edit(response, why))


def _read(desk: Desk, currency: str, options: dict[str, Any]) -> tuple[TableSettings, list[str]]:
    """The settings that a command's options give, and their paths."""
    given = {option: typed for option, typed in options.items() if typed is not None}
    currency = given.get("currency", currency)
    require_currency(currency)
    desk.wording.currency, desk.wording.standalone = currency, True
    keys = {key: given[key] for key in TableSettings.DESCRIPTOR.fields_by_name if key in given}
    for key in keys.keys() & {"min_buy_in", "max_buy_in"}:
        keys[key] = amounts.read(key, given[key], currency)
    keys["blinds"] = _blinds(given["blinds"], currency) if "blinds" in given else {}
    if "ante" in given:
        keys["blinds"]["ante"] = amounts.read("ante", given["ante"], currency)
    keys["rules"] = {"preset": given["rules"]} if "rules" in given else {}
    keys["timing"] = {key: given[key] for key in Timing.DESCRIPTOR.fields_by_name if key in given}
    keys["rake"] = _rake(given, currency)
    paths = [
        path
        for key, value in keys.items()
        for path in ([f"{key}.{part}" for part in value] if isinstance(value, dict) else [key])
    ]
    if given.get("approval_time") == "off":
        del keys["timing"]["approval_time"]
    if not keys["rake"]:
        del keys["rake"]
    fill(settings := TableSettings(), keys)
    return settings, paths


def _blinds(typed: str, currency: str) -> dict[str, int]:
    if typed.count("/") != 1:
        raise InvalidField("blinds", f"must be two amounts, such as 0.50/1.00, not {typed}")
    small, big = amounts.read_all("blinds", typed.split("/"), currency)
    return {"small_blind": small, "big_blind": big}


def _rake(given: dict[str, Any], currency: str) -> dict[str, object]:
    terms = {key: given[key] for key in given.keys() & {"no_flop_no_drop"}}
    if "rake" in given:
        terms["basis_points"] = _basis_points(given["rake"])
    if "rake_cap" in given:
        terms["cap"] = amounts.read("rake_cap", given["rake_cap"], currency)
    return terms


def _basis_points(typed: str) -> int:
    if typed == "off":
        return 0
    percent = re.fullmatch(r"([0-9]{1,2}(\.[0-9]{1,2})?)%?", typed)
    if not percent or (points := int(Decimal(percent[1]) * 100)) > MOST_BASIS_POINTS:
        most = MOST_BASIS_POINTS // 100
        raise InvalidField("rake", f"must be a percentage up to {most}, such as 2.5, or off")
    return points


def _print_edit(response: pb.UpdateTableResponse, why: Why) -> None:
    if not response.changed_settings:
        say("Its settings are already so.")
        return
    print_headline(why, f"Changed: {', '.join(response.changed_settings)}.")
    listings.print_seats(response.table)
