"""The `handforhand` command, and the launcher of the local stack.

Not public: any release may change this package.
"""
