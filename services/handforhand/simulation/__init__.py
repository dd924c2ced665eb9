"""Whole tournaments in one process, played by bots on a virtual clock."""
