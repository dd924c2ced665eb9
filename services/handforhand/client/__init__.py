"""The Python SDK, and bots built on it."""
