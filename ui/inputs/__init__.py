"""Choosing a data file, and seeing and correcting what was understood."""
