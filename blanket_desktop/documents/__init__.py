"""A report is described once, as data, and written as a web page or a Word file."""
