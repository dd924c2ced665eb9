"""A table that seals its decks, players who contribute, and a checker that shares no code with it.

The table is stored and loaded again after each command, as if its service were killed.
"""

from hashlib import sha256
from random import Random

from handforhand.engine.hand import betting
from handforhand.engine.hand.actions import Call, Check, Fold
from handforhand.engine.table import play
from handforhand.engine.table.sealed import Offering
from handforhand.kinds.table import TABLES
from handforhand.records import audit_trail
from handforhand.views import proofs, table_events, tables
from tests.engine.table.story import START, order

ID = "t0123456789abcdef-1"


def h(tag, *parts):
    return sha256(bytes([tag]) + b"".join(parts)).digest()


def checked(proof, promise):
    """The card that the proof opens at each position, once it has kept that promise."""
    seal, given = h(1, *proof.leaves), proof.contributions
    assert promise == h(3, seal, *(bytes([c.seat]) + c.commitment for c in given))
    assert all(h(2, c.seed) == c.commitment for c in given if c.seed)
    cut = h(4, seal, *(bytes([c.seat]) + c.seed for c in given if c.seed))
    in_order = sorted(range(52), key=lambda index: h(5, cut, bytes([index])))
    assert all(proof.leaves[o.index] == h(0, o.salt, o.card.encode()) for o in proof.openings)
    return {in_order.index(o.index): o.card for o in proof.openings}


class SealedStory:
    def __init__(self, seed=1):
        self.table, self.chance = TABLES.new(), Random(seed)
        self.seeds = {}  # by commitment
        self.histories, self.sent = {}, []  # all that streams have carried

    def do(self, command, *arguments):
        stored = TABLES.encode_state(self.table)
        command(self.table, *arguments)
        if events := self.table.take_news():
            self.sent.append(table_events.broadcast(ID, self.table, events, START))
            self.histories[self.table.last_hand] = audit_trail.encode_hand(self.table.history)
        self.table = TABLES.decode_state(stored)
        for event in TABLES.decode_events(TABLES.encode_events(events)):
            self.table.record(event)
        self.table.take_news()
        return self

    def deal(self, given=None):
        return self.do(
            play.take_order, given or order(self.table.last_hand + 1), START, self.chance
        )

    def commitment(self):
        seed = self.chance.randbytes(16)
        self.seeds[h(2, seed)] = seed
        return h(2, seed)

    def listed(self, player):
        return tables.hole_cards(ID, self.table, self.table.sitter(player)).next_deal_commitment

    def offering(self, player):
        return Offering(self.seeds.get(self.listed(player), b""), self.commitment())

    def act(self, action, offering=None):
        table = self.table
        turn, player = table.turn.number, self.to_act
        return self.do(play.act, player, table.last_hand, turn, action, START, offering)

    def play_out(self, folding="", silent=""):
        """The others check and call."""
        offered = set(silent)
        while self.table.playing:
            player, stay = (
                self.to_act,
                Call() if betting.legal(self.table.hand).to_call else Check(),
            )
            offering = None if player in offered else self.offering(player)
            offered.add(player)
            self.act(Fold() if player in folding else stay, offering)
        return self

    def history(self, hand):
        return audit_trail.decode_hand(self.histories[hand])

    def proof(self, player=""):
        return proofs.Proofs(ID, self.history(self.table.last_hand)).for_viewer(player)

    @property
    def to_act(self):
        return next(s.player for s in self.table.order.sitters if s.seat == self.table.turn.seat)

    @property
    def hand(self):
        return tables.seen_by(ID, self.table, "").hand
