"""The director's commands. Each is recorded with its reason, and each can be previewed."""

from typing import Annotated, Final

import typer

from handforhand.cli import amounts, options, times
from handforhand.cli.event_file.levels import steps_of
from handforhand.cli.remote.calling import finding
from handforhand.cli.remote.calling.arguments import HandNumber, Player, TableNumber
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.previews import Why, give_for
from handforhand.cli.remote.calling.wiring import Command
from handforhand.cli.remote.showing import words
from handforhand.cli.remote.showing.effects import direct, show_effect
from handforhand.cli.remote.tournaments import editing, entering
from handforhand.engine.refusals import InvalidField, require_between
from handforhand.v1 import director_service_pb2 as pb
from handforhand.v1.table_pb2 import TABLE_STATE_STOPPED, Table
from handforhand.v1.tournament_pb2 import Tournament


async def start(desk: Desk, tournament: Tournament, why: Why) -> None:
    """Draw the seats and start the clock.

    Example: handforhand tournament start Friday
    """
    request = pb.StartTournamentRequest(tournament_id=tournament.id)
    done = "Seats are drawn." + " The real draw will differ from this one." * why.preview
    await direct(desk, why, lambda c: c.director.StartTournament, request, done)


async def pause(desk: Desk, tournament: Tournament, why: Why) -> None:
    """Stop the clock, and every hand where it stands. Players are shown the reason.

    Example: handforhand tournament pause Friday --reason "Dinner"
    """
    request = pb.PauseTournamentRequest(tournament_id=tournament.id)
    await direct(desk, why, lambda c: c.director.PauseTournament, request, "Play is stopped.")


async def resume(desk: Desk, tournament: Tournament, why: Why) -> None:
    """Carry on after a pause or an adjournment. Whoever was to act has their full time again.

    Example: handforhand tournament resume Friday
    """
    request = pb.ResumeTournamentRequest(tournament_id=tournament.id)
    await direct(desk, why, lambda c: c.director.ResumeTournament, request, "Play goes on.")


async def adjourn(
    desk: Desk,
    tournament: Tournament,
    why: Why,
    until: Annotated[
        str, typer.Option(metavar="TIME", help='As "2030-01-31 19:30", 19:30 or "in 90 min".')
    ],
) -> None:
    """Let the hands finish, draw new seats, and resume at a set time. Again, it moves the time.

    Example: handforhand tournament adjourn Friday --until "in 90 min" --reason "Dinner"
    """

    def build() -> pb.AdjournTournamentRequest:
        request = pb.AdjournTournamentRequest(tournament_id=tournament.id)
        request.resume_time.FromMilliseconds(times.moment("--until", until))
        return request

    intent = "adjourn", tournament.id, until
    _, response = await give_for(desk, why, lambda c: c.director.AdjournTournament, intent, build)
    show_effect(desk, response, why, "Play is adjourned.")


async def set_clock(
    desk: Desk,
    tournament: Tournament,
    why: Why,
    level: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Go to this level.", show_default="the level or break under way"
        ),
    ] = None,
    time_left: Annotated[
        str | None,
        typer.Option(help="Such as 90s or 5m. 0s ends it.", show_default="the whole level"),
    ] = None,
) -> None:
    """Go to a level, or set the time left. Registration and rebuys that have closed stay closed.

    Examples:

    handforhand tournament set-clock Friday --level 4

    handforhand tournament set-clock Friday --time-left 7m30s
    """
    if level is None and time_left is None:
        raise InvalidField("set-clock", "needs a --level, a --time-left, or both")
    request = pb.SetClockRequest(tournament_id=tournament.id, level=level)
    if time_left is not None:
        request.time_left.FromMilliseconds(times.length("--time-left", time_left))
    await direct(desk, why, lambda c: c.director.SetClock, request, "The clock is set.")


