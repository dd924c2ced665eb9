"""Finished hands, as a player, a reviewer or a broadcast may see them."""
