"""Coded rows as tables, as a result folder and as a report."""
