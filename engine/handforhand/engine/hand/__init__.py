"""One hand of No-Limit Texas Hold'em, from the blinds to the last pot."""
