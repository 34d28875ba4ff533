"""Everything that is saved to be opened again; docs/projects.md describes the formats."""
