"""One run of an event, played by bots at a human pace."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Final

from handforhand.client.bots import Bot, plausible
from handforhand.client.bots.plausible import Plausible
from handforhand.engine.hand.actions import Action
from handforhand.engine.hand.state import Hand
from handforhand.engine.orders import Order
from handforhand.engine.table import play
from handforhand.engine.table.state import Table
from handforhand.engine.text import folded
from handforhand.engine.tournament import places
from handforhand.engine.tournament.alarms import ToTable
from handforhand.engine.tournament.events import TournamentEvent
from handforhand.engine.tournament.events.tables import HandOrdered, HandRecorded, HandScheduled
from handforhand.engine.tournament.formats.stages import LAST
from handforhand.engine.tournament.settings import Settings
from handforhand.engine.units import HOUR, Millis, PlayerId
from handforhand.simulation import amateurs, turns
from handforhand.simulation.crowd import Crowd
from handforhand.simulation.names import bot_names
from handforhand.simulation.sight import Sight
from handforhand.simulation.streams import Streams
from handforhand.simulation.timeline import Finish, Timeline
from handforhand.simulation.venue import Message, Venue
from handforhand.v1 import tournament_pb2 as pb
from handforhand.views import histories, ids, requests, stages, tournaments

_ID: Final = ids.new_tournament("0" * 16)
# Most commands record only these, which neither the timeline nor the crowd has any use for.
_ROUTINE: Final = frozenset([HandScheduled, HandOrdered, HandRecorded])


class Rehearsal(Venue):
    def __init__(
        self,
        settings: Settings,
        players: int,
        seed: str,
        guests: Mapping[PlayerId, Bot] = {},
        stage: int = LAST,
    ) -> None:
        """The same `seed` gives the same run. `guests` take the places of as many usual bots."""
        untimed = tuple(replace(each, start_at=None) for each in settings.stages)
        settings = replace(settings, start_at=None, stages=untimed)
        super().__init__(settings, Random(f"cards {seed}"), stage)
        self.now += -self.now % HOUR  # for synchronised breaks
        self.id = stages.id_of(_ID, stage)
        self._random = Random(f"people {seed}")
        taken = set(map(folded, guests))
        names = [name for name in bot_names(players) if name not in taken]
        usual = {name: plausible(self._random) for name in names[: players - len(guests)]}
        self.bots, self._guests = {**usual, **guests}, guests
        self._crowd = Crowd(self, self._random, guests)
        self.timeline = Timeline()
        self.after_hand: Callable[[Rehearsal, int], None] = lambda rehearsal, table: None

    def play(self) -> Timeline:
        self.fill()
        self.run()
        if self._guests:
            self._note_finishes()
        return self.timeline

    def fill(self) -> None:
        self._crowd.arrive(list(self.bots))

    def last_hand_at(self, table: int) -> str:
        """In PHH, with all the cards."""
        return histories.as_phh(ids.within(self.id, table), self.tables[table].history, None).phh

    def results(self) -> tuple[pb.Tournament, list[pb.Entry]]:
        """The tournament and its standings, as the API would give them."""
        t = self.tournament
        standings = [tournaments.entry(self.id, t, entry) for entry in places.standings(t)]
        return tournaments.tournament(self.id, t, self.now), standings

    def after_tournament(self, events: Sequence[TournamentEvent]) -> None:
        if not _ROUTINE.issuperset(map(type, events)):
            self.timeline.observe(self.tournament, self.now)
            self._crowd.react(events)
        for event in events:
            if isinstance(event, HandRecorded):
                self.after_hand(self, event.table)

    def deliver(self, owner: int, message: Message) -> None:
        if isinstance(message, ToTable) and isinstance(message.message, Order):
            self._play_ahead(message.table, message.message)
        else:
            super().deliver(owner, message)

    def _play_ahead(self, number: int, order: Order) -> None:
        """Nothing outside a hand changes it, so it is played at once and its result held back."""
        table = self.tables.get(number) or self.tables.setdefault(number, Table())
        play.take_order(table, order, self.now, self.chance)
        if table.hand:
            end = self._take_turns(number, table, table.hand, order)
            table.take_news()
            self.at(end, partial(self.deliver, number, play.result(table)))

    def _take_turns(self, number: int, table: Table, hand: Hand, order: Order) -> Millis:
        bots = [self.bots[sitter.player] for sitter in order.sitters]
        usual = [bot.amateur for bot in bots if isinstance(bot, Plausible)]
        if len(usual) == len(bots):
            ask = amateurs.asking(usual, order, hand)
        else:
            ask = self._showing_spots(ids.within(self.id, number), table, hand, order)
        return turns.take(table, hand, order, ask, self.now, self._random)

    def _showing_spots(self, table_id: str, table: Table, hand: Hand, order: Order) -> turns.Ask:
        sight, streams = Sight(table_id, table, hand), self._streams(table_id, table, order)

        def ask(now: Millis) -> Action:
            player, spot = sight.next_turn()
            return requests.action(self.bots[player]((streams and streams.tell(now)) or spot))

        return ask

    def _streams(self, table_id: str, table: Table, order: Order) -> Streams | None:
        """The other bots read only the table, which `Sight` gives them at less cost."""
        guests = [sitter.player for sitter in order.sitters if sitter.player in self._guests]
        if not guests:
            return None
        return Streams(table_id, table, guests, tournaments.progress(self.tournament, self.now))

    def _note_finishes(self) -> None:
        _, standings = self.results()
        bounties = sum(entry.bounties_won for entry in standings)
        self.timeline.most_to_win = max(entry.prize for entry in standings) + bounties
        self.timeline.finishes = {
            entry.player_id: Finish(entry.place, entry.prize + entry.bounties_won)
            for entry in standings
            if entry.player_id in self._guests
        }
