"""Named sets of rows against the columns of their table. Nothing here knows what made the sets."""
