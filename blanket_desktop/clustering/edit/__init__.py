"""Correcting a tree, and placing new items in it."""
