"""The Diabetes tab."""
