"""Blanket Desktop's Python API; see docs/python-api.md."""

from importlib import import_module
from typing import Any

__version__ = "1.0.0"

# Names load on first use, so that `blanket --help` and the window start without NumPy.
_HOMES = {
    "BlanketError": "errors",
    "ClusterSettings": "clustering.settings",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
