"""Searches, reports of pairs, the broadcast and disqualifications: asking, and what is promised."""

import asyncio
from collections import Counter
from unittest import mock

from handforhand.gateway.hands import broadcasts
from handforhand.runtime.journal.collections import HANDS
from handforhand.runtime.journal.history import Numbered
from handforhand.v1.broadcast_service_pb2 import GetBroadcastRequest
from handforhand.v1.ledger_pb2 import LEDGER_KIND_ADD_ON
from handforhand.v1.review_service_pb2 import ReportPairsRequest
from handforhand.v1.table_pb2 import DECISION_FOLD
from handforhand.v1.table_service_pb2 import ListHandsRequest
from handforhand.v1.tournament_service_pb2 import ListStandingsRequest
from tests.faults.simulation.promises import require

LEAST_DELAY_SECONDS = 600
_DELAY_SECONDS = 3  # what that comes to here


def with_a_short_delay():
    cut = 1000 * (LEAST_DELAY_SECONDS - _DELAY_SECONDS)
    return mock.patch.object(broadcasts, "MARGIN", broadcasts.MARGIN - cut)


class Inquiries:
    """What has been asked of an event, while it was played or since."""

    def __init__(self, event):
        self.event, self.luck = event, event.luck
        self.searches = []  # the request, the latest hand before it, the hands found
        self.reports = []  # the last message of each
        self.aired = []  # when it came, and the answer

    async def search(self, client, **more):
        luck, event = self.luck, self.event
        ann, bob = (luck.choice(["nobody", *event.players]) for _ in range(2))
        filters = {"player_id": ann, "other_player_id": bob, "showdown": luck.random() < 0.5}
        filters |= {"min_pot": luck.choice((100, 400)), "max_pot": luck.choice((400, 1500))}
        if not event.is_table:
            filters |= {"level": luck.randint(1, 2), "table_number": luck.randint(1, 2)}
        request = ListHandsRequest(
            event_id=event.id,
            page_size=luck.choice((2, 50)),
            newest_first=luck.random() < 0.5,
            **dict(luck.sample(sorted(filters.items()), luck.choice((1, 1, 2)))),
            **more,
        )
        newest = ListHandsRequest(event_id=event.id, newest_first=True, page_size=1, **more)
        latest = [hand.hand_id for hand in (await client.call(newest)).hands]
        found = [hand.hand_id for page in await client.pages(request) for hand in page.hands]
        self.searches.append((request, latest, found[::-1] if request.newest_first else found))

    async def report(self, client):
        player = self.luck.choice(["nobody", *self.event.players])
        request = ReportPairsRequest(event_id=self.event.id, player_id=player)
        if report := await client.last_of(request):
            self.reports.append(report)
        return report

    async def tune_in(self, client):
        request = GetBroadcastRequest(tournament_id=self.event.id)
        if answer := await client.attempt(request):
            self.aired.append((self.luck.now(), answer))
        return answer


def reached_in(record):
    asked = record.event.inquiries
    return Counter(
        {
            "searches that found hands": sum(bool(found) for *_, found in asked.searches),
            "reports of hands": sum(bool(report.hands_read) for report in asked.reports),
            "pairs reported": sum(len(report.pairs) for report in asked.reports),
            "hands broadcast in play": sum(bool(answer.number) for _, answer in asked.aired),
            "add-ons": sum(line.kind == LEDGER_KIND_ADD_ON for line in record.lines),
        }
    )


async def ask_again_and_check(record, stages):
    """Of an event that has ended. `stages` has the records of all, if it is one."""
    event, viewer = record.event, record.event.watchers[0]
    every = {id: hand for each in stages for id, hand in each.hands.items()}
    if not record.store.losses:  # or else they may have been of hands that are no more
        searches_find_what_matches(event, record.hands)
        reports_tell_of_finished_hands(event, every)
        nothing_is_aired_early(record)
    event.inquiries = Inquiries(event)
    if event.is_whole:
        await event.inquiries.search(viewer, all_stages=True)
        searches_find_what_matches(event, every)
        report = await event.inquiries.report(event.auditor)
        require(report.hands_read == len(every), "a report read", report.hands_read, "hands")
        reports_tell_of_finished_hands(event, every)
    if event.is_broadcast:
        await _the_final_table_is_aired(record)
    event.inquiries = Inquiries(event)


def searches_find_what_matches(event, hands):
    """`hands` has all that were searched, in order. Those that ended meanwhile may be left out."""
    order = list(hands)
    for request, latest, found in event.inquiries.searches:
        due = [id for id, hand in hands.items() if _matches(request, hand)]
        had_ended = order[: order.index(latest[0]) + 1] if latest else []
        is_exact = found == due[: len(found)] and not set(due[len(found) :]) & set(had_ended)
        require(is_exact, "a search found", found, "of", due, "for", request)


