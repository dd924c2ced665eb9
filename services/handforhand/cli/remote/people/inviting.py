"""Invitations and personal links. A URL is alone on the first line of standard output."""

import io
import sys
from collections.abc import Sequence
from typing import Annotated, Final, TypeAlias

import segno
import typer

from handforhand.cli.printing import counted, fail, printable, say
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.finding import Event, Person, id_among
from handforhand.cli.remote.people import rosters
from handforhand.cli.remote.people.tokens import print_sheet, warn_if_local
from handforhand.cli.remote.showing.json_form import json_form
from handforhand.v1 import invitation_service_pb2 as pb
from handforhand.v1.recurrence_service_pb2 import GetNextDateRequest, Recurrence
from handforhand.v1.table_pb2 import Seat, Table
from handforhand.v1.tournament_pb2 import Entry, Tournament
from handforhand.v1.tournament_service_pb2 import ListStandingsRequest

_LINKS_AT_ONCE: Final = 500
_WHITE_ON_BLACK: Final = "\x1b[97;40m{}\x1b[0m"  # segno draws the light modules

_Host: TypeAlias = Event | Recurrence
_People = Annotated[list[str], typer.Argument(help="One or more players' ids or names.")]


async def invite(
    desk: Desk,
    event: _Host,
    max_guests: Annotated[
        int | None, typer.Option(help="How many it lets in, in all.", show_default="at first 1,000")
    ] = None,
    approval: Annotated[
        bool | None,
        typer.Option(help="Have each new guest wait for `let-in`.", show_default="at first no"),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="End the present link. Those who are in stay.")
    ] = False,
) -> None:
    """Print the one link for everybody, with its QR code. It is the same each time.

    Example: handforhand {group} invite Friday --max-guests 40 --approval
    """
    service = desk.client.invitations
    request = pb.IssueInvitationRequest(
        event_id=event.id, max_guests=max_guests, approval_required=approval
    )
    invitation = (await desk.send(service.IssueInvitation, request)).invitation
    if replace:
        replacing = pb.ReplaceInvitationRequest(event_id=event.id)
        invitation = (await desk.send(service.ReplaceInvitation, replacing)).invitation

    def for_people() -> None:
        _print_link(invitation.url)
        then = "waits for `let-in`" if invitation.approval_required else "is in"
        _aside(f"Whoever opens it picks a name and {then}.")
        _aside(f"It has let in {invitation.guests:,} of at most {invitation.max_guests:,}.")
        if isinstance(event, Tournament) and event.recurrence_id:
            _aside(f"It is for this date alone. For every date, invite to {event.recurrence_id}.")
        if invitation.applicants:
            _aside(f"{counted(len(invitation.applicants), 'applicant')} to let in or turn away:")
        for each in invitation.applicants:
            _aside(f"  {each.display_name} ({each.player_id})")

    desk.tell(_facts(invitation), for_people)
    warn_if_local(invitation.url)


async def let_in(desk: Desk, event: _Host, players: _People) -> None:
    """Approve those who have asked to come by the invitation. `invite` lists them.

    Example: handforhand {group} let-in Friday Ann Bob
    """

    def for_people(player: str, response: pb.ApproveGuestResponse) -> None:
        failed = response.HasField("failure")
        say(f"{player}: let in" + f", but not entered: {response.failure.message}" * failed)

    applicants = await _applicants(desk, event)
    await desk.for_each(
        players,
        desk.client.invitations.ApproveGuest,
        lambda each: pb.ApproveGuestRequest(
            event_id=event.id, player_id=id_among(applicants, each)
        ),
        for_people,
    )


async def turn_away(desk: Desk, event: _Host, players: _People) -> None:
    """Decline applicants, or stop guests from entering again. An entry or a seat stays.

    Example: handforhand {group} turn-away Friday Mallory
    """
    people: list[Person] = [*await _entrants(desk, event), *await _applicants(desk, event)]
    await desk.for_each(
        players,
        desk.client.invitations.DeclineGuest,
        lambda each: pb.DeclineGuestRequest(event_id=event.id, player_id=id_among(people, each)),
        lambda player, _: say(f"{player}: turned away"),
    )


async def personal_link(
    desk: Desk,
    event: Event,
    player: Annotated[str, typer.Argument(help="An entrant's id or name, or a new player's id.")],
    reissue: Annotated[
        bool, typer.Option("--reissue", help="Take the seat from whatever has it now.")
    ] = False,
) -> None:
    """Print a link to one player's seat in this event. It can be used once.

    Example: handforhand {group} personal-link Friday Ann --reissue
    """
    service, id = desk.client.invitations, id_among(await _entrants(desk, event), player)
    if reissue:
        replacing = pb.ReissuePersonalLinkRequest(event_id=event.id, player_id=id)
        link = (await desk.send(service.ReissuePersonalLink, replacing)).link
    else:
        request = pb.IssuePersonalLinksRequest(event_id=event.id, player_ids=[id])
        (link,) = (await desk.send(service.IssuePersonalLinks, request)).links
    if link.used:
        fail(f"the link of {id!r} has been used: --reissue ends it, and gives another")

    def for_people() -> None:
        _print_link(link.url)
        _aside(f"The first to accept it plays as {id}, in this event only.")

    desk.tell(_facts(link), for_people)
    warn_if_local(link.url)


async def personal_links(desk: Desk, event: Event) -> None:
    """Print every entrant's personal link as CSV. One that has been used is left empty.

    Example: handforhand {group} personal-links Friday > links.csv
    """
    names = {each.player_id: each.display_name for each in await _entrants(desk, event)}
    links: list[pb.PersonalLink] = []
    for batch in rosters.in_batches(list(names), _LINKS_AT_ONCE):
        request = pb.IssuePersonalLinksRequest(event_id=event.id, player_ids=batch)
        links += (await desk.client.invitations.IssuePersonalLinks(request)).links
    rows = [(each.player_id, names[each.player_id], each.url) for each in links]
    desk.tell({"links": list(map(_facts, links))}, lambda: print_sheet(rows))
    warn_if_local(next((each.url for each in links if each.url), ""))


async def _applicants(desk: Desk, event: _Host) -> Sequence[pb.Applicant]:
    request = pb.GetInvitationRequest(event_id=event.id)
    return (await desk.client.invitations.GetInvitation(request)).invitation.applicants


async def _entrants(desk: Desk, event: _Host) -> Sequence[Entry | Seat]:
    """A recurrence's are those of the date that its link leads to."""
    if isinstance(event, Table):
        return event.seats
    id = event.id
    if isinstance(event, Recurrence):
        following = await desk.client.recurrences.GetNextDate(GetNextDateRequest(recurrence_id=id))
        if not (id := following.date.tournament.id):
            return ()
    request = ListStandingsRequest(tournament_id=id)
    return (await desk.all_pages(desk.client.tournaments.ListStandings, request)).entries


def _facts(link: pb.Invitation | pb.PersonalLink) -> dict[str, object]:
    return {name: value for name, value in json_form(link).items() if name != "qr_code"}


def _print_link(url: str) -> None:
    """The QR code has colours of its own, or a light terminal would show its negative."""
    typer.echo(url)
    if not (sys.stdout.encoding or "").lower().startswith("utf"):
        return
    drawn = io.StringIO()
    segno.make_qr(url).terminal(drawn, compact=True)
    typer.echo("\n".join(map(_WHITE_ON_BLACK.format, drawn.getvalue().splitlines())))


def _aside(line: str) -> None:
    typer.echo(printable(line), err=True)
