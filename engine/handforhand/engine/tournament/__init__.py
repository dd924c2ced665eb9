"""A tournament: entries, the clock, seats, places and prizes.

A command checks, then records only what it was asked to. `flow.run` wraps every command, and does
all that follows from it. Nothing that happens once a hand looks at the whole field.
"""
