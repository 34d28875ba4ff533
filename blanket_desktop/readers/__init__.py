"""Bytes to cells or vectors. The readers know formats, and nothing of roles."""
