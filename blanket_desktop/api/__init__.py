"""Whole jobs as single calls, for scripts."""
