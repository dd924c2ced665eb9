"""Finished hands, from what the public API tells, as other programs read them."""
