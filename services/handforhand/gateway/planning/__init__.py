"""A director's preparations that need no tournament."""
