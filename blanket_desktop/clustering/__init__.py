"""Vectors to a named, scored and editable tree."""
