"""What a request means to the engine, with every default filled in. The engine checks bounds."""

from collections.abc import Sequence
from enum import Enum
from typing import Final

from handforhand.engine.hand.actions import Action, Call, Check, Fold, RaiseTo
from handforhand.engine.presets import PRESETS
from handforhand.engine.refusals import InvalidField
from handforhand.engine.room.state import ABSENCE_LIMIT, RETURN_TIME, RoomSettings
from handforhand.engine.rules import HOUSE, TDA, AnteKind, Blinds, ButtonRule, MinRaise, Rules
from handforhand.engine.structure import Break, Level, Step, require_few_steps
from handforhand.engine.text import require_name
from handforhand.engine.timing import Timing
from handforhand.engine.tournament.settings import (
    MOST_ENTRIES,
    MOST_REPEATS,
    Bounty,
    BountyKind,
    Payouts,
    Satellite,
    Settings,
    TopUp,
)
from handforhand.engine.units import MOST_AT_ONCE, Money
from handforhand.v1 import game_pb2, table_pb2
from handforhand.v1 import settings_pb2 as pb
from handforhand.v1.game_pb2 import Player
from handforhand.views import wire

_DEFAULT_STRUCTURE: Final = PRESETS["regular"]
_DEFAULT_CURRENCY: Final = "USD"
_PLAIN_ACTIONS: Final[dict[int, Action]] = {
    table_pb2.ACTION_KIND_FOLD: Fold(),
    table_pb2.ACTION_KIND_CHECK: Check(),
    table_pb2.ACTION_KIND_CALL: Call(),
}


class _Preset(Enum):
    HOUSE = HOUSE
    TDA = TDA


def action(given: table_pb2.Action) -> Action:
    if given.kind == table_pb2.ACTION_KIND_RAISE:
        if given.raise_to <= 0:
            raise InvalidField("action.raise_to", "is required for a raise, and must be above 0")
        return RaiseTo(given.raise_to)
    if given.kind not in _PLAIN_ACTIONS:
        raise InvalidField("action.kind", "must be one of FOLD, CHECK, CALL, RAISE")
    if given.raise_to:
        raise InvalidField("action.raise_to", "is only for a raise")
    return _PLAIN_ACTIONS[given.kind]


def check_players(given: Sequence[Player], most: int) -> None:
    if not 1 <= len(given) <= most:
        raise InvalidField("players", f"must number from 1 to {most}, not {len(given):,}")
    seen = set()
    for n, player in enumerate(given):
        require_name(f"players[{n}].player_id", player.player_id)
        require_name(f"players[{n}].display_name", player.display_name or player.player_id)
        if player.player_id in seen:
            raise InvalidField(f"players[{n}].player_id", f"repeats {player.player_id!r}")
        seen.add(player.player_id)


def steps(given: Sequence[pb.Step]) -> tuple[Step, ...]:
    require_few_steps(len(given))  # first, since a request has room for half a million
    return tuple(_step(f"steps[{n}]", step) for n, step in enumerate(given))


def table_settings(given: table_pb2.TableSettings) -> RoomSettings:
    big = given.blinds.big_blind
    most = given.max_buy_in or max(min(100 * big, MOST_AT_ONCE), given.min_buy_in)
    return RoomSettings(
        name=given.name,
        blinds=_blinds(given.blinds),
        least_buy_in=given.min_buy_in or min(20 * big, most),
        most_buy_in=most,
        seat_count=given.table_size or 9,
        currency=given.currency or _DEFAULT_CURRENCY,
        rules=_rules(given.rules),
        timing=_timing(given.timing),
        return_time=wire.millis_or(given, "return_time", RETURN_TIME),
        absence_limit=wire.millis_or(given, "absence_limit", ABSENCE_LIMIT),
    )


def tournament_settings(given: pb.TournamentSettings) -> Settings:
    stack = given.starting_stack or _DEFAULT_STRUCTURE.starting_stack
    rebuy = add_on = bounty = satellite = hand_for_hand = None
    if given.HasField("rebuy"):
        most = given.rebuy.max_count or MOST_REPEATS
        rebuy = _top_up(given.rebuy, stack, given.buy_in, given.late_registration_levels, most)
    if given.HasField("add_on"):
        level = rebuy.level if rebuy else given.late_registration_levels
        add_on = _top_up(given.add_on, stack, given.buy_in, level, 1)
    if given.HasField("bounty"):
        kind = wire.member(BountyKind, given.bounty, "kind", BountyKind.KNOCKOUT)
        bounty = Bounty(kind, given.bounty.amount)
    if given.HasField("satellite"):
        satellite = Satellite(given.satellite.target_tournament_id, given.satellite.seat_value)
    if given.HasField("hand_for_hand_eliminations"):
        hand_for_hand = given.hand_for_hand_eliminations
    return Settings(
        name=given.name,
        starting_stack=stack,
        steps=steps(given.steps) or _DEFAULT_STRUCTURE.steps,
        table_size=given.table_size or 9,
        rules=_rules(given.rules),
        timing=_timing(given.timing),
        currency=given.currency or _DEFAULT_CURRENCY,
        buy_in=given.buy_in,
        fee=given.fee,
        guarantee=given.guarantee,
        payouts=_payouts(given.payouts),
        least_entries=given.min_entries or 2,
        most_entries=given.max_entries or MOST_ENTRIES,
        start_at=wire.moment_or_none(given, "start_time"),
        start_when_full=given.start_when_full,
        late_levels=given.late_registration_levels,
        re_entries=given.max_re_entries,
        rebuy=rebuy,
        add_on=add_on,
        bounty=bounty,
        satellite=satellite,
        hand_for_hand=hand_for_hand,
        seats_refundable=given.seats_refundable,
    )


def _blinds(given: game_pb2.Blinds) -> Blinds:
    small = given.small_blind if given.HasField("small_blind") else given.big_blind // 2
    return Blinds(small, given.big_blind, given.ante)


def _step(field: str, given: pb.Step) -> Step:
    if not given.is_break:
        return Level(_blinds(given.blinds), wire.millis(given.duration))
    if given.HasField("blinds"):
        raise InvalidField(field, "is a break, so it cannot have blinds")
    return Break(wire.millis(given.duration))


def _rules(given: game_pb2.Rules) -> Rules:
    preset = wire.member(_Preset, given, "preset", _Preset.HOUSE).value
    return Rules(
        wire.member(MinRaise, given, "min_raise", preset.min_raise),
        wire.member(AnteKind, given, "ante_kind", preset.ante_kind),
        wire.member(ButtonRule, given, "button", preset.button),
    )


def _timing(given: game_pb2.Timing) -> Timing:
    usual = Timing()
    return Timing(
        wire.millis_or(given, "action_time", usual.action_time),
        wire.millis_or(given, "time_bank", usual.time_bank),
        wire.millis_or(given, "hand_pause", usual.hand_pause),
        wire.millis_or(given, "approval_time", usual.approval_time),
    )


def _payouts(given: pb.Payouts) -> Payouts:
    if given.paid_basis_points and (given.share_basis_points or given.amounts):
        raise InvalidField("payouts", "must give the part that is paid or the prizes, not both")
    paid = given.paid_basis_points or Payouts().paid_share
    return Payouts(paid, tuple(given.share_basis_points), tuple(given.amounts))


def _top_up(given: pb.Rebuy | pb.AddOn, stack: int, buy_in: Money, level: int, most: int) -> TopUp:
    price = given.price if given.HasField("price") else buy_in
    return TopUp(given.chips or stack, price, given.fee, given.level or level, most)
