"""Views of arrays and trees that know nothing of the tab they are in."""
