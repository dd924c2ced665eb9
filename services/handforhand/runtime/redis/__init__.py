"""The JournalStore, the History and the Registry in Redis. Nothing else sends it a command.

It may be one server, a primary under Sentinel, or a cluster. redis-py gives the connections and the
protocol. Its clients are not used: they retry by themselves, and after a lost reply only the caller
knows whether it is safe to ask again.
"""
