"""Flights with a Day 2, and shootouts. Each stage has its own director and its own streams."""

import asyncio

from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1 import tournament_service_pb2 as lobby
from tests.faults.simulation.events import ENDED, FORMATS, Tournament

PLANS = {
    "flights": [{"end_level": 1}, {"end_basis_points": 5000, "end_level": 2}],
    "shootout": [{"shootout": True}, {"shootout": True}],
}


class Stage(Tournament):
    is_whole = False

    async def whole(self):
        return await self.director.call(lobby.ListStagesRequest(**self._on))

    def join(self, names, is_a_way_in):
        players = [self._player(name) for name in names]
        self._is_a_way_in = is_a_way_in
        if self.is_broadcast:
            self.spawn(self._follow_the_broadcast())
        self._opening = self.spawn(
            self._fill_and_start(players) if is_a_way_in else asyncio.sleep(0)
        )

    def _whims(self):
        return [*super()._whims(), *[self._disqualify] * 2 * self._is_a_way_in]

    async def _has_ended(self):
        """Its cards stay hidden for as long as its players play on."""
        return (await self.whole()).stages[-1].state in ENDED

    async def _wind_up(self):
        seen = (await self.director.call(lobby.GetTournamentRequest(**self._on))).tournament
        if seen.stage.state == pb.TOURNAMENT_STATE_REGISTERING and not self._is_a_way_in:
            if seen.progress.start_missed:
                await self._direct(desk.StartTournamentRequest(**self._on))
            return False
        is_the_last = not seen.stage.next_tournament_id
        return await super()._wind_up() and (is_the_last or seen.stage.handed_over)


class LastStage(Stage):
    """It opens the others. Some players enter both flights."""

    is_whole = True

    async def open(self, format):
        luck, plan = self.luck, PLANS[format]
        settings = self._usual_terms(format) | {"starting_stack": luck.choice((200, 500))}
        settings |= FORMATS[luck.choice(("freezeout", "progressive", "mystery"))]
        names = [f"p{number}" for number in range(luck.choice((4, 5)))]
        if format == "flights":
            settings |= luck.choice([{"guarantee": 8000}, FORMATS["re-entry"]])
        else:
            settings["table_size"], plan = (2, plan) if len(names) > 4 else (3, plan[:1])
        settings["stages"] = [{"name": str(n), **terms} for n, terms in enumerate([*plan, {}], 1)]
        await self._create(settings)
        self.earlier = []
        for listed in (await self.whole()).stages[:-1]:
            stage = Stage(self.world, f"{self.name}{listed.name}", 0, self._dozers)
            stage.id, stage.timing = listed.tournament_id, self.timing
            some = luck.sample(names, 3) if format == "flights" else names
            stage.join(some, is_a_way_in=listed.registration_open)
            self.earlier.append(stage)
        self.join(names, is_a_way_in=False)
