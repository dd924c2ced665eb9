"""Between the engine and the public API: what each viewer may see, and what a request means.

No I/O. An event that has no rendering here is sent to nobody.

Not public: any release may change this package.
"""
