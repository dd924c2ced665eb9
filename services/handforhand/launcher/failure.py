"""The one error that the launcher raises."""


class LaunchFailed(Exception):
    """Its message is for the user: what went wrong and, where known, what to do about it."""