async def replace_steps(
    desk: Desk,
    tournament: Tournament,
    why: Why,
    file: Annotated[str, typer.Argument(help="A sheet of blinds, or turbo, regular or deep.")],
    from_level: Annotated[
        int, typer.Option(metavar="N", help="Take the sheet from its level N on.")
    ] = 1,
    level_minutes: options.LevelMinutes = None,
) -> None:
    """Replace the levels and breaks after the one under way; before the start, all of them.

    Example: handforhand tournament replace-steps Friday turbo --from-level 5 --preview
    """
    steps = steps_of(file, level_minutes, tournament.settings)
    levels = [index for index, step in enumerate(steps) if not step.is_break]
    require_between("--from-level", from_level, 1, len(levels))
    coming = steps[levels[from_level - 1] :] if from_level > 1 else steps
    request = pb.ReplaceStepsRequest(tournament_id=tournament.id, steps=coming)
    done = f"The levels are replaced. Next is {words.step(coming[0])}."
    await direct(desk, why, lambda c: c.director.ReplaceSteps, request, done)


async def close_registration(desk: Desk, tournament: Tournament, why: Why) -> None:
    """Let nobody else enter or re-enter.

    Example: handforhand tournament close-registration Friday
    """
    request = pb.CloseRegistrationRequest(tournament_id=tournament.id)
    await direct(
        desk, why, lambda c: c.director.CloseRegistration, request, "Registration is closed."
    )


async def move(
    desk: Desk,
    tournament: Tournament,
    why: Why,
    player: Player,
    number: TableNumber,
    seat: Annotated[
        int, typer.Option(help="A free seat.", show_default="the next to take the big blind")
    ] = 0,
) -> None:
    """Move a player when their hand ends. Tables are then balanced as usual.

    If it can no longer be done then, `watch` and `log` say why.

    Example: handforhand tournament move Friday ann --table 2 --reason "Plays with a relative"
    """
    table = await finding.numbered_table(desk, tournament, number)
    request = pb.MovePlayerRequest(
        tournament_id=tournament.id, player_id=player, table_id=table.id, seat=seat
    )
    done = f"{player} moves to table {number}."
    await direct(desk, why, lambda c: c.director.MovePlayer, request, done)


async def disqualify(desk: Desk, tournament: Tournament, why: Why, player: Player) -> None:
    """Put a player out when their hand ends, with no prize. Their chips leave play.

    Example: handforhand tournament disqualify Friday bob --reason "Collusion" --preview
    """
    request = pb.DisqualifyPlayerRequest(tournament_id=tournament.id, player_id=player)
    done = f"{player} is disqualified."
    await direct(desk, why, lambda c: c.director.DisqualifyPlayer, request, done)


async def penalise(
    desk: Desk,
    tournament: Tournament,
    why: Why,
    player: Player,
    hands: Annotated[int, typer.Option(metavar="N", help="So many hands away.")] = 0,
    rounds: Annotated[int, typer.Option(metavar="N", help="Or so many rounds of the table.")] = 0,
) -> None:
    """Warn a player, or have them post and be folded for a while. Their table is shown the reason.

    Examples:

    handforhand tournament penalise Friday bob --reason "Slow play"

    handforhand tournament penalise Friday bob --rounds 1 --reason "Told his cards"
    """
    request = pb.PenalisePlayerRequest(
        tournament_id=tournament.id, player_id=player, hands=hands, rounds=rounds
    )
    done = f"{player} is {'penalised from their next hand' if hands or rounds else 'warned'}."
    await direct(desk, why, lambda c: c.director.PenalisePlayer, request, done)


async def lift_penalty(desk: Desk, tournament: Tournament, why: Why, player: Player) -> None:
    """Let a penalised player play again, from their next hand.

    Example: handforhand tournament lift-penalty Friday bob
    """
    request = pb.LiftPenaltyRequest(tournament_id=tournament.id, player_id=player)
    done = f"{player}'s penalty is lifted."
    await direct(desk, why, lambda c: c.director.LiftPenalty, request, done)


async def correct_stack(
    desk: Desk,
    tournament: Tournament,
    why: Why,
    player: Player,
    by: Annotated[int, typer.Option(metavar="CHIPS", help="To add, or to take if negative.")],
) -> None:
    """Add chips to a stack or take them from it, when the player's hand ends.

    Example: handforhand tournament correct-stack Friday ann --by -500 --reason "Penalty"
    """
    request = pb.CorrectStackRequest(tournament_id=tournament.id, player_id=player, chips=by)
    done = f"{player}'s stack changes by {by:+,}."
    await direct(desk, why, lambda c: c.director.CorrectStack, request, done)


