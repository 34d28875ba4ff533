"""The sentence models: which there are, and how their weights become a graph that runs here."""
