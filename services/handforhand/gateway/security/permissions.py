"""Who may call what. An RPC that has no rule here stops the gateway from starting."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Final

from handforhand.v1 import director_service_pb2
from handforhand.v1.auth_service_pb2 import (
    ROLE_AUDIT,
    ROLE_DIRECTOR,
    ROLE_OBSERVER,
    ROLE_OPERATOR,
    ROLE_PLAYER,
)


class PlayerField(Enum):
    """What a request's `player_id` is. When a player leaves it empty, it is their own."""

    ACTOR = auto()  # required, and a player may name only themselves
    FILTER = auto()  # optional, and a player may name only themselves
    SUBJECT = auto()  # required, and anyone may name anyone


@dataclass(frozen=True, slots=True)
class Rule:
    roles: frozenset[int]
    player_field: PlayerField | None = None
    any_event: bool = False  # it needs to name none, and shows a limited token only its own
    of_many_events: bool = False  # its handler says whether a limited token's is among them
    needs_no_token: bool = False  # its request has a secret of its own


_OPERATOR: Final = frozenset({ROLE_OPERATOR})
_DIRECTORS: Final = _OPERATOR | {ROLE_DIRECTOR}
_AUDIT: Final = frozenset({ROLE_AUDIT})
_PLAYER: Final = frozenset({ROLE_PLAYER})
_BOOKKEEPERS: Final = _DIRECTORS | _AUDIT
_EVERYONE: Final = _BOOKKEEPERS | {ROLE_PLAYER, ROLE_OBSERVER}
_DESK: Final = director_service_pb2.DESCRIPTOR.services_by_name["DirectorService"]


def _all(rule: Rule, names: str) -> dict[str, Rule]:
    return dict.fromkeys(names.split(), rule)


def _at_the_desk(method: Any) -> Rule:
    names_a_player = "player_id" in method.input_type.fields_by_name
    return Rule(_DIRECTORS, PlayerField.SUBJECT if names_a_player else None)


RULES: Final = {
    # A join link is a player's token in every event. A director must not be able to get one.
    **_all(Rule(_OPERATOR), "IssueJoinLinks ReissueJoinLink ListLinkHolders"),
    **{method.name: _at_the_desk(method) for method in _DESK.methods},
    **_all(Rule(_OPERATOR), "CreateToken RevokeToken ApprovePurchase RefusePurchase DeleteEvent"),
    **_all(Rule(_OPERATOR, PlayerField.SUBJECT), "BarPlayer UnbarPlayer ErasePlayer"),
    **_all(Rule(_OPERATOR | _PLAYER, PlayerField.ACTOR), "RenamePlayer"),
    **_all(
        Rule(_OPERATOR),
        """CreateWebhook GetWebhook ListWebhooks ListWebhookAttempts PauseWebhook ResumeWebhook
        ReplayWebhook RotateWebhookSecret DeleteWebhook""",
    ),
    **_all(Rule(_DIRECTORS, PlayerField.FILTER), "UpdateMetadata"),
    **_all(Rule(_BOOKKEEPERS, PlayerField.SUBJECT), "ListPlayerLedgerLines"),
    **_all(Rule(_AUDIT), "ExportEvent"),
    **_all(
        Rule(_DIRECTORS),
        """CreateTournament CloneTournament CreateTable CloseTable RegisterPlayers
        PreviewTournament CreateSeries UpdateSeries DeleteSeries AddToSeries RemoveFromSeries
        CreateRecurrence UpdateRecurrence StopRecurrence SkipDate UpdateDate RestoreDate
        OpenDate UpdateTable Silence Unsilence GetSilences IssueInvitation GetInvitation
        ReplaceInvitation IssuePersonalLinks""",
    ),
    **_all(Rule(_DIRECTORS, any_event=True), "ListPresets ReadStructureSheet ReadRoster"),
    **_all(Rule(_DIRECTORS, PlayerField.SUBJECT), "ApproveGuest DeclineGuest ReissuePersonalLink"),
    **_all(
        Rule(_DIRECTORS | _PLAYER, PlayerField.ACTOR),
        """Register Unregister BuyRebuy DeclineRebuy BuyAddOn AnswerDeal SitOut SitIn SitDown TopUp
        LeaveTable GetBuyIn""",
    ),
    **_all(Rule(_DIRECTORS | _PLAYER), "ProposeDeal"),
    **_all(Rule(_PLAYER), "Play Follow Act ShowCards"),
    **_all(Rule(_PLAYER, any_event=True), "GetOwnLink"),
    **_all(Rule(_BOOKKEEPERS), "ListDirectives WatchFeed"),
    **_all(Rule(_BOOKKEEPERS, any_event=True), "GetAttention ListPlayers"),
    **_all(Rule(_BOOKKEEPERS | _PLAYER, PlayerField.FILTER), "ListLedgerLines ListPurchases"),
    **_all(
        Rule(_BOOKKEEPERS | _PLAYER, PlayerField.FILTER, any_event=True, of_many_events=True),
        "SettleUp",
    ),
    **_all(Rule(_DIRECTORS, any_event=True, of_many_events=True), "MarkPaid"),
    **_all(
        Rule(_BOOKKEEPERS | _PLAYER, PlayerField.ACTOR, any_event=True),
        "GetPlayer ListPlayerResults",
    ),
    **_all(
        Rule(_EVERYONE),
        """GetTournament WatchTournament ListStandings GetPrizes GetTable WatchTable GetHand
        ListHands ListTableSummaries GetTournamentHistory ListLogLines GetRecurrence
        ListRecurrences ListDates GetNextDate GetTournamentCalendar GetRecurrenceCalendar
        ListAlternates Say""",
    ),
    **_all(Rule(_EVERYONE, PlayerField.SUBJECT), "GetEntry"),
    **_all(
        Rule(_EVERYONE, any_event=True),
        "ListTournaments ListTables GetCaller GetHeartbeat ListSeries",
    ),
    **_all(Rule(_EVERYONE, of_many_events=True), "GetSeries ListSeriesStandings"),
    **_all(Rule(_EVERYONE, any_event=True, needs_no_token=True), "OpenInvitation AcceptInvitation"),
    **_all(Rule(_OPERATOR), "ListTokens RevokeSubject"),
    **_all(Rule(_EVERYONE, any_event=True), "RenewToken"),
    **_all(Rule(_EVERYONE), "GetDealProof"),
    **_all(Rule(_EVERYONE), "ListStages"),
    **_all(Rule(_AUDIT), "StartReview ReportPairs"),
    **_all(Rule(_EVERYONE), "GetBroadcast"),
    **_all(Rule(_EVERYONE, any_event=True), "GetVersion"),
    **_all(Rule(_BOOKKEEPERS | _PLAYER, PlayerField.FILTER), "GetReceipt"),
    **_all(Rule(_EVERYONE, any_event=True, needs_no_token=True), "GetPublicKey"),
}
