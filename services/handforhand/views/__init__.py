"""What each viewer may see of the engine's states and events. No I/O."""
