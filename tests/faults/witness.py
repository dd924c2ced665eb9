"""Players who write down all that they send and are sent, and the check of the server by that."""

import asyncio
import time
from collections import defaultdict
from random import Random

from handforhand.client import NotAllowedNow, bots
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import table_pb2 as pb
from handforhand.v1 import tournament_pb2
from handforhand.v1.play_service_pb2 import ActRequest

KINDS = {
    pb.DECISION_FOLD: pb.ACTION_KIND_FOLD,
    pb.DECISION_CHECK: pb.ACTION_KIND_CHECK,
    pb.DECISION_CALL: pb.ACTION_KIND_CALL,
}


class Witness:
    def __init__(self, name, client, think):
        self.name, self.client, self.think = name, client, think
        self.random = Random(name)
        self.bot = bots.plausible(self.random)
        self.messages, self.acknowledged, self.acted_at = [], {}, []
        self.refusals = set()
        self.connected = asyncio.Event()

    async def play(self, id):
        with self.client.seat(id) as self.seat:
            async for message in self.seat:
                self.messages.append(message)
                self.connected.set()
                if message.HasField("prompt"):
                    await self.answer(message.prompt)

    async def answer(self, prompt):
        action = self.bot(bots.Spot(self.seat.view.table, prompt))
        await asyncio.sleep(self.think)
        try:
            await self.seat.act(prompt, action)
            self.acknowledged[prompt.turn_id] = action
            self.acted_at.append(time.monotonic())
            if self.random.random() < 0.05:
                await self.client.play.Act(ActRequest(turn_id=prompt.turn_id, action=action))
        except NotAllowedNow as refusal:
            self.refusals.add(refusal.reason)

    def table_events(self):
        """By hand, without the clocks of turns."""
        by_hand = {}
        for event in (event for message in self.messages for event in message.table.events):
            if event.HasField("hand_started"):
                assert event.hand_started.hand.id not in by_hand, "a hand was told twice"
                told = by_hand[event.hand_started.hand.id] = []
            if by_hand:
                told.append(event)
        return {hand: essentials(events) for hand, events in by_hand.items()}


def essentials(events):
    clocks = ("hand_started", "turn_started", "time_bank_used", "state_changed")
    return [
        list(event.board_dealt.cards) or event
        for event in events
        if event.WhichOneof("kind") not in clocks
    ]


async def seat_witnesses(room, group, id, count, think=0.0):
    players = await room.enter(id, *(f"p{n}" for n in range(count)))
    witnesses = [Witness(name, client, think) for name, client in players.items()]
    for witness in witnesses:
        group.create_task(witness.play(id))
        await witness.connected.wait()
    return witnesses


async def check_books(room, id):
    """The event ended, and its chips and its ledger balance."""
    tournament, standings = await room.tournament(id), await room.standings(id)
    assert tournament.progress.state == tournament_pb2.TOURNAMENT_STATE_FINISHED
    assert standings[0].stack == len(standings) * tournament.settings.starting_stack
    assert sum(entry.prize for entry in standings) == tournament.progress.prize_pool
    lines = await room.lines(id)
    assert sum(line.amount for line in lines) == 0
    assert len({line.id for line in lines}) == len(lines)
    return tournament


async def check_everything(room, id, witnesses):
    """Gives the number of actions checked."""
    tournament = await check_books(room, id)
    hands = await (await room.acting_as(auth.ROLE_AUDIT)).hands(id)
    stacks = defaultdict(lambda: tournament.settings.starting_stack)
    taken, dealt = defaultdict(dict), defaultdict(dict)
    for hand in hands:
        seats = {s.seat: s for s in hand.events[0].hand_started.seats if s.dealt_in}
        for seat in seats.values():
            assert seat.stack == stacks[seat.player_id], "chips appeared between hands"
            dealt[seat.player_id][hand.hand_id] = list(seat.cards), essentials(hand.events)
        stacks |= {
            seats[end.seat].player_id: end.stack for end in hand.events[-1].hand_ended.stacks
        }
        for turn, acted in enumerate((e.acted for e in hand.events if e.HasField("acted")), 1):
            raised = pb.Action(kind=pb.ACTION_KIND_RAISE, raise_to=acted.bet)
            action = pb.Action(kind=KINDS[acted.decision]) if acted.decision in KINDS else raised
            taken[seats[acted.seat].player_id][f"{hand.hand_id}-{turn}"] = action

    for witness in witnesses:
        assert witness.refusals <= {"STALE_TURN", "PAUSED"}
        mine, told = dealt[witness.name], witness.table_events()
        for turn_id, action in witness.acknowledged.items():
            assert taken[witness.name].get(turn_id) == action, "an acknowledged action was lost"
        events = [event for message in witness.messages for event in message.table.events]
        assert not any(e.presence_changed.timed_out for e in events), "an outage cost a turn"
        assert sum(m.HasField("snapshot") for m in witness.messages) == 1, "a stream began again"
        holes = [m.hole_cards for m in witness.messages if m.HasField("hole_cards")]
        assert [(h.hand_id, list(h.cards)) for h in holes] == [(h, c) for h, (c, _) in mine.items()]
        for hand_id, (_, history) in mine.items():
            assert told[hand_id] == history, "a stream had a gap or a repeat"
        news = [event for message in witness.messages for event in message.tournament.events]
        placed = [e for e in news if e.entry_changed.change == tournament_pb2.ENTRY_CHANGE_PLACED]
        assert len(placed) == 1
    return sum(len(witness.acknowledged) for witness in witnesses)
