"""Results to files: projects, tables and reports."""
