"""Refusing a job that cannot fit, before it starts."""

from .errors import BlanketError

_ALWAYS_FITS = 200_000_000


def require_memory(needed: float, job: str, remedy: str) -> None:
    """Raise an error that says what to change, unless `needed` bytes are free."""
    if needed < _ALWAYS_FITS:
        return
    import psutil

    free = psutil.virtual_memory().available
    if needed > free:
        raise BlanketError(
            f"{job} needs about {needed / 1e9:.1f} GB of memory, but only {free / 1e9:.1f} GB is "
            f"free. {remedy}"
        )
