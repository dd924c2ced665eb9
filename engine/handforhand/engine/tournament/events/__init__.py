"""The facts of a tournament, by what they are about."""
