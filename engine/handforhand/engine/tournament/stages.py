"""Handing a stage's entries to the next, as tickets, and taking them in there.

Every entry goes on, with its account: a survivor to play, and any other to be given its place. So
the last stage has the whole field and the whole pool, and is then a tournament like any other.
A parcel counts only if it starts where the last one ended, so it may come twice or late.
"""

from dataclasses import replace
from itertools import islice
from typing import Final

from handforhand.engine.labels import Labelled, Metadata
from handforhand.engine.ledger import THE_HOUSE, LineKind, book
from handforhand.engine.orders import Wish
from handforhand.engine.phrases import phrase
from handforhand.engine.silences import SilenceSet
from handforhand.engine.tournament import bans, bounties, endings, names, places, prizes
from handforhand.engine.tournament.entry import Entry, Fate, Passage
from handforhand.engine.tournament.events.stages import (
    Arrived,
    Gathered,
    HandedOver,
    StageHeard,
    Superseded,
    passage_of,
)
from handforhand.engine.tournament.staging import Parcel, Report
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import Millis, Money

TICKETS_AT_ONCE: Final = 400


def goes_on(t: Tournament, entry: Entry) -> bool:
    close, finish = t.staging.close, entry.finish
    return bool(close and finish and finish.outlasted >= len(t.entries) - close.survivors)


def parcel(t: Tournament, start: int) -> Parcel:
    """From a stage that has ended."""
    stage, close, banned = t.settings.stage, t.staging.close, bans.imposed_here(t)
    if close is None:
        return Parcel(stage, start, (), (), Report(stage, bans=banned))
    tickets = tuple(ticket(t, t.entries[n]) for n in t.out[start : start + TICKETS_AT_ONCE])
    report = Report(stage, len(t.out), close.level, endings.money_held(t), t.forfeited, banned)
    metadata = tuple(t.till.labels.of(each.player, each.id) for each in tickets)
    is_the_last = start + len(tickets) >= len(t.out)
    silenced = tuple(sorted({each.player for each in tickets}.intersection(t.silenced)))
    return Parcel(stage, start, tickets, metadata, report if is_the_last else None, silenced)


def ticket(t: Tournament, entry: Entry) -> Entry:
    stage, stack = t.settings.stage, 0
    if goes_on(t, entry):
        came, stack = Passage(stage, entry.id, Fate.THROUGH), t.format.stack_sent(t, entry)
    elif entry.came and entry.came_out:
        came = Passage(stage, entry.id, Fate.OUT, entry.came.merit)
    else:
        merit = t.format.merit(places.place(t, entry) or 0, len(t.entries))
        came = Passage(stage, entry.id, Fate.OUT, merit)
    return replace(
        entry.copy(), stack=stack, bust=None, finish=None, came=came, away=Wish(), arrived_by=None
    )


def receive(t: Tournament, sent: Parcel) -> None:
    if sent.stage not in t.awaited or sent.start != t.staging.intake(sent.stage).entries:
        return
    for each, metadata in zip(sent.tickets, sent.metadata, strict=True):
        _admit(t, each, metadata)
    for player in sent.silenced:
        t.record(SilenceSet(player, True))
    if sent.report:
        bans.hear(t, sent.report.bans)
        t.record(StageHeard(sent.report))
        book(t, THE_HOUSE, 0, LineKind.CARRIED, -sent.report.money, f"stage {sent.stage}")


def note_handed_over(t: Tournament) -> None:
    if t.over and not t.staging.handed_over:
        t.record(HandedOver())


def is_gathering(t: Tournament) -> bool:
    """All have come, and it is not yet ready to start."""
    return bool(t.format.fed_by()) and not (t.over or t.awaited or t.staging.gathered_at)


def gather(t: Tournament, now: Millis) -> None:
    """Fix the prizes, and give those who came out their places, a piece at a time."""
    staging = t.staging
    if staging.called_off or not t.entries:
        why = staging.called_off_because if staging.called_off else phrase("stages_cancelled")
        endings.refund(t, why, now)
        return
    if t.left - staging.unplaced == len(t.to_expel):
        endings.refund(t, phrase("all_disqualified"), now)
        return
    until = t.left - places.PLACED_AT_ONCE
    while t.left > until:
        if not (t.prizes or (staging.fallen and not staging.fallen[0][0])):
            prizes.fix(t)
        if not staging.unplaced:
            t.record(Gathered(now))
            return
        some, tied = next_to_place(t, t.left - until)
        listed = t.prizes
        if (keep := most_for(t, some[0])) is not None:
            prizes.forfeit_next_place(t, keep)
        places.place_some(t, some, tied)
        if t.prizes is not listed:  # a new list is a piece in itself
            return


def next_to_place(t: Tournament, most: int) -> tuple[list[Entry], int]:
    """Some of those who tie next, and how many tie. Second stacks take the last paid places."""
    queue, others = t.staging.fallen, t.staging.second_stacks
    if others and not places.unfinished_tie(t) and (not queue or prizes.in_the_money(t)):
        queue = others
    merit, alone, _ = queue[0]
    tied = queue.bisect_left((merit, alone + 1, 0))
    return [t.entries[entry] for *_, entry in islice(queue, min(tied, most))], tied


def most_for(t: Tournament, entry: Entry) -> Money | None:
    """If one that came out may not win all that its place pays."""
    if entry.disqualified:
        return 0
    if passage_of(entry).fate is Fate.SECOND_STACK:
        return next(filter(None, reversed(t.prizes)), 0)
    return None


def first_level(t: Tournament) -> int:
    reports = (intake.report for intake in t.staging.intakes.values())
    return min((report.level for report in reports if report and report.entries), default=1)


def _admit(t: Tournament, sent: Entry, metadata: Metadata) -> None:
    other = t.latest(sent.player)
    name = other.name if other else names.free(t, sent.player, sent.name)
    bank = t.settings.timing.time_bank
    t.record(Arrived(replace(sent, id=t.last_entry + 1, name=name, time_bank=bank)))
    if metadata:
        t.record(Labelled(metadata, sent.player, t.last_entry))
    if sent.player in t.staging.bans:
        bans.enforce(t, sent.player)
    if other and not (other.came_out or sent.came_out):
        smaller = min(other, t.entries[t.last_entry], key=strength)
        if smaller.disqualified:
            bounties.give_to_the_pool(t, smaller, smaller.bounty)
        head = bounties.on_head(t, smaller)
        t.record(Superseded(smaller.id))
        prizes.pay(t, smaller, LineKind.BOUNTY, head, f"entry {smaller.id}")


def strength(entry: Entry) -> tuple[int, int]:
    """Of two equal stacks the earlier flight's plays on, whichever came first."""
    return entry.stack, -passage_of(entry).stage
