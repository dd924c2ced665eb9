"""One mechanism for all that changes: a snapshot, and a numbered log of commits after it."""
