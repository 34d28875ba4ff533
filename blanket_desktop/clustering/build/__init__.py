"""From vectors to a tree."""
