"""The table service: it plays the hands."""
