"""An event of each format, with its players, its director and its operator."""

import asyncio
import itertools
from datetime import timedelta

from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import chat_service_pb2 as chat
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import ledger_service_pb2 as ledger
from handforhand.v1 import play_service_pb2 as play
from handforhand.v1 import table_pb2
from handforhand.v1 import table_service_pb2 as tables
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.review_service_pb2 import StartReviewRequest
from tests.faults.simulation.clients import Client
from tests.faults.simulation.integrity import LEAST_DELAY_SECONDS, Inquiries
from tests.faults.simulation.people import Player, Watcher
from tests.faults.simulation.promises import require

FORMATS = {
    "freezeout": {},
    "rebuy": {"rebuy": {"level": 2, "fee": 10}, "add_on": {"chips": 1500, "price": 700}},
    "re-entry": {"max_re_entries": 2, "late_registration_levels": 3},
    "knockout": {"bounty": {"kind": "BOUNTY_KIND_KNOCKOUT", "amount": 301}},
    "progressive": {"bounty": {"kind": "BOUNTY_KIND_PROGRESSIVE", "amount": 301}},
    "mystery": {"bounty": {"kind": "BOUNTY_KIND_MYSTERY", "amount": 301}},
    "satellite": {"buy_in": 450},
    "sit-and-go": {"start_when_full": True},
    "scheduled": {},
    "alternates": {"max_players": 3, "late_registration_levels": 3, "max_re_entries": 1},
}
ENDED = (pb.TOURNAMENT_STATE_FINISHED, pb.TOURNAMENT_STATE_CANCELLED)


def seconds(count):
    return timedelta(seconds=count)


