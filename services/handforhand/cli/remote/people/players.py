"""Players, from event to event."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Final

import typer

from handforhand.cli.printing import counted, money, note, say
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.showing import listings, words
from handforhand.cli.remote.showing.json_form import json_form
from handforhand.client import NotFound
from handforhand.engine.refusals import Missing, Refusal
from handforhand.engine.text import folded
from handforhand.v1 import player_service_pb2 as pb

_Player = Annotated[str, typer.Argument(help="Their id, or a name that only one player has.")]
_AnyId = Annotated[
    bool, typer.Option("--any-id", help="Take PLAYER as an id, even one that is not listed.")
]

_MOST_ON_A_PAGE: Final = 1000
_LOOK_AGAIN_SECONDS: Final = 0.2
_LOOKS_BEFORE_A_NOTE: Final = 25
_BEYOND_REACH: Final = (
    "Not reached: the files of backups and exports made before now, what your wallet has read, "
    "and free text that others typed, such as an event's name or a director's reason."
)


async def list_(
    desk: Desk,
    query: Annotated[str, typer.Option(help="Only those with this in their name or id.")] = "",
    barred: Annotated[bool, typer.Option("--barred", help="Only those who are barred.")] = False,
) -> None:
    """List everyone who has a name, a join link, a bar or a result.

    Example: handforhand player list --query ann
    """
    found = [each for each in await _matching(desk, query) if each.barred or not barred]
    found.sort(key=lambda each: (folded(each.display_name), each.player_id))
    rows = (
        {"Player": each.player_id, "Name": each.display_name, "Notes": ", ".join(_notes(each))}
        for each in found
    )
    desk.show(pb.ListPlayersResponse(profiles=found), lambda: listings.rows(rows, "Nobody."))


async def show(desk: Desk, player: _Player) -> None:
    """Show a player's winnings, and how they did in each event.

    Example: handforhand player show ann
    """
    service, id = desk.client.players, (await _find(desk, player)).player_id
    seen = await service.GetPlayer(pb.GetPlayerRequest(player_id=id))
    request = pb.ListPlayerResultsRequest(player_id=id, page_size=_MOST_ON_A_PAGE)
    results = (await desk.all_pages(service.ListPlayerResults, request)).results

    def for_people() -> None:
        say(_heading(seen.profile), *map(_winnings, seen.winnings), "")
        listings.rows(map(_result_row, results), "They have played in no event.")

    desk.tell(json_form(seen) | {"results": list(map(json_form, results))}, for_people)


async def rename(
    desk: Desk,
    player: _Player,
    display_name: Annotated[str, typer.Argument(metavar="NAME", help="What others will see.")],
    fix: Annotated[
        bool | None,
        typer.Option("--fix/--unfix", help="Keep them from changing it.", show_default="as it was"),
    ] = None,
    any_id: _AnyId = False,
) -> None:
    """Change a player's name, in open events and in series too.

    Example: handforhand player rename ann "Ann Martin" --fix
    """
    id = player if any_id else (await _find(desk, player)).player_id
    request = pb.RenamePlayerRequest(player_id=id, display_name=display_name, name_fixed=fix)
    response = await desk.send(desk.client.players.RenamePlayer, request)
    desk.show(response, lambda: say(_heading(response.profile)))


async def bar(
    desk: Desk,
    player: _Player,
    reason: Annotated[str, typer.Option(help="A note for yourself.", show_default=False)] = "",
    any_id: _AnyId = False,
) -> None:
    """Keep a player from entering any event. They keep an entry or a seat that they have.

    Example: handforhand player bar ann --reason "Owes for March"
    """
    id = player if any_id else (await _find(desk, player)).player_id
    request = pb.BarPlayerRequest(player_id=id, reason=reason)
    response = await desk.send(desk.client.players.BarPlayer, request)
    desk.show(response, lambda: say(_heading(response.profile)))


async def unbar(desk: Desk, player: _Player) -> None:
    """Let a barred player enter events again.

    Example: handforhand player unbar ann
    """
    request = pb.UnbarPlayerRequest(player_id=(await _find(desk, player)).player_id)
    response = await desk.send(desk.client.players.UnbarPlayer, request)
    desk.show(response, lambda: say(_heading(response.profile), "They may enter events."))


async def erase(
    desk: Desk,
    player: _Player,
    keep_id: Annotated[
        bool, typer.Option("--keep-id", help="Replace only the name, and keep the id in ledgers.")
    ] = False,
    wait: Annotated[bool, typer.Option(help="Return only once it is done.")] = True,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    any_id: _AnyId = False,
) -> None:
    """Put an alias in place of a player's name and id, in all that is stored.

    Money, places and hands stay, and their links stop working. It cannot be undone. They must not
    be in an event that is open. Settle up with them first.

    Example: handforhand player erase ann
    """
    found = pb.Profile(player_id=player) if any_id else await _find(desk, player)
    id = found.player_id
    if not yes:
        desk.confirm(f"Erase {_named(found)} from every event, for good?")
    request = pb.ErasePlayerRequest(player_id=id, keep_id=keep_id)
    alias = (await desk.send(desk.client.players.ErasePlayer, request)).alias
    if wait:
        await _until_erased(desk, id)
    stays = [f"Their id {id!r} stays in ledgers, standings and hands."] * keep_id
    outcome = f"Erased: they are now {alias}." if wait else f"They will become {alias}."
    facts = {"alias": alias, "done": wait, "id_kept": keep_id}
    desk.tell(facts, lambda: say(outcome, *stays))
    note(_BEYOND_REACH)


async def _until_erased(desk: Desk, id: str) -> None:
    request, looks = pb.GetPlayerRequest(player_id=id), 0
    while (await desk.patient().players.GetPlayer(request)).profile.erasing:
        looks += 1
        if looks == _LOOKS_BEFORE_A_NOTE:
            note(
                "still at work, or waiting for the end of a tournament that they withdrew from. "
                "It goes on if you stop this: `handforhand player show` says when it is done"
            )
        await asyncio.sleep(_LOOK_AGAIN_SECONDS * min(looks, _LOOKS_BEFORE_A_NOTE))


async def _find(desk: Desk, named: str) -> pb.Profile:
    with suppress(NotFound):
        return (await desk.client.players.GetPlayer(pb.GetPlayerRequest(player_id=named))).profile
    found = [p for p in await _matching(desk, named) if folded(p.display_name) == folded(named)]
    if not found:
        raise Missing(f"there is no player {named!r}: see `handforhand player list`")
    if len(found) > 1:
        ids = ", ".join(repr(each.player_id) for each in found[:5])
        raise Refusal(f"{len(found)} players are named {named!r}: give an id, such as {ids}")
    return found[0]


async def _matching(desk: Desk, query: str) -> list[pb.Profile]:
    request = pb.ListPlayersRequest(query=query, page_size=_MOST_ON_A_PAGE)
    return list((await desk.all_pages(desk.client.players.ListPlayers, request)).profiles)


def _named(of: pb.Profile) -> str:
    has_a_name = of.display_name not in ("", of.player_id)
    return f"{of.display_name} ({of.player_id})" if has_a_name else of.player_id


def _heading(of: pb.Profile) -> str:
    return ": ".join(filter(None, [_named(of), ", ".join(_notes(of))]))


def _notes(of: pb.Profile) -> Iterator[str]:
    if of.name_fixed:
        yield "name fixed"
    if of.barred:
        yield f"barred ({of.bar_reason})" if of.bar_reason else "barred"
    if of.erasing:
        yield "being erased"
    elif of.HasField("erase_time"):
        yield f"erased {words.when(of.erase_time)}"


def _winnings(of: pb.Winnings) -> str:
    paid, won, net = (money(amount, of.currency) for amount in (of.paid, of.won, of.net))
    return f"Paid {paid} and won {won} in {counted(of.events, 'event')}: net {net}."


def _result_row(of: pb.PlayerResult) -> listings.Row:
    place = "tied " * bool(of.tied_with) + f"{of.place:,} of {of.field_size:,}"
    return {
        "Id": of.event_id,
        "Name": of.event_name,
        "Time": words.when(of.end_time),
        "State": words.word(pb.PlayerResultState, of.state),
        "Place": place if of.place else "",
        "Knockouts": words.figure(of.knockouts),
        "Paid": words.cash(of.paid, of.currency),
        "Won": words.cash(of.won, of.currency),
        "Net": words.cash(of.net, of.currency),
    }
