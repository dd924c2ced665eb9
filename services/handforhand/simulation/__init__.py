"""A whole tournament in one process, on a virtual clock: the same engine, and no servers."""
