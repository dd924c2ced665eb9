"""The stages of an event, as anyone may see them."""

from collections.abc import Sequence

from handforhand.engine.tournament import prizes
from handforhand.engine.tournament.formats.stages import LAST
from handforhand.engine.tournament.state import Tournament, Window
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1.tournament_service_pb2 import ListStagesResponse
from handforhand.views import ids, wire


def id_of(id: str, number: int) -> str:
    """The stages of an event have one id but for its last two digits, which are their numbers."""
    return f"{id[:-2]}{number:02x}"


def all_ids(id: str, count: int) -> list[str]:
    """In order, of an event with so many stages. With none, it is the only one."""
    return [id_of(id, number) for number in (*range(1, count), LAST)] if count else [id]


def covers(limit: str, event: str, follows_on: bool) -> bool:
    """Whether a token that is limited to one event is good for that one.

    One for the last stage is for them all, and so is one that `follows_on` from an earlier stage.
    Other ids are never so alike, but for a chance of one in 2^56.
    """
    if not limit or limit == event:
        return True
    whole = id_of(event, LAST) if ids.is_tournament(event) else ""
    return whole == (id_of(limit, LAST) if follows_on else limit)


def stage(id: str, t: Tournament) -> pb.Stage:
    settings, staging, following = t.settings, t.staging, t.format.next_stage()
    terms = settings.stages[settings.stage - 1]
    earlier = pb.STAGE_KIND_ROUND if terms.shootout else pb.STAGE_KIND_FLIGHT
    held, came = t.chips + staging.chips_kept, staging.intakes.values()
    survivors = t.left - staging.unplaced + staging.stacks_kept
    return pb.Stage(
        tournament_id=id,
        whole_event_id=id_of(id, LAST),
        number=settings.stage or len(settings.stages),
        name=terms.name,
        kind=earlier if settings.stage else pb.STAGE_KIND_LAST,
        state=state(t),
        start_time=wire.timestamp(t.started_at or settings.start_at),
        entries=sum(intake.stacks for intake in came) if came else len(t.entries),
        survivors=0 if t.refunded else staging.close.survivors if staging.close else survivors,
        chips_in=held + staging.chips_removed,
        chips_out=0 if t.refunded else held,
        chips_removed=staging.chips_removed + held * t.refunded,
        next_tournament_id="" if following is None else id_of(id, following),
        registration_open=Window.REGISTRATION not in t.closed and not t.full,
        awaited_tournament_ids=[id_of(id, number) for number in t.awaited],
        prize_money=0 if t.refunded else prizes.paid_in(t) + t.forfeited,
        handed_over=staging.handed_over,
        cancelling=staging.called_off and not t.over,
    )


def state(t: Tournament) -> "pb.TournamentState.ValueType":
    paused = pb.TOURNAMENT_STATE_PAUSED
    return paused if t.paused.on or t.adjourned else wire.enum(pb.TournamentState, t.phase)


def whole(every: Sequence[pb.Tournament]) -> ListStagesResponse:
    """From all the stages, in order. Each entry counts in the one stage that answers for it."""
    last = every[-1]
    response = ListStagesResponse(stages=[each.stage for each in every], name=last.settings.name)
    counted = [last]
    for each in counted:  # which grows
        awaited = each.stage.awaited_tournament_ids
        counted += [earlier for earlier in every if earlier.id in awaited]
    finished = {each.id for each in every if each.stage.state == pb.TOURNAMENT_STATE_FINISHED}
    for each in counted:
        is_taking_in = not finished.isdisjoint(each.stage.awaited_tournament_ids)
        is_cancelled = each.stage.state == pb.TOURNAMENT_STATE_CANCELLED
        if each.stage.survivors or not (is_taking_in or is_cancelled):
            response.entries += each.progress.entries
            response.players_left += each.stage.survivors
            response.prize_pool += each.stage.prize_money
    if last.HasField("end_time"):
        response.players_left = 0
    if last.progress.prizes_final:
        response.prize_pool = last.progress.prize_pool
    else:
        response.prize_pool = max(response.prize_pool, last.settings.guarantee)
    return response
