"""Events in stages. Each stage has a venue of its own, and the test is the post between them."""

from dataclasses import replace
from functools import partial
from random import Random

from handforhand.engine.tournament import bans, desk, endings, stages
from handforhand.engine.tournament.formats.stages import LAST, Stage
from handforhand.engine.tournament.settings import Bounty, BountyKind, Payouts, Settings
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import MINUTE, SECOND
from handforhand.kinds.audits import ArchiveAudit
from handforhand.records import tournaments as records
from handforhand.simulation.venue import OPENING_TIME, Venue
from handforhand.views import tournament_events
from handforhand.views.stages import id_of
from tests.engine.audit.recording import RecordedEvent
from tests.engine.tournament.random_events import BY, random_settings
from tests.engine.tournament.story import LEVELS, FirstOfEverything, Story

ID = "t0123456789abcd00"


def parcels(source):
    start = 0
    while not (parcel := stages.parcel(source, start)).report:
        yield parcel
        start += len(parcel.tickets)
    yield parcel


class StageStory(Story):
    def begin(self, players):
        self.enter(players).do(desk.start, self.now)
        return self.deal()

    def takes(self, *earlier):
        for source in earlier:
            for parcel in parcels(source.t):
                self.do(stages.receive, parcel)
        return self.wait(5)  # for its pieces


def stories(*earlier, **terms):
    """One for each earlier stage, given by its terms, and then one for the last."""
    plan = (*(Stage(f"Stage {n}", **each) for n, each in enumerate(earlier, 1)), Stage("Last"))
    usual = {"name": "Story", "starting_stack": 1000, "steps": LEVELS, "buy_in": 100}
    event = Settings(**usual | terms, stages=plan)
    return [StageStory(event, FirstOfEverything(), n) for n in (*range(1, len(plan)), LAST)]


class RandomStage(RecordedEvent):
    """It is played at once. Its parcels come late, out of order and twice."""

    def __init__(self, seed, event, number, earlier, called_off):
        self.plan, self.replayed = (event, number, earlier, called_off), Tournament()
        super().__init__(seed)
        assert self.replayed == self.tournament
        self.command(stages.note_handed_over if number else lambda t: None)

    def open(self, random, plain):
        event, number, earlier, called_off = self.plan
        Venue.__init__(self, event, random, number)
        for source in (earlier[n - 1].tournament for n in self.tournament.format.fed_by()):
            sent = list(parcels(source))
            for n, parcel in enumerate([*random.sample(sent, len(sent)), *sent, *sent]):
                receive = partial(self.command, partial(stages.receive, sent=parcel))
                self.at(self.now + SECOND + 100 * n + random.randrange(100), receive)
        for source in (stage.tournament for stage in earlier):
            if number in bans.to_tell(source) and random.random() < 0.7:
                hear = partial(bans.hear, bans=bans.imposed_here(source))
                when = self.now + random.randrange(2 * MINUTE if number else 2 * SECOND)
                self.at(when, partial(self.command, hear))
        if called_off:
            when = self.now + random.randrange(3 * MINUTE if number else SECOND)
            self.at(when, lambda: self.command(lambda t: endings.call_off(t, BY.reason, self.now)))
        elif not number and random.random() < 0.3:
            settle = partial(desk.cancel, how=desk.Cancellation.SETTLE, chance=random, by=BY)
            self.at(self.now + 9 * SECOND, lambda: self.attempt(partial(settle, now=self.now)))

    def field_size(self):
        return self.random.choice([2, 3, 6, 9])

    def after_tournament(self, events):
        super().after_tournament(events)
        tournament_events.broadcast(ID, self.tournament, events, self.now)
        for event in records.decode_events(records.encode_events(events)):
            event.apply(self.replayed)
        if self.tournament.staging.unplaced or self.tournament.staging.close:
            self.replayed = records.decode_state(records.encode_state(self.replayed))


class RandomStages:
    def __init__(self, seed):
        random = Random(seed)
        event, called_off = _random_plan(random, seed), random.random() < 0.1
        self.stages = []
        for number in (*range(1, len(event.stages)), LAST):
            cancelled = called_off or random.random() < 0.05
            self.stages.append(RandomStage(random.random(), event, number, self.stages, cancelled))

    def audit(self):
        check = ArchiveAudit()
        for stage in self.stages[-1], *self.stages[:-1]:
            check.read(stage.record.page(id_of(ID, stage.tournament.settings.stage)))
        return check.close()


def _random_plan(random, seed):
    event = replace(random_settings(random), satellite=None, start_at=None, least_entries=2)
    event = replace(event, bounty=[None, *(Bounty(kind, 501) for kind in BountyKind)][seed % 4])
    event = replace(event, starting_stack=random.choice([20, 60]))  # so that few hands settle it
    event = replace(event, payouts=random.choice([Payouts(), Payouts(6000)]))
    start_at, count = OPENING_TIME + MINUTE, random.randint(1, 3)
    if random.random() < 0.3:
        event = replace(event, late_levels=0, re_entries=0, rebuy=None, add_on=None)
        earlier = [Stage(f"R{n}", None if n else start_at, shootout=True) for n in range(count)]
    else:
        endings = [(3, 0), (0, 2500), (0, 5000), (4, 1500)]
        earlier = [Stage(f"1{n}", start_at, *random.choice(endings)) for n in range(count)]
    return replace(event, stages=(*earlier, Stage("Last")))