def reports_tell_of_finished_hands(event, hands):
    for report in event.inquiries.reports:
        require(report.hands_read <= len(hands), "a report read", report.hands_read, "hands")
        for pair in report.pairs:
            two = {each.player_id for each in pair.players}
            theirs = {id for id, hand in hands.items() if two <= _dealt_in(hand)}
            named = {id for sign in pair.signs for id in sign.hand_ids}
            unread = len(hands) - report.hands_read
            is_counted = len(theirs) - unread <= pair.hands_together <= len(theirs)
            require(named <= theirs and is_counted, "a report is wrong of", *sorted(two))


def nothing_is_aired_early(record):
    """By the true time, which no client knows. So this looks at the store's writes."""
    aired = [(at, each.hand) for at, each in record.event.inquiries.aired if each.hand.events]
    ended_at = _ends_of_hands(record.store) if aired else {}
    for at, hand in aired:
        age = at - ended_at.get(hand.hand_id, at)
        require(age >= _DELAY_SECONDS, "4:", hand.hand_id, "was broadcast after", age, "seconds")


async def _the_final_table_is_aired(record):
    """In the end, and with all its cards: in order, and only once one table was left."""
    event, aired = record.event, []
    for _ in range(20):
        if (latest := await event.inquiries.tune_in(event.watchers[0])).complete:
            break
        await asyncio.sleep(1)
    # Then the hands from before the step wait for the clock to pass them.
    was_set_back = event.luck.faults["clock set back"]
    require(latest.complete or was_set_back, "the broadcast has not caught up")
    for number in range(1, latest.total_size + 1):
        request = GetBroadcastRequest(tournament_id=event.id, number=number)
        for _ in range(30 if was_set_back else 1):  # then one gateway may air it before the other
            if (answer := await event.watchers[0].call(request)).number:
                break
        require(answer.number, "hand", number, "of the broadcast has gone")
        aired.append(answer.hand)
    for hand in aired:
        cards = {s.seat: list(s.cards) for s in hand.events[0].hand_started.seats if s.dealt_in}
        due = {seat: list(each.cards) for seat, each in record.seats(hand.hand_id).items()}
        require(cards == due, "the broadcast has other cards in", hand.hand_id)
        since = list(record.hands.values())[list(record.hands).index(hand.hand_id) :]
        is_final = all(_dealt_in(each) <= _dealt_in(hand) for each in since)
        require(is_final, "4:", hand.hand_id, "was broadcast, and is of no final table")
    ids = [hand.hand_id for hand in aired]
    require(ids == [id for id in record.hands if id in ids], "the broadcast is out of order")
    nothing_is_aired_early(record)


def add_ons_are_paid_for_once(record):
    lines = [each for each in record.lines if each.kind == LEDGER_KIND_ADD_ON and not each.reversal]
    paid = [line.entry_id for line in lines]
    require(len(set(paid)) == len(paid), "3: an entry paid for two add-ons")
    for entry, sent_at, answered_at in record.event.added_on:
        is_kept = entry in paid or record.may_be_lost(sent_at, answered_at)
        require(is_kept, "1: the add-on of entry", entry, "was lost")


async def the_disqualified_win_nothing(records):
    """Nor do they play in the last stage, whichever earlier one threw them out."""
    last = records[-1].event
    request = ListStandingsRequest(tournament_id=last.id)
    standings = (await last.director.call(request)).entries
    earlier = ((record, *each) for record in records[:-1] for each in record.event.thrown_out)
    players = [player for record, player, reason in earlier if reason in record.reasons]
    for entry in standings:
        has_won = entry.player_id in players and entry.prize
        require(not has_won, entry.player_id, "was disqualified, and has a prize")
    for id, hand in records[-1].hands.items():
        require(not _dealt_in(hand) & set(players), "one who was disqualified played in", id)
    return Counter({"disqualifications in earlier stages": len(players)})


def _dealt_in(hand):
    return {seat.player_id for seat in hand.events[0].hand_started.seats if seat.dealt_in}


def _matches(request, hand):
    """From what a spectator saw."""
    table = hand.events[0].hand_started
    pots = [event.pot_awarded for event in hand.events if event.HasField("pot_awarded")]
    pot = sum(each.rake + sum(share.amount for share in each.shares) for each in pots)
    folds = sum(event.acted.decision == DECISION_FOLD for event in hand.events)
    return all(
        [
            {request.player_id, request.other_player_id} - {""} <= _dealt_in(hand),
            request.table_number in (0, table.number),
            request.level in (0, table.hand.level),
            request.min_pot <= pot and not 0 < request.max_pot < pot,
            not request.HasField("showdown")
            or request.showdown == (len(_dealt_in(hand)) - folds > 1),
        ]
    )


def _ends_of_hands(store):
    """A table keeps a hand's record with its last action."""
    ended_at = {}
    for write in (each for each in store.writes if each.name == "commit"):
        table, _, changes = write.arguments[:3]
        for kept in changes.kept:
            if isinstance(kept, Numbered) and kept.collection == HANDS:
                ended_at.setdefault(f"{table}-{kept.number}", write.at)
    return ended_at
