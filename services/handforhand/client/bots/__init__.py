"""A bot is one function from a `Spot` to an `Action`."""

from handforhand.client.bots import odds
from handforhand.client.bots.plausible import plausible
from handforhand.client.bots.runner import play
from handforhand.client.bots.spot import Bot, Spot
from handforhand.v1.table_pb2 import Action

__all__ = ["Action", "Bot", "Spot", "odds", "plausible", "play"]
