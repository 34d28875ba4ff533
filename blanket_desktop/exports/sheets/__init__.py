"""Columns of values as CSV files and Excel workbooks."""
