"""The load generator: a crowd of players at human pace."""
