"""One mechanism for tables and tournaments: a snapshot, and a numbered log of commits after it."""