async def void_hand(
    desk: Desk, tournament: Tournament, why: Why, number: TableNumber, hand: HandNumber = None
) -> None:
    """Throw away the hand under way at a table. Its stacks and button are restored.

    Example: handforhand tournament void-hand Friday --table 1 --reason "Cards were seen"
    """
    await void_hand_at(desk, await finding.numbered_table(desk, tournament, number), why, hand)


async def void_hand_at(desk: Desk, table: Table, why: Why, hand: int | None) -> None:
    """Run again, or after a preview, it is for the hand that was under way then."""
    request, response = await give_for(
        desk,
        why,
        lambda c: c.director.VoidHand,
        ("void", table.id, hand),
        lambda: pb.VoidHandRequest(hand_id=finding.hand_under_way(table, hand)),
    )
    unknown = table.state == TABLE_STATE_STOPPED and not table.hand.number
    done = f"Hand {request.hand_id.rpartition('-')[2]} is void."
    show_effect(desk, response, why, "The table is mended." if unknown else done)


async def announce(
    desk: Desk,
    tournament: Tournament,
    why: Why,
    text: Annotated[str, typer.Argument(help="One line, in quotes.")],
) -> None:
    """Send a message to every player and watcher.

    Example: handforhand tournament announce Friday "Dinner is after this level"
    """
    request = pb.AnnounceRequest(tournament_id=tournament.id, text=text)
    await direct(desk, why, lambda c: c.director.Announce, request, "It is announced.")


async def cancel(
    desk: Desk,
    tournament: Tournament,
    why: Why,
    refund: Annotated[
        bool, typer.Option("--refund", help="Reverse the whole ledger, with prizes already won.")
    ] = False,
    settle: Annotated[
        bool, typer.Option("--settle", help="Share the pool among those who are left.")
    ] = False,
) -> None:
    """End a tournament early, voiding the hands under way. Players are shown the reason.

    Example: handforhand tournament cancel Friday --settle --reason "Power cut" --preview
    """
    if refund == settle:
        raise InvalidField("cancel", "needs either --refund or --settle")
    how = pb.CANCELLATION_REFUND if refund else pb.CANCELLATION_SETTLE
    request = pb.CancelTournamentRequest(tournament_id=tournament.id, cancellation=how)
    done = f"It is cancelled and {'refunded' if refund else 'settled'}."
    await direct(desk, why, lambda c: c.director.CancelTournament, request, done)


async def amend(desk: Desk, tournament: Tournament, why: Why, player: Player) -> None:
    """Disqualify a player after the end. Everyone below moves up, by new lines of the ledger.

    Example: handforhand tournament amend Friday bob --reason "Collusion" --preview
    """
    request = pb.AmendResultRequest(tournament_id=tournament.id, player_id=player)
    done = f"{player} is disqualified, and everyone below moves up."
    await direct(desk, why, lambda c: c.director.AmendResult, request, done)


async def adjust(
    desk: Desk,
    tournament: Tournament,
    why: Why,
    player: Player,
    by: Annotated[str, typer.Option(metavar="AMOUNT", help="To pay them, or to take if negative.")],
    payer: Annotated[
        str, typer.Option("--from", metavar="PLAYER", help="Who pays.", show_default="the house")
    ] = "",
) -> None:
    """Move money after the end, between a player and the house or another player.

    Example: handforhand tournament adjust Friday ann --by 12.50 --reason "Fee charged twice"
    """
    size = amounts.read("--by", by.removeprefix("-"), tournament.settings.currency)
    request = pb.AdjustLedgerRequest(
        tournament_id=tournament.id,
        player_id=player,
        amount=-size if by.startswith("-") else size,
        from_player_id=payer,
    )
    await direct(desk, why, lambda c: c.director.AdjustLedger, request, "The ledger is adjusted.")


PANELS: Final[dict[str, tuple[Command, ...]]] = {  # of the help, in its order
    "The lobby": (editing.edit, editing.clone, entering.alternates),
    "The clock": (start, pause, resume, adjourn, set_clock, replace_steps, close_registration),
    "The floor": (
        move,
        penalise,
        lift_penalty,
        disqualify,
        correct_stack,
        void_hand,
        announce,
        cancel,
    ),
    "After the end": (amend, adjust),
}
