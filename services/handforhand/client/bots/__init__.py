"""A bot is one function from a `Spot` to an action."""

from handforhand.client.bots.plausible import plausible
from handforhand.client.bots.runner import play
from handforhand.client.bots.spot import Bot, Spot

__all__ = ["Bot", "Spot", "plausible", "play"]
