"""The Clustering tab: one session, and the panels that follow it."""
