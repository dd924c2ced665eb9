"""What the services share: the store, journals, alarms, serving, finding each other, and logs.

Not public: any release may change this package.
"""
