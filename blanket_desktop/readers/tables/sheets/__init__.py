"""Spreadsheets: each format gives a `Sheet`, and `workbook` makes a grid of it."""
