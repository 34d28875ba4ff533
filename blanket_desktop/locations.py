"""Where the app's own files are."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def resource(*parts: str) -> Path:
    """A file shipped with the app: inside the package once installed, beside it in a checkout."""
    installed = _PACKAGE / "resources"
    return (installed if installed.is_dir() else _PACKAGE.parent / "resources").joinpath(*parts)


def data_folder() -> Path:
    """The user's folder for fetched assets, the log and recovery files; it may not exist yet."""
    from platformdirs import user_data_path

    chosen = os.environ.get("BLANKET_DATA_DIR")
    return Path(chosen) if chosen else user_data_path("blanket-desktop", appauthor=False)
