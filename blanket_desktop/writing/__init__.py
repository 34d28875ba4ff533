"""Files and folders that are written whole or not at all, and never over the user's own."""
