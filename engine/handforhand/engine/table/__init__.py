"""A table: plays one ordered hand at a time, against the clock."""
