"""An event's terms, as a request gives them and as the API shows them.

Most follow from their declarations. Here are the few that the API shapes in a way of its own.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from enum import Enum
from functools import lru_cache
from typing import Final, TypeVar

from handforhand.engine import editing
from handforhand.engine.declaring import Until
from handforhand.engine.refusals import InvalidField
from handforhand.engine.room.state import RoomSettings
from handforhand.engine.rules import HOUSE, TDA, AnteKind, Blinds, ButtonRule, MinRaise, Rules
from handforhand.engine.structure import Break, Level, Step, require_few_steps
from handforhand.engine.tournament.formats.stages import require_few_stages
from handforhand.engine.tournament.settings import Settings
from handforhand.v1 import game_pb2, table_pb2
from handforhand.v1 import settings_pb2 as pb
from handforhand.views import masks, wire
from handforhand.views.translation import ByHand, Translation

Given = TypeVar("Given", pb.TournamentSettings, table_pb2.TableSettings)


class _Preset(Enum):
    HOUSE = HOUSE
    TDA = TDA


def tournament(of: Settings) -> pb.TournamentSettings:
    return pb.TournamentSettings.FromString(_encoded(of))


@lru_cache(maxsize=64)  # they are in every player's snapshot, and in each list of their events
def _encoded(of: Settings) -> bytes:
    message = _TOURNAMENT.write(of)
    if not of.format.uses_payouts():
        message.ClearField("payouts")
    elif of.payouts.shares or of.payouts.amounts:
        message.payouts.ClearField("paid_basis_points")
    return message.SerializeToString()


def read_tournament(given: pb.TournamentSettings) -> Settings:
    require_few_stages(len(given.stages))  # first, as with the steps
    settings, payouts = _TOURNAMENT.read(given), given.payouts
    if payouts.paid_basis_points and (payouts.share_basis_points or payouts.amounts):
        raise InvalidField("payouts", "must give the part that is paid or the prizes, not both")
    return settings


def edited(current: Given, given: Given, paths: Sequence[str]) -> Given:
    """`paths` are from `masks.paths`. Reading it then fills in what they have cleared."""
    # One way of paying replaces another, and a preset replaces the rules that were spelt out.
    afresh = ["payouts"] * any(path.startswith("payouts.") for path in paths)
    afresh += ["rules"] * ("rules.preset" in paths)
    return masks.merged(masks.merged(current, type(current)(), afresh), given, paths)


def read_edited(current: Settings, given: pb.TournamentSettings, paths: Sequence[str]) -> Settings:
    """What the server set stays as it is: the prizes' curve, and the value of a seat."""
    new = read_tournament(edited(tournament(current), given, paths))
    if new.satellite and current.satellite and new.satellite.target == current.satellite.target:
        new = replace(new, satellite=current.satellite)
    return replace(new, payouts=replace(new.payouts, curve=current.payouts.curve))


def table(of: RoomSettings) -> table_pb2.TableSettings:
    return _TABLE.write(of)


def read_table(given: table_pb2.TableSettings) -> RoomSettings:
    return _TABLE.read(given)


def fixed_settings(
    of: Settings | RoomSettings,
    reached: Collection[Until],
    besides: Collection[editing.Fixed] = (),
) -> list[pb.FixedSetting]:
    return [
        pb.FixedSetting(path=path, cause=wire.enum(pb.FixedBy, by), message=by.value, may_rise=rise)
        for path, by, rise in editing.fixed_settings(of, reached, besides)
    ]


def step(of: Step) -> pb.Step:
    if isinstance(of, Level):
        return pb.Step(blinds=blinds(of.blinds), duration=wire.duration(of.duration))
    return pb.Step(is_break=True, duration=wire.duration(of.duration))


def read_steps(given: Sequence[pb.Step]) -> tuple[Step, ...]:
    require_few_steps(len(given))  # first, since a request has room for half a million
    return tuple(_read_step(f"steps[{n}]", step) for n, step in enumerate(given))


def _read_step(field: str, given: pb.Step) -> Step:
    if not given.is_break:
        return Level(_read_blinds(given.blinds), wire.millis(given.duration))
    if given.HasField("blinds"):
        raise InvalidField(field, "is a break, so it cannot have blinds")
    return Break(wire.millis(given.duration))


def blinds(of: Blinds) -> game_pb2.Blinds:
    return game_pb2.Blinds(small_blind=of.small, big_blind=of.big, ante=of.ante)


def _read_blinds(given: game_pb2.Blinds) -> Blinds:
    small = given.small_blind if given.HasField("small_blind") else given.big_blind // 2
    return Blinds(small, given.big_blind, given.ante)


def _rules(of: Rules) -> game_pb2.Rules:
    return game_pb2.Rules(
        min_raise=wire.enum(game_pb2.MinRaise, of.min_raise),
        ante_kind=wire.enum(game_pb2.AnteKind, of.ante_kind),
        button=wire.enum(game_pb2.ButtonRule, of.button),
    )


def _read_rules(given: game_pb2.Rules) -> Rules:
    preset = wire.member(_Preset, given, "preset", _Preset.HOUSE).value
    return Rules(
        wire.member(MinRaise, given, "min_raise", preset.min_raise),
        wire.member(AnteKind, given, "ante_kind", preset.ante_kind),
        wire.member(ButtonRule, given, "button", preset.button),
    )


_BY_HAND: Final = {
    Blinds: ByHand(_read_blinds, blinds),
    Rules: ByHand(_read_rules, _rules),
    tuple[Step, ...]: ByHand(read_steps, lambda steps: list(map(step, steps))),
}
_TOURNAMENT: Final = Translation(
    Settings, pb.TournamentSettings, _BY_HAND, internal=("Payouts.curve", "AddOn.max_count")
)
_TABLE: Final = Translation(RoomSettings, table_pb2.TableSettings, _BY_HAND)
