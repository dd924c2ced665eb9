"""The API's messages, for people and for scripts."""
