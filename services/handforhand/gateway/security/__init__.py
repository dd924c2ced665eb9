"""Who a caller is, what they may do, and how much they may ask. `door.py` comes first."""
