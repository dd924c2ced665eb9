"""Redis, whether it is one server, a primary under Sentinel, or a cluster.

redis-py gives the connections and the protocol. Its clients are not used: they retry by themselves,
and after a lost reply only the caller knows whether it is safe to ask again.
"""

from handforhand.runtime.store.client import Script, Store, probe
from handforhand.runtime.store.lane import Command, StoreUnavailable, Word
from handforhand.runtime.store.location import Location, UnusableStore

__all__ = [
    "Command",
    "Location",
    "Script",
    "Store",
    "StoreUnavailable",
    "UnusableStore",
    "Word",
    "probe",
]
