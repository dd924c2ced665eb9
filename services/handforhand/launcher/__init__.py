"""The whole stack on one machine: an embedded Valkey, and each service as its own process."""
