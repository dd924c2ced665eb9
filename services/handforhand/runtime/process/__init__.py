"""One process: its settings, clock, tasks and logs, and what it knows of the others."""
