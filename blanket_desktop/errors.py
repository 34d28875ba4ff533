"""The one error type for problems that the user can fix."""


class BlanketError(Exception):
    """Its message names the file, the line or cell, the cause and the remedy."""
