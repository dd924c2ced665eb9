"""Hands in the text of PokerStars' histories, which is what trackers import."""
