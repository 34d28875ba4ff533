"""Choosing a data file, and reading it away from the window."""
