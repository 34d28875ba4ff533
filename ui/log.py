"""A local log that holds no user data.

An exception's message can quote a cell or a file name, so only its type and the places in the code
are kept. Nothing is attached to the root logger, where libraries write what they please.
"""

import logging
import sys
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path

from blanket_desktop import __version__
from blanket_desktop.locations import data_folder

log = logging.getLogger("blanket.window")
log.propagate = False
log.addHandler(logging.NullHandler())


def log_path() -> Path:
    return data_folder() / "blanket.log"


def start_log() -> None:
    try:
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_path(), maxBytes=500_000, backupCount=1, encoding="utf-8")
    except OSError:
        return  # A read-only home folder must not keep the window from opening.
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.info(
        "Started version %s on %s, Python %s", __version__, sys.platform, sys.version.split()[0]
    )


def without_data(error: BaseException) -> str:
    """The error's type and its way through the code, without the message or any folder names."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"  {Path(frame.filename).name}:{frame.lineno} in {frame.name}" for frame in frames]
    return "\n".join([type(error).__name__, *places])
