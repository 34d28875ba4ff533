"""Files to tables, vectors, names and groups."""
