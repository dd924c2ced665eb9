"""`handforhand table`: standalone tables."""
