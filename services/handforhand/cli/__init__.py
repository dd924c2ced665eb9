"""The `handforhand` command: arguments in, tables or JSON out.

Not public: any release may change this package.
"""
