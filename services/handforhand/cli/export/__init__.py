"""`handforhand export`: an event's hands, results, ledger or archive, through the public API."""
