"""The gateway: authenticates, authorises, routes and fans out. It holds no game state.

Not public: any release may change this package.
"""
