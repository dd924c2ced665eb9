"""The books as people read them: a ledger with names, and who pays whom for any events together."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from itertools import filterfalse

from handforhand.engine.money.settling import Payment, payments
from handforhand.engine.refusals import NotNow
from handforhand.engine.tournament.refusals import SeatsUnsettled
from handforhand.engine.units import Money, PlayerId
from handforhand.gateway import all_stages
from handforhand.gateway.results.leaderboards import read_series
from handforhand.gateway.results.outcomes import MARK_PAID, MARK_UNPAID, Event, Outcomes, Totals
from handforhand.gateway.routing import Router
from handforhand.gateway.security.access import WrongEvent
from handforhand.gateway.security.tokens import Grant
from handforhand.internal.v1.internal_pb2 import RecordDirectiveRequest
from handforhand.kinds import KINDS, profiles
from handforhand.kinds.series import SERIES
from handforhand.runtime.journal.archives import BeingDeleted, NotEnded
from handforhand.runtime.journal.kind import kind_of
from handforhand.runtime.process.guest_lists import digest
from handforhand.v1 import ledger_pb2
from handforhand.v1 import ledger_service_pb2 as pb
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER
from handforhand.views import ids, paging, stages
from handforhand.views.preconditions import PreviewOutdated
from handforhand.views.series import read_ids


class MixedCurrencies(NotNow):
    def __init__(self, one: Event, other: Event) -> None:
        super().__init__(
            f"{one.name!r} is in {one.currency} and {other.name!r} is in {other.currency}: "
            "settle each currency by itself"
        )
        self.currency, self.other_currency = one.currency, other.currency


@dataclass(frozen=True, slots=True)
class _Settlement:
    balances: dict[PlayerId, Money]  # the biggest winner first
    seats: Counter[PlayerId]
    payments: list[Payment]


@dataclass(frozen=True)
class Settlements:
    router: Router
    outcomes: Outcomes

    async def list_ledger_lines(
        self, request: pb.ListLedgerLinesRequest, grant: Grant
    ) -> pb.ListLedgerLinesResponse:
        page: pb.ListLedgerLinesResponse = await (
            all_stages.ledger(self.router, request, grant)
            if request.all_stages
            else self.router.forward(request, grant)
        )
        players = {line.player_id for line in page.lines if line.player_id}
        page.display_names.update(await profiles.names(self.router.node, players))
        return page

    async def settle_up(self, request: pb.SettleUpRequest, grant: Grant) -> pb.SettleUpResponse:
        events, left_out = await self._events(read_ids("event_ids", request.event_ids), grant)
        books = await self._books(events)
        currency, rows = _currency_of(books), sum(len(its.net) for its in books.values())
        whole = await self.outcomes.worked_out(events, rows, lambda: _settled(books))
        parties, due = list(whole.balances), whole.payments
        if player := request.player_id:
            parties = [player] * (player in whole.balances)
            due = [payment for payment in due if player in (payment.payer, payment.payee)]
        page = paging.page(request, max(len(parties), len(due)))
        parties, due = parties[page.start : page.stop], due[page.start : page.stop]
        paired = (party for payment in due for party in (payment.payer, payment.payee))
        names = await self.outcomes.names([*parties, *paired], events)
        return pb.SettleUpResponse(
            payments=[
                ledger_pb2.Payment(
                    from_player_id=payment.payer,
                    from_display_name=names[payment.payer],
                    to_player_id=payment.payee,
                    to_display_name=names[payment.payee],
                    amount=payment.amount,
                )
                for payment in due
            ],
            balances=[
                ledger_pb2.Balance(
                    player_id=party,
                    display_name=names[party],
                    amount=whole.balances[party],
                    seats=whole.seats[party],
                )
                for party in parties
            ],
            currency=currency,
            event_ids=[event.id for event in events],
            left_out_event_ids=left_out,
            next_page_token=page.next_token,
            paid_event_ids=[event.id for event, totals in books.items() if totals.last_paid],
            precondition=_precondition(books),
        )

    async def mark_paid(self, request: pb.MarkPaidRequest, grant: Grant) -> pb.MarkPaidResponse:
        """Each event takes its own mark. If this is cut short, a repeat makes the rest."""
        events, _ = await self._events(read_ids("event_ids", request.event_ids), grant)
        books = await self._books(events)
        if request.precondition not in ("", _precondition(books)):
            raise PreviewOutdated("ledger")
        lines = {event.id: "" if request.unpaid else its.last_line for event, its in books.items()}
        changed = [event.id for event, its in books.items() if lines[event.id] != its.last_paid]
        if request.validate_only:
            return pb.MarkPaidResponse(event_ids=changed, precondition=_precondition(books))
        for id in changed:
            mark = RecordDirectiveRequest(
                request_id=request.request_id,
                event_id=id,
                command=MARK_UNPAID if request.unpaid else MARK_PAID,
                detail=lines[id],
            )
            await self.router.ask_keeper(id, mark, grant)
        return pb.MarkPaidResponse(event_ids=changed)

    async def _books(self, events: tuple[Event, ...]) -> dict[Event, Totals]:
        totals = await asyncio.gather(*map(self.outcomes.totals, events))
        books = dict(zip(events, totals, strict=True))
        if any(event.leads_to and its.net.total() for event, its in books.items()):
            raise SeatsUnsettled
        return books

    async def _events(self, named: list[str], grant: Grant) -> tuple[tuple[Event, ...], list[str]]:
        """Those to settle, the earliest first, and the ids of those that their series leave out."""
        wanted: list[str] = []
        for id in named:
            is_series = SERIES.has_id(ids.checked("event_id", id, "each of event_ids"))
            # A series shows a player only their own part, and staff the books of other events.
            is_player = grant.role == ROLE_PLAYER
            if not (stages.covers(grant.event_id, id, is_player) or (is_series and is_player)):
                raise WrongEvent(grant)
            if is_series:
                wanted += (await read_series(self.router, id, grant)).tournament_ids
            elif kind_of(id, KINDS).is_game:
                wanted.append(id)
            else:
                raise ids.EventNotFound(id)
        wanted = read_ids("event_ids", sorted(set(wanted))) if wanted else []
        found = await self.outcomes.events(wanted)
        if others := {id for event in found.values() for id in event.stages}.difference(wanted):
            for id in others:  # any stage stands for its whole event
                if grant.role != ROLE_PLAYER and not stages.covers(grant.event_id, id, False):
                    raise WrongEvent(grant)
            found |= await self.outcomes.events(sorted(others))
        for id in filterfalse(SERIES.has_id, named):
            if id not in found:
                raise ids.EventNotFound(id)
            if not _whole_of(found[id], found).has_ended:
                whole = _whole_of(found[id], found)
                what = f"{whole.name!r} ({whole.id}) has not ended"
                raise NotEnded(what, "settle up", event_id=whole.id)
        ended = {id: event for id, event in found.items() if _whole_of(event, found).has_ended}
        in_order = sorted(ended.values(), key=lambda event: event.starts_at or 0)
        return tuple(in_order), [id for id in wanted if id not in ended]


def _whole_of(event: Event, found: dict[str, Event]) -> Event:
    for id in event.stages:
        if id not in found:
            raise BeingDeleted
    return found[event.stages[-1]] if event.stages else event


def _currency_of(books: dict[Event, Totals]) -> str:
    """An event in which nobody won or lost anything goes with any other."""
    with_money = [event for event, totals in books.items() if any(totals.net.values())]
    for event in with_money:
        if event.currency.upper() != with_money[0].currency.upper():
            raise MixedCurrencies(with_money[0], event)
    return next((event.currency for event in with_money or books), "")


def _precondition(books: dict[Event, Totals]) -> str:
    return digest(*sorted(totals.last_line for totals in books.values() if totals.last_line))


def _settled(books: dict[Event, Totals]) -> _Settlement:
    net, seats = Counter[PlayerId](), Counter[PlayerId]()
    included = {event.id for event in books}
    for event, totals in books.items():
        net.update(totals.net)
        if event.leads_to not in included:
            seats.update(totals.seats)
    balances = dict(sorted(net.items(), key=lambda each: (-each[1], each[0])))
    return _Settlement(balances, seats, payments(balances))
