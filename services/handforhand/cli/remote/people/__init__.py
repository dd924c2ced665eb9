"""Players, and the tokens and links that let them in."""
