"""The seats and the money of a standalone table, where one chip is one minor unit."""
