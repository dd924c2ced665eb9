"""Lists of events and of players, from directories that span the journals."""
