"""What every command needs to read its arguments and call a server. `wiring.py` comes first."""
