"""Everything that is saved to be opened again; docs/saved-files.md describes the formats."""
