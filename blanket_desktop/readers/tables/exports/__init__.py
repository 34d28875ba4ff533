"""The layouts in which survey tools and other programs export their tables."""
