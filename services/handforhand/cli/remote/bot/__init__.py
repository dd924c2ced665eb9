"""`handforhand bot`."""
