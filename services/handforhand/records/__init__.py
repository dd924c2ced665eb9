"""The engine's states and events as stored protobuf records. No I/O.

Not public: any release may change this package.
"""
