"""Coded rows as tables and as a report."""
