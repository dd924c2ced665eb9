"""What the gateway tells the Floor, the metrics and the log of how the server stands."""
