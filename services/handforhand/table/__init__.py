"""The table service: plays the hands that tournaments order, and runs standalone tables.

Not public: any release may change this package.
"""
