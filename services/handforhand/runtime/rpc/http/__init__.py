"""HTTP in a service's own event loop."""
