"""All that a seed decides goes through here, and into the trace."""

from collections import Counter
from random import Random


class Luck(Random):
    def __init__(self, seed=0, now=lambda: 0.0):
        super().__init__(seed)
        self.now = now
        self.odds = {}  # of each fault that may befall a message
        self.faults, self.trace = Counter(), []

    def note(self, line):
        self.trace.append(f"{self.now():.6f} {line}")

    def inject(self, fault, detail=""):
        self.faults[fault] += 1
        self.note(f"FAULT {fault} {detail}")

    def strikes(self, fault, detail=""):
        if fault in self.odds and self.random() < self.odds[fault]:
            self.inject(fault, detail)
            return True
        return False

    def latency(self, fault="", longest=0.0):
        """A millisecond or two, unless that fault strikes."""
        if self.strikes(fault):
            return 0.01 + longest * self.random() ** 3
        return 0.0002 + 0.002 * self.random()
