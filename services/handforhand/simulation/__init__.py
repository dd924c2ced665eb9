"""A whole tournament in one process, on a virtual clock: the same engine, and no servers.

Not public: any release may change this package.
"""
