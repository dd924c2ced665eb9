"""Tokens. One goes alone to standard output, so that a shell can capture it."""

import csv
import io
from enum import StrEnum
from typing import Annotated, Final
from urllib.parse import urlsplit

import typer

from handforhand.cli import options, times
from handforhand.cli.export.sheets import as_text
from handforhand.cli.printing import counted, fail, print_json, say, warn
from handforhand.cli.remote.calling import arguments, credentials
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.finding import Event
from handforhand.cli.remote.people import rosters
from handforhand.cli.remote.showing import listings, words
from handforhand.cli.remote.showing.json_form import json_form
from handforhand.engine.refusals import Refusal
from handforhand.engine.units import SECOND
from handforhand.launcher.failure import LaunchFailed
from handforhand.v1 import auth_service_pb2 as pb
from handforhand.v1.game_pb2 import Player

_LINKS_AT_ONCE: Final = 500
_Lifetime = Annotated[str, typer.Option(help="How long it works, from 1s to 366d.")]


class Role(StrEnum):
    OPERATOR = "operator"
    DIRECTOR = "director"
    PLAYER = "player"
    OBSERVER = "observer"
    AUDIT = "audit"


class Use(StrEnum):
    """A role, or a job."""

    DIRECTOR = "director"
    PLAYER = "player"
    OBSERVER = "observer"
    AUDIT = "audit"
    OPERATOR = "operator"
    WALLET = "wallet"
    BOOKS = "books"
    REGISTRAR = "registrar"
    MONITOR = "monitor"


_OfRole = Annotated[Role | None, typer.Option(help="Only tokens of this role.")]


def operator(
    data_dir: options.DataDir = None,
    secret: options.Secret = None,
    lifetime: Annotated[
        str,
        typer.Option(
            help="How long it works, from 1s to 366d, with no renewal.",
            show_default="24h, and a browser that opens it stays signed in",
        ),
    ] = "",
    subject: Annotated[
        str, typer.Option(help="Who holds it, for the record.", show_default="your login name")
    ] = "",
    as_json: options.Json = False,
) -> None:
    """Mint the operator's token from the installation's secret. It needs no server.

    Example: handforhand token operator --data-dir ./poker --lifetime 8h
    """
    try:
        seconds = times.length("--lifetime", lifetime or "24h") // SECOND
        minted = credentials.mint_operator(
            credentials.secret_of(data_dir, secret), seconds, subject, is_renewable=not lifetime
        )
    except (Refusal, LaunchFailed) as refusal:
        fail(str(refusal))
    if as_json:
        print_json(json_form(minted))
    else:
        _print_token(minted)


async def create(
    desk: Desk,
    role: Annotated[Use, typer.Argument(help="What it may do: a role, or a job's calls.")],
    subject: Annotated[str, typer.Argument(help="Who holds it. A player's needs their id.")] = "",
    event: Event | None = None,
    lifetime: _Lifetime = "24h",
    call: Annotated[
        list[str] | None,
        typer.Option(help="Limit it to this call, or add that to the job's. It may be repeated."),
    ] = None,
) -> None:
    """Mint a token, as the operator. With --event it is only for that tournament or table.

    A job, or --call, makes it a key, which can give out no token. `books` reads ledgers and the
    feed, `wallet` also approves purchases, `registrar` enters players, and `monitor` reads what
    needs attention. `operator` needs --call.

    Example: handforhand token create wallet shop --lifetime 90d
    """
    request = pb.CreateTokenRequest(subject=subject, event_id=event.id if event else "", calls=call)
    if role.name in Role.__members__:
        request.role = _role(Role(role))
    else:
        request.job = pb.Job.Value(f"JOB_{role.name}")
    request.lifetime.FromMilliseconds(times.length("--lifetime", lifetime))
    response = await desk.client.auth.CreateToken(request)
    desk.show(response, lambda: _print_token(response))


async def list_(
    desk: Desk,
    subject: Annotated[str, typer.Option(help="Only this holder's.")] = "",
    role: _OfRole = None,
) -> None:
    """List the tokens that have not expired, with their last use, as the operator.

    Example: handforhand token list --role director
    """
    request = pb.ListTokensRequest(subject=subject, role=_role(role), page_size=1000)
    pages = await desk.all_pages(desk.client.auth.ListTokens, request)
    found = sorted(
        {each.token_id: each for each in pages.tokens}.values(),
        key=lambda each: (each.role, each.subject, each.expire_time.seconds),
    )
    rows = map(_row, found)
    desk.show(pb.ListTokensResponse(tokens=found), lambda: listings.rows(rows, "No tokens."))


