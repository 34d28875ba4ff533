"""Progress is a plain callback, so the engine needs no Qt."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with a stage in plain words and the finished share of that stage, from 0 to 1."""


def silent(stage: str, done: float) -> None:
    """Report nothing."""
