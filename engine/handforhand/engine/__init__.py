"""The rules of a hand, a table and a tournament.

Nothing here does I/O, reads a clock or draws randomness: those come in as arguments. A command
either raises a `Refusal` and changes nothing, or records events. Events are facts, and applying
one needs no rules, so a stored game still loads after a rule is corrected.

Not public: any release may change this package.
"""
