"""`handforhand series` and `recurrence`: tournaments that are scored together, or repeat."""
