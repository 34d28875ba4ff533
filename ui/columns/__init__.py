"""The Columns view: how a table was understood, and the one place to correct it."""
