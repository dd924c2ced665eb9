"""The engine's states and events as stored records. No I/O."""
