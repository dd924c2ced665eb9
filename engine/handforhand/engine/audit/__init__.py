"""Checking a finished event against its own record.

An audit follows the recorded events in order, and asks before each whether the rules allowed it.
It then takes the event as it was recorded, so that one fault is not reported for ever after.
"""
