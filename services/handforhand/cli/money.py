"""`handforhand payouts` and `handforhand icm`: sums that need no server."""

import re
from decimal import Decimal
from itertools import groupby
from typing import Annotated

import typer

from handforhand.cli import options
from handforhand.cli.printing import print_json, print_table, reporting_refusals, warn
from handforhand.engine.money import deals
from handforhand.engine.money.payouts import (
    MOST_ENTRIES,
    by_amounts,
    by_shares,
    generate,
    paid_places,
)
from handforhand.engine.units import MOST_CHIPS, Money


def payouts(
    entries: Annotated[
        int, typer.Option(min=1, max=MOST_ENTRIES, metavar="N", help="The number of entries.")
    ],
    pool: Annotated[
        int, typer.Option(metavar="AMOUNT", help="The prize pool, in minor units such as cents.")
    ],
    buy_in: Annotated[
        int,
        typer.Option(
            min=0, max=MOST_CHIPS, metavar="AMOUNT", help="The least prize, in minor units."
        ),
    ] = 0,
    paid_percent: Annotated[
        str | None,
        typer.Option(metavar="PERCENT", help="The part of the field to pay.", show_default="15"),
    ] = None,
    percentages: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="Your own percentages, from first place: 50,30,20."),
    ] = None,
    amounts: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="Your own prizes, in minor units: 5000,3000,2000."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Divide a prize pool among the places paid, to the cent.

    Examples:

    handforhand payouts --entries 1000 --pool 10000000 --buy-in 10000

    handforhand payouts --entries 9 --pool 9000 --percentages 50,30,20 --json
    """
    if sum(choice is not None for choice in (paid_percent, percentages, amounts)) > 1:
        raise typer.BadParameter("give only one of --paid-percent, --percentages and --amounts")
    with reporting_refusals(pool="--pool", shares="--percentages", amounts="--amounts"):
        if percentages is not None:
            shares = [_basis_points(each, "--percentages") for each in percentages.split(",")]
            prizes = by_shares(shares, entries, pool)
        elif amounts is not None:
            given = _whole_numbers(amounts, "--amounts")
            prizes = by_amounts(given, entries, pool)
            if prizes != given:
                warn(f"the amounts are scaled so that {len(prizes):,} of them sum to the pool")
        else:
            share = _basis_points("15" if paid_percent is None else paid_percent, "--paid-percent")
            prizes = generate(entries, pool, buy_in, share)
            if len(prizes) < (wanted := paid_places(entries, share)):
                warn(f"the pool can pay only {len(prizes):,} of {wanted:,} places")
    if prizes[-1] < buy_in:
        warn(f"the last prize, {prizes[-1]:,}, is less than the buy-in")
    if as_json:
        print_json({"entries": entries, "prize_pool": pool, "prizes": prizes})
    else:
        footer = f"Places paid: {len(prizes):,} of {entries:,}. Pool: {pool:,} minor units."
        print_table(("Place", "Prize", "Of the pool", "In all"), _bands(prizes, pool), footer)


def icm(
    stacks: Annotated[str, typer.Option(metavar="LIST", help="Each player's chips.")],
    prizes: Annotated[
        str, typer.Option(metavar="LIST", help="The prizes left, from first place, in minor units.")
    ],
    left_to_play_for: Annotated[
        int, typer.Option(metavar="AMOUNT", help="Kept out of the deals, from first prize.")
    ] = 0,
    as_json: options.Json = False,
) -> None:
    """Value each stack by the Independent Chip Model, and show the deals on offer.

    Examples:

    handforhand icm --stacks 5000,3000,2000 --prizes 50,30,20

    handforhand icm --stacks 700,300 --prizes 65000,35000 --left-to-play-for 5000 --json
    """
    chips, money = _whole_numbers(stacks, "--stacks"), _whole_numbers(prizes, "--prizes")
    in_play = money[: len(chips)]
    with reporting_refusals(
        stacks="--stacks", prizes="--prizes", left_to_play_for="--left-to-play-for"
    ):
        equities = deals.icm_equities(chips, money)
        by_icm = deals.icm(chips, in_play, left_to_play_for)
        by_chips = deals.chip_chop(chips, in_play, left_to_play_for)
    if in_play != money:
        warn(f"the prizes below place {len(chips)} are left out: no player is left to win them")
    if as_json:
        print_json({"equities": equities, "icm": by_icm, "chip_chop": by_chips})
        return
    columns = enumerate(zip(chips, equities, by_icm, by_chips, strict=True), start=1)
    print_table(
        ("Player", "Stack", "Equity", "ICM deal", "Chip chop"),
        (
            (str(player), f"{stack:,}", f"{equity:,.4f}", f"{deal:,}", f"{chop:,}")
            for player, (stack, equity, deal, chop) in columns
        ),
        f"The deals leave {left_to_play_for:,} to play for." if left_to_play_for else "",
    )


def _bands(prizes: list[Money], pool: Money) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    above = 0
    for prize, equal in groupby(prizes):
        count = sum(1 for _ in equal)
        places = f"{above + 1:,}" if count == 1 else f"{above + 1:,}-{above + count:,}"
        rows.append((places, f"{prize:,}", f"{prize / max(pool, 1):.4%}", f"{prize * count:,}"))
        above += count
    return rows


def _whole_numbers(text: str, option: str) -> list[int]:
    items = [item.strip() for item in text.split(",")]
    for item in items:
        # A leading zero is the tail of 5,000, which would otherwise pass for two numbers.
        if not re.fullmatch(r"0|[1-9][0-9]{0,17}", item):
            problem = f"{item!r} is not a whole number; write the list as 5000,3000,2000"
            raise typer.BadParameter(problem, param_hint=option)
    return [int(item) for item in items]


def _basis_points(text: str, option: str) -> int:
    found = re.fullmatch(r"\s*([0-9]{1,3}(?:\.[0-9]{1,2})?)%?\s*", text)
    if not found or not 0 < Decimal(found[1]) <= 100:
        problem = f"{text!r} is not a percentage from 0.01 to 100, with two decimals at most"
        raise typer.BadParameter(problem, param_hint=option)
    return int(Decimal(found[1]) * 100)