async def revoke(
    desk: Desk,
    token_id: Annotated[str, typer.Argument(help="The id that came with the token.")] = "",
    subject: Annotated[str, typer.Option(help="In place of an id: all that they hold now.")] = "",
    role: _OfRole = None,
) -> None:
    """Stop a token from working, or all of one holder's, and end their streams.

    Example: handforhand token revoke --subject ann
    """
    if bool(token_id) == bool(subject) or (token_id and role):
        fail("give either a token's id, or --subject with any --role")
    if subject:
        request = pb.RevokeSubjectRequest(subject=subject, role=_role(role))
        ended = await desk.send(desk.client.auth.RevokeSubject, request)
        desk.show(ended, lambda: say(f"Revoked any that {subject} had. Later ones will work."))
    else:
        response = await desk.client.auth.RevokeToken(pb.RevokeTokenRequest(token_id=token_id))
        desk.show(response, lambda: typer.echo("The token is revoked."))


async def link(
    desk: Desk,
    player: arguments.Player,
    display_name: arguments.DisplayName = "",
    reissue: Annotated[
        bool, typer.Option("--reissue", help="End their present link, and make a new one.")
    ] = False,
) -> None:
    """Print a player's join link, as the operator. It lasts across events.

    Example: handforhand token link ann --display-name "Ann Lee"
    """
    if reissue:
        await desk.send(
            desk.client.auth.ReissueJoinLink, pb.ReissueJoinLinkRequest(player_id=player)
        )
    request = pb.IssueJoinLinksRequest(
        players=[Player(player_id=player, display_name=display_name)]
    )
    (issued,) = (await desk.client.auth.IssueJoinLinks(request)).links

    def for_people() -> None:
        typer.echo(issued.url)
        expires = words.when(issued.expire_time)
        typer.echo(f"It works until {expires}. Whoever has it plays as {player}.", err=True)

    desk.show(issued, for_people)
    warn_if_local(issued.url)


async def links(
    desk: Desk,
    roster: Annotated[typer.FileBinaryRead | None, typer.Argument(help=rosters.HELP)] = None,
    everyone: Annotated[
        bool, typer.Option("--all", help="Everyone who has a link, as after a restore.")
    ] = False,
) -> None:
    """Print the join link of everyone on a roster as CSV, as the operator.

    Example: handforhand token links members.csv > links.csv
    """
    if everyone == bool(roster):
        fail("give either a roster or --all")
    players = await (rosters.read(desk, roster) if roster else _link_holders(desk))
    issued = pb.IssueJoinLinksResponse()
    for batch in rosters.in_batches(players, _LINKS_AT_ONCE):
        request = pb.IssueJoinLinksRequest(players=batch)
        issued.MergeFrom(await desk.client.auth.IssueJoinLinks(request))
    rows = [(each.player_id, each.display_name, each.url) for each in issued.links]
    desk.show(issued, lambda: print_sheet(rows))
    if issued.links:
        warn_if_local(issued.links[0].url)


async def _link_holders(desk: Desk) -> list[Player]:
    request = pb.ListLinkHoldersRequest(page_size=1000)
    pages = await desk.all_pages(desk.client.auth.ListLinkHolders, request)
    found = {player.player_id: player for player in pages.players}
    return [found[id] for id in sorted(found)]


def print_sheet(links: list[tuple[str, str, str]]) -> None:
    rows = [(as_text(player), as_text(name), url) for player, name, url in links]
    sheet = io.StringIO()
    csv.writer(sheet, lineterminator="\n").writerows([("player_id", "display_name", "link"), *rows])
    typer.echo(sheet.getvalue().encode(), nl=False)  # in any locale


def warn_if_local(url: str) -> None:
    if credentials.is_loopback(urlsplit(url).hostname or ""):
        warn(
            "a link to this address opens only on the server's own machine. For phones, serve "
            "with --http-host 0.0.0.0"
        )


def _role(role: Role | None) -> "pb.Role.ValueType":
    return pb.Role.Value(f"ROLE_{role.name}") if role else pb.ROLE_UNSPECIFIED


def _row(token: pb.Token) -> dict[str, str]:
    notes = {
        "revoked": token.revoked,
        "link": token.join_link,
        "from the provider": token.from_provider,
        f"only in {token.event_id}": token.event_id,
        f"a key to {counted(len(token.calls), 'call')}": token.calls,
    }
    return {
        "Id": token.token_id,
        "Kind": words.word(pb.Role, token.role),
        "Name": token.subject,
        "Last used": words.when(token.last_use_time) if token.last_use_time.seconds else "never",
        "Expires": words.when(token.expire_time),
        "Notes": ", ".join(note for note, is_so in notes.items() if is_so),
    }


def _print_token(minted: pb.CreateTokenResponse) -> None:
    typer.echo(minted.token)
    expires = words.when(minted.expire_time)
    typer.echo(f"It works until {expires}. Its id, to revoke it, is {minted.token_id}.", err=True)
