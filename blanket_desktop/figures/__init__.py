"""A figure is described once, as data. Files and the window draw the same description."""
