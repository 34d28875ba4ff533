"""The main window around the two tabs."""