def level(big_blind, length=6):
    return {
        "blinds": {"big_blind": big_blind, "ante": big_blind // 10},
        "duration": seconds(length),
    }


STEPS = [level(50), level(100), {"is_break": True, "duration": seconds(2)}, level(200), level(400)]


class Event:
    is_table = is_broadcast = False
    is_whole = True  # and not an earlier stage, which is exported with the last
    earlier = ()  # the other stages, of a tournament that is its event's last

    def __init__(self, world, name, action_seconds, dozers):
        self.world, self.luck, self.name, self.id = world, world.luck, name, ""
        self.spawn = asyncio.get_running_loop().spawn
        self.operator = Client(world, auth.ROLE_OPERATOR, f"{name}.operator")
        self.director = Client(world, auth.ROLE_DIRECTOR, f"{name}.director")
        self.auditor = Client(world, auth.ROLE_AUDIT, f"{name}.auditor")
        self.reviewer = Client(world, auth.ROLE_AUDIT, f"{name}.reviewer")
        self.watchers, self.players = [], {}
        self.hurried = False  # nobody meddles any more, and everyone goes all in
        self.directed = []  # reason, when it was sent, when it was acknowledged
        self.glances = []  # who looked, when, and the table that they were shown
        self.early_hands = []  # as the auditor was shown them before the end
        self.reviewed_hands = []  # the same for the reviewer, who may see all their cards
        self.readings = []  # when asked, when answered, the reasons of the directives
        self.inquiries = Inquiries(self)
        self.added_on = []  # the entry, when it was sent, when it was acknowledged
        self.thrown_out = []  # the player, and the reason of the directive
        self.timing = {
            "action_time": seconds(action_seconds),
            "time_bank": seconds(1),
            "hand_pause": seconds(self.luck.choice((0, 0.2, 1))),
        }
        if self.luck.random() < 0.3:
            self.timing["approval_time"] = seconds(20)
        self._dozers, self._reasons, self._errands = dozers, itertools.count(1), []

    async def run(self):
        """Until it has ended, which it must once it is hurried."""
        await self._watch()
        if "approval_time" in self.timing:
            self.spawn(self._approve())
        while not self.hurried:
            await asyncio.sleep(self.luck.expovariate(2))
            self._errands.append(self.spawn(self.luck.choice(self._whims())()))
        await asyncio.gather(*self._errands)
        while not await self._wind_up():  # noqa: ASYNC110
            await asyncio.sleep(1)

    async def put_right(self):
        """Once it has ended."""

    def clients(self):
        return *self.watchers, *self.players.values()

    def _player(self, name):
        if name not in self.players:
            player = self.players[name] = Player(self, name, self.luck.random() < self._dozers)
            self.spawn(player.watch())
        return self.players[name]

    def _anyone(self):
        return self.luck.choice(list(self.players.values()))

    async def _direct(self, request, by=None, is_always_recorded=True):
        request.reason, sent_at = self._novel("reason"), self.luck.now()
        if (answer := await (by or self.director).attempt(request)) and is_always_recorded:
            self.directed.append((request.reason, sent_at, self.luck.now()))
        return answer

    def _novel(self, word):
        return f"{word} {next(self._reasons)} of {self.name}"

    async def _approve(self):
        while True:
            waiting = await self.operator.attempt(ledger.ListPurchasesRequest(event_id=self.id))
            for purchase in waiting.purchases if waiting else ():
                which = {"event_id": self.id, "purchase_id": purchase.id}
                verdict = ledger.ApprovePurchaseRequest(**which)
                if self.luck.random() < 0.1:
                    verdict = ledger.RefusePurchaseRequest(**which, reason="no funds")
                self.spawn(self.operator.attempt(verdict))
            await asyncio.sleep(self.luck.choice((0.7, 0.7, 3)))

    def _whims(self):
        looks = [self._watch, self._glance, self._peek, self._read, self._read, self._search]
        return [self._sit_out, self._sit_in, self._void, self._say, self._moderate, *looks]

    async def _say(self):
        speaker = self.luck.choice([self.director, *self.clients()])
        await speaker.attempt(chat.SayRequest(table_id=self._any_table(), text=self._novel("line")))

    async def _moderate(self):
        if self.luck.random() < 0.5:
            await self._review()
            return
        whom = {"event_id": self.id, "speaker_id": self.luck.choice(["", self._anyone().name])}
        for request in chat.SilenceRequest(**whom), chat.UnsilenceRequest(**whom):
            await self._direct(request, is_always_recorded=False)  # it may be so already

    async def _review(self):
        await self._direct(StartReviewRequest(event_id=self.id), self.reviewer)
        request = tables.ListHandsRequest(event_id=self.id, newest_first=True, page_size=2)
        if seen := await self.reviewer.attempt(request):
            self.reviewed_hands += seen.hands
        await self.inquiries.report(self.reviewer)

    async def _search(self):
        await self.inquiries.search(self.luck.choice(self.clients()))

    async def _watch(self):
        if len(self.watchers) < 2:
            self.watchers.append(Watcher(self, f"{self.name}.watcher{len(self.watchers)}"))
            self.spawn(self.watchers[-1].watch())

    async def _glance(self):
        viewer = self.luck.choice(self.clients())
        if seen := await viewer.attempt(tables.GetTableRequest(table_id=self._any_table())):
            self.glances.append((viewer.name, self.luck.now(), seen.table))

    async def _sit_out(self):
        player = self._anyone()
        await player.attempt(play.SitOutRequest(event_id=self.id))
        await asyncio.sleep(self.luck.random())
        await player.attempt(play.SitInRequest(event_id=self.id))

    async def _sit_in(self):
        await self._anyone().attempt(play.SitInRequest(event_id=self.id))

    async def _void(self):
        seen = await self.director.attempt(tables.GetTableRequest(table_id=self._any_table()))
        if seen and seen.table.hand.id:
            await self._direct(desk.VoidHandRequest(hand_id=seen.table.hand.id))

    async def _peek(self):
        request = tables.ListHandsRequest(event_id=self.id, newest_first=True, page_size=2)
        if (seen := await self.auditor.attempt(request)) and not await self._has_ended():
            self.early_hands.append((self.luck.now(), seen.hands))
        if await self.inquiries.report(self.auditor):
            is_due = await self._has_ended() or self.world.store.losses
            require(is_due, "4: a report was made during play, with no review")

    async def _read(self):
        asked_at, request = self.luck.now(), ledger.ListDirectivesRequest(event_id=self.id)
        reasons = {d.reason for page in await self.auditor.pages(request) for d in page.directives}
        self.readings.append((asked_at, self.luck.now(), reasons))


class Tournament(Event):
    async def open(self, format, target=""):
        self._size = self.luck.choice((3, 5, 6, 7, 9, 12))
        settings = self._usual_terms(format) | FORMATS[format]
        if target:
            settings["satellite"] = {"target_tournament_id": target}
            del settings["broadcast_delay"]
        if format == "sit-and-go":
            settings["max_entries"] = self._size
        if format == "scheduled":
            settings["start_time"] = {"seconds": int(self.world.store.time()) + 4}
        await self._create(settings)
        players = [self._player(f"{self.name}.p{number}") for number in range(self._size)]
        self._opening = self.spawn(self._fill_and_start(players, format))

    def _usual_terms(self, name):
        terms = {"name": name, "starting_stack": 1000, "buy_in": 900, "fee": 100, "steps": STEPS}
        terms["synchronised_breaks"] = self.world.is_near_a_break
        terms["broadcast_delay"] = seconds(LEAST_DELAY_SECONDS)
        return terms | {"table_size": self.luck.choice((3, 4, 6)), "timing": self.timing}

    async def _create(self, settings):
        request = lobby.CreateTournamentRequest(settings=settings)
        self.id = (await self.operator.call(request)).tournament.id
        self.is_broadcast = request.settings.HasField("broadcast_delay")

    @property
    def _on(self):
        return {"tournament_id": self.id}

    def _registration(self):
        return lobby.RegisterRequest(**self._on, wait_if_full=True)

    async def _fill_and_start(self, players, format=""):
        await asyncio.gather(*(player.attempt(self._registration()) for player in players))
        await asyncio.sleep(1 if "approval_time" in self.timing else 0)
        if format not in ("sit-and-go", "scheduled"):
            await self._direct(desk.StartTournamentRequest(**self._on))
        if format == "rebuy":
            await self._take_add_ons(players)
        if self.is_broadcast:
            self.spawn(self._follow_the_broadcast())

    async def _take_add_ons(self, players):
        """The director brings their break forward, since few events last until then."""

        async def buy(player):
            sent_at = self.luck.now()
            bought = await player.attempt(lobby.BuyAddOnRequest(**self._on))
            if bought and bought.entry.id:
                self.added_on.append((bought.entry.id, sent_at, self.luck.now()))

        await asyncio.sleep(self.luck.random())
        await self._direct(desk.SetClockRequest(**self._on, level=2, time_left=seconds(0)))
        await asyncio.gather(*map(buy, players * 2))

    async def _follow_the_broadcast(self):
        while not self.hurried:
            await self.inquiries.tune_in(self.luck.choice(self.clients()))
            await asyncio.sleep(self.luck.random())

    async def _has_ended(self):
        return await self._state() in ENDED

    async def _state(self):
        seen = await self.director.call(lobby.GetTournamentRequest(**self._on))
        return seen.tournament.progress.state

    async def _wind_up(self):
        await self._opening
        state = await self._state()
        if state == pb.TOURNAMENT_STATE_REGISTERING:
            if not await self.director.attempt(desk.StartTournamentRequest(**self._on)):
                await self._cancel()
        elif state == pb.TOURNAMENT_STATE_PAUSED:
            await self._direct(desk.ResumeTournamentRequest(**self._on))
        elif state not in ENDED:
            await self._answer_the_deal()
        return state in ENDED

    def _any_table(self):
        return f"{self.id}-{self.luck.randint(1, 2)}"

    def _whims(self):
        luck, on, player = self.luck, self._on, self._anyone()
        whom = {**on, "player_id": player.name}
        commands = [
            desk.AnnounceRequest(**on, text="Hello"),
            desk.SetClockRequest(**on, time_left=seconds(luck.randrange(5))),
            desk.ReplaceStepsRequest(**on, steps=[*STEPS, level(luck.choice((600, 800)))]),
            desk.MovePlayerRequest(**whom, table_id=self._any_table()),
            desk.CorrectStackRequest(**whom, chips=luck.choice((-70, 130))),
            desk.CorrectStackRequest(**whom, chips=luck.choice((-70, 130))),
            self._edit(),
        ]
        if luck.random() < 0.15:
            commands.append(desk.CloseRegistrationRequest(**on))
        asked = luck.choice([self._registration()] * 4 + [lobby.BuyAddOnRequest(**on)] * 3)
        if luck.random() < 0.1:
            asked = lobby.UnregisterRequest(**on)
        return [
            *super()._whims(),
            *[lambda: self._direct(luck.choice(commands))] * 5,
            *[lambda: player.attempt(asked)] * 3,
            luck.choice([self._pause, self._pause, self._adjourn, self.put_right]),
            self._penalise,
            self._deal,
            *[self._disqualify] * (luck.random() < 0.1),
            *[self._cancel] * (luck.random() < 0.05),
        ]

    def _edit(self):
        """With a new name, so that it always changes something."""
        more = self.luck.choice([{}, {"guarantee": 9000}, {"max_players": self.luck.randint(3, 9)}])
        settings = {"name": self._novel("name"), **more}
        mask = {"paths": list(settings)}
        return desk.UpdateTournamentRequest(**self._on, settings=settings, update_mask=mask)

    async def _pause(self):
        await self._direct(desk.PauseTournamentRequest(**self._on))
        await asyncio.sleep(self.luck.random())
        await self._direct(desk.ResumeTournamentRequest(**self._on))

    async def _adjourn(self):
        until = {"seconds": int(self.world.store.time()) + self.luck.choice((2, 4))}
        if await self._direct(desk.AdjournTournamentRequest(**self._on, resume_time=until)):
            await asyncio.sleep(6)  # and then the clock may have been set back
            await self._direct(desk.ResumeTournamentRequest(**self._on))

    async def _disqualify(self):
        request = desk.DisqualifyPlayerRequest(**self._on, player_id=self._anyone().name)
        await self._direct(request)
        self.thrown_out.append((request.player_id, request.reason))

    async def _penalise(self):
        whom = {**self._on, "player_id": self._anyone().name}
        length = self.luck.choice([{}, {"hands": 1}, {"hands": 3}, {"rounds": 2}])
        if await self._direct(desk.PenalisePlayerRequest(**whom, **length)):
            await asyncio.sleep(3 * self.luck.random())
            await self._direct(desk.LiftPenaltyRequest(**whom))

    async def put_right(self):
        remedies = desk.AmendResultRequest(), desk.AdjustLedgerRequest(amount=77)
        for request in remedies if self.players else ():  # a satellite's target may have none
            request.tournament_id, request.player_id = self.id, self._anyone().name
            await self._direct(request)

    async def _deal(self):
        kind = self.luck.choice((pb.DEAL_KIND_ICM, pb.DEAL_KIND_CHIP_CHOP))
        if await self.director.attempt(lobby.ProposeDealRequest(**self._on, kind=kind)):
            while not self.hurried and await self._answer_the_deal():  # noqa: ASYNC110
                await asyncio.sleep(1)

    async def _answer_the_deal(self):
        """Whether one was open."""
        deal = (await self.director.call(lobby.GetTournamentRequest(**self._on))).tournament.deal
        if deal.state == pb.DEAL_STATE_OFFERED:
            for player in self.players.values():
                answer = {"deal_id": deal.id, "accept": self.luck.random() < 0.8}
                self.spawn(player.attempt(lobby.AnswerDealRequest(**self._on, **answer)))
        return deal.state in (pb.DEAL_STATE_PROPOSED, pb.DEAL_STATE_OFFERED)

    async def _cancel(self):
        how = self.luck.choice((desk.CANCELLATION_REFUND, desk.CANCELLATION_SETTLE))
        await self._direct(desk.CancelTournamentRequest(**self._on, cancellation=how))


class Target(Tournament):
    """A satellite's. It starts once the satellite has ended."""

    async def open(self):
        settings = {"name": "target", "starting_stack": 500, "buy_in": 900, "fee": 100}
        settings |= {"steps": STEPS, "timing": self.timing, "max_entries": 2}
        await self._create(settings)

    async def run(self):
        self.hurried = True
        self._opening = self.spawn(asyncio.sleep(3))  # for the seats to be claimed
        await self._opening
        for entry in (await self.director.call(lobby.ListStandingsRequest(**self._on))).entries:
            self._player(entry.player_id)
        await super().run()


class Table(Event):
    is_table = True

    async def open(self):
        settings = {"name": "table", "table_size": 3, "blinds": {"big_blind": 50}}
        settings["rake"] = {"basis_points": self.luck.choice((0, 450)), "cap": 30}
        settings |= {"min_buy_in": 200, "max_buy_in": 5000, "timing": self.timing}
        self.id = (await self.operator.call(tables.CreateTableRequest(settings=settings))).table.id
        for number in range(self.luck.choice((3, 4))):  # a fourth waits for a seat
            self.spawn(self._sit_down(self._player(f"{self.name}.p{number}")))

    async def _sit_down(self, player):
        await player.attempt(tables.SitDownRequest(table_id=self.id, chips=1000, wait_if_full=True))

    async def _edit(self):
        blinds = {"big_blind": self.luck.choice((40, 50, 60))}
        settings = {"name": self._novel("name"), "blinds": blinds}
        mask = {"paths": list(settings)}
        await self._direct(
            tables.UpdateTableRequest(table_id=self.id, settings=settings, update_mask=mask)
        )

    async def _leave(self):
        await (player := self._anyone()).attempt(tables.LeaveTableRequest(table_id=self.id))
        await asyncio.sleep(2)
        await self._sit_down(player)

    async def _has_ended(self):
        seen = await self.director.call(tables.GetTableRequest(table_id=self.id))
        return seen.table.state == table_pb2.TABLE_STATE_CLOSED

    async def _wind_up(self):
        await self._direct(tables.CloseTableRequest(table_id=self.id))
        return await self._has_ended()

    def _any_table(self):
        return self.id

    def _whims(self):
        player = self._anyone()
        return [
            *super()._whims(),
            *[lambda: player.attempt(tables.TopUpRequest(table_id=self.id, chips=300))] * 4,
            lambda: self._sit_down(player),
            self._edit,
            *[self._leave] * (self.luck.random() < 0.3),
        ]
