"""Taking calls, making them, and turning refusals into statuses."""
