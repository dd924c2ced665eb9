"""The public API. It authenticates, routes and fans out, and holds no game state."""
