"""From a file, with its names and groups, to the items to cluster."""
