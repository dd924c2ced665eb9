"""The `handforhand` command, and the launcher of the local stack."""
