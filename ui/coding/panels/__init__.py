"""The pages of the Coding tab."""
