"""An event's terms as the API shows them."""

from handforhand.engine.room.state import RoomSettings
from handforhand.engine.rules import Blinds, Rules
from handforhand.engine.structure import Level, Step
from handforhand.engine.timing import Timing
from handforhand.engine.tournament.settings import Payouts, Settings
from handforhand.v1 import game_pb2, table_pb2
from handforhand.v1 import settings_pb2 as pb
from handforhand.views import wire


def blinds(of: Blinds) -> game_pb2.Blinds:
    return game_pb2.Blinds(small_blind=of.small, big_blind=of.big, ante=of.ante)


def step(of: Step) -> pb.Step:
    if isinstance(of, Level):
        return pb.Step(blinds=blinds(of.blinds), duration=wire.duration(of.duration))
    return pb.Step(is_break=True, duration=wire.duration(of.duration))


def table(of: RoomSettings) -> table_pb2.TableSettings:
    return table_pb2.TableSettings(
        name=of.name,
        table_size=of.seat_count,
        blinds=blinds(of.blinds),
        min_buy_in=of.least_buy_in,
        max_buy_in=of.most_buy_in,
        currency=of.currency,
        rules=_rules(of.rules),
        timing=_timing(of.timing),
        return_time=wire.duration(of.return_period),
        absence_limit=wire.duration(of.absence_allowed),
    )


def tournament(of: Settings) -> pb.TournamentSettings:
    message = pb.TournamentSettings(
        name=of.name,
        starting_stack=of.starting_stack,
        steps=map(step, of.steps),
        table_size=of.table_size,
        rules=_rules(of.rules),
        timing=_timing(of.timing),
        currency=of.currency,
        buy_in=of.buy_in,
        fee=of.fee,
        guarantee=of.guarantee,
        payouts=None if of.satellite else _payouts(of.payouts),
        min_entries=of.least_entries,
        max_entries=of.most_entries,
        start_time=wire.timestamp(of.start_at),
        start_when_full=of.start_when_full,
        late_registration_levels=of.late_levels,
        max_re_entries=of.re_entries,
        hand_for_hand_eliminations=of.hand_for_hand,
        seats_refundable=of.seats_refundable,
    )
    if r := of.rebuy:
        message.rebuy.CopyFrom(
            pb.Rebuy(chips=r.chips, price=r.price, fee=r.fee, level=r.level, max_count=r.most)
        )
    if a := of.add_on:
        message.add_on.CopyFrom(pb.AddOn(chips=a.chips, price=a.price, fee=a.fee, level=a.level))
    if of.bounty:
        message.bounty.kind = wire.enum(pb.BountyKind, of.bounty.kind)
        message.bounty.amount = of.bounty.amount
    if of.satellite:
        message.satellite.target_tournament_id = of.satellite.target
        message.satellite.seat_value = of.satellite.seat_value
    return message


def _rules(of: Rules) -> game_pb2.Rules:
    return game_pb2.Rules(
        min_raise=wire.enum(game_pb2.MinRaise, of.min_raise),
        ante_kind=wire.enum(game_pb2.AnteKind, of.ante_kind),
        button=wire.enum(game_pb2.ButtonRule, of.button),
    )


def _timing(of: Timing) -> game_pb2.Timing:
    return game_pb2.Timing(
        action_time=wire.duration(of.action_time),
        time_bank=wire.duration(of.time_bank),
        hand_pause=wire.duration(of.hand_pause),
        approval_time=wire.duration(of.approval_time),
    )


def _payouts(of: Payouts) -> pb.Payouts:
    if of.shares or of.amounts:
        return pb.Payouts(share_basis_points=of.shares, amounts=of.amounts)
    return pb.Payouts(paid_basis_points=of.paid_share)
