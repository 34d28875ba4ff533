"""The Coding tab: a session with no Qt, and panels that only show it."""
