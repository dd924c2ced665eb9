"""A tournament's chips: each is bought or granted, and moves only by a hand that was ordered."""

from handforhand.engine import structure
from handforhand.engine.audit import hands as dealing
from handforhand.engine.audit.findings import Subject, a_hand, an_entry
from handforhand.engine.audit.inspector import Inspector, TournamentChapter, was_directed
from handforhand.engine.ledger import LineKind
from handforhand.engine.orders import Result
from handforhand.engine.phrases import phrase
from handforhand.engine.purchases import Goods
from handforhand.engine.refusals import Refusal
from handforhand.engine.structure import Level
from handforhand.engine.tournament import cashier, hands, seating
from handforhand.engine.tournament.entry import Entry
from handforhand.engine.tournament.events import entries
from handforhand.engine.tournament.layout import OrderedHand
from handforhand.engine.tournament.state import Clock


class Stacks(Inspector):
    def check_promise(self, promise: entries.ChipsPromised, chapter: TournamentChapter) -> None:
        entry, chips = self.t.entries[promise.entry], promise.chips
        if promise.source is not entries.ChipSource.CORRECTION:
            self._check_top_up(entry, chips, Goods(promise.source.value))
            return
        detail = phrase("chips_corrected", player=entry.player, chips=chips)
        in_format_1 = f"{entry.player}: {chips:+} chips"
        if not was_directed(chapter, "correct_stack", detail, in_format_1):
            problem = f"no director signed its correction of {chips:+} chips"
            self.fault(Subject.STACK, entry, problem)

    def check_level(self, clock: Clock) -> None:
        step = structure.step_at(self.t.settings.steps, clock.step)
        due = step.blinds if isinstance(step, Level) else "a break"
        self.findings.compare(Subject.HAND, f"level {clock.level}", "blinds", clock.blinds, due)

    def check_between_hands(self, table: int) -> None:
        if hand := self.t.layout.tables[table].hand:
            problem = "it was ordered, and neither counted nor voided"
            self.findings.note(Subject.HAND, a_hand(table, hand.number), problem)

    def check_order(self, number: int, hand: OrderedHand) -> None:
        t, table, where = self.t, self.t.layout.tables[number], a_hand(number, hand.number)
        self.check_between_hands(number)
        positions, dealt_in = seating.next_positions(t, table)
        for what, found, due in [
            ("its number", hand.number, t.last_hand + 1),
            ("blinds", hand.blinds, t.clock.blinds),
            ("positions", hand.positions, positions),
            ("the seats dealt in", hand.dealt_in, tuple(sorted(dealt_in))),
        ]:
            self.findings.compare(Subject.HAND, where, what, found, due)

    def check_result(self, table: int, result: Result, chapter: TournamentChapter) -> None:
        findings, where = self.findings, a_hand(table, result.hand)
        history = chapter.hands.get((table, result.hand))
        dealt, ordered = dealing.order_of(findings, where, history), hands.open_order(self.t, table)
        if ordered is None or ordered.hand != result.hand:
            findings.note(Subject.HAND, where, "it counted, and was not the hand that was ordered")
        elif dealt:
            findings.compare(Subject.HAND, where, "its history's number", dealt.hand, result.hand)
            dealing.check_setup(findings, where, dealt.setup(), ordered.setup())
        if not (dealt and history and (replayed := dealing.replay(findings, where, history))):
            return
        counted = {outcome.entry: outcome for outcome in result.outcomes}
        played = {outcome.entry: outcome for outcome in replayed.outcomes}
        findings.compare(Subject.HAND, where, "its players", sorted(counted), sorted(played))
        for entry in sorted(counted.keys() & played.keys()):
            found, due = counted[entry], played[entry]
            what = f"the final stack of entry {entry}"
            findings.compare(Subject.STACK, where, what, found.stack, due.stack)
            what = f"who beat entry {entry}"
            findings.compare(Subject.BOUNTY, where, what, found.beaten_by, due.beaten_by)

    def check_entry(self, new: entries.Registered) -> None:
        terms, where = self.t.settings, an_entry(new.entry, new.player)
        self._check_sale(where, new.player, Goods.ENTRY)
        self.findings.compare(Subject.STACK, where, "its stack", new.stack, terms.starting_stack)
        self.findings.compare(Subject.BOUNTY, where, "its bounty", new.bounty, terms.bounty_amount)
        self.accounts.open(new.entry, new.player)
        self.accounts.owe(new.entry, LineKind.BUY_IN, -terms.buy_in)
        self.accounts.owe(new.entry, LineKind.BOUNTY_STAKE, -terms.bounty_amount)
        self.accounts.owe(new.entry, LineKind.FEE, -terms.fee)

    def _check_top_up(self, entry: Entry, chips: int, goods: Goods) -> None:
        self._check_sale(an_entry(entry.id, entry.player), entry.player, goods)
        if terms := self.t.settings.rebuy if goods is Goods.REBUY else self.t.settings.add_on:
            self.expect(Subject.STACK, entry, f"the chips of its {goods.value}", chips, terms.chips)
            self.accounts.owe(entry.id, LineKind(goods.value), -terms.price)
            self.accounts.owe(entry.id, LineKind.FEE, -terms.fee)

    def _check_sale(self, where: str, player: str, goods: Goods) -> None:
        try:
            cashier.quote(self.t, player, goods)
        except cashier.TooMuchInPlay:
            pass  # by now its own price is among what is in play
        except Refusal as refusal:
            self.findings.note(
                Subject.STACK, where, f"its {goods.value} was not for sale: {refusal}"
            )

    def check_delivery(self, entry: Entry, stack: int) -> None:
        if self.t.is_lent(entry):
            self.fault(Subject.STACK, entry, "its stack was changed during a hand")
        due = max(min(1, entry.stack), entry.stack + entry.chips_due)
        self.expect(Subject.STACK, entry, "its stack with the chips that it was due", stack, due)
