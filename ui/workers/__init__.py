"""Runs work away from the window's thread."""
