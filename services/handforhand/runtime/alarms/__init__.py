"""The one way that anything happens later, or in another journal."""
