"""The child process: runs jobs until the window goes away."""

import contextlib
import ctypes
import importlib
import multiprocessing
import os
import pickle
import signal
import socket
import sys
import threading
from io import BufferedIOBase
from typing import Any

import psutil

from .wire import EventWriter

_PR_SET_PDEATHSIG = 1
_BELOW_NORMAL = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5)


def serve(connection: Any, preload: tuple[str, ...]) -> None:
    """`connection` is a socket or, on Windows, a pipe that brings one."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "win32":
        connection = socket.fromshare(connection.recv_bytes())
    # A job takes every core, and the window must still get one at once.
    with contextlib.suppress(psutil.AccessDenied):  # It is lower still.
        psutil.Process().nice(_BELOW_NORMAL)
    if sys.platform == "linux":
        # The watcher below needs the GIL, which a library call may hold for minutes.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    for module in preload:
        importlib.import_module(module)
    with contextlib.suppress(EOFError, ConnectionError), connection.makefile("rwb") as stream:
        while True:
            _serve_one(stream)


def _serve_one(stream: BufferedIOBase) -> None:
    """A function of its own, so that the job's arrays are freed before the next wait."""
    job = pickle.load(stream)
    job.run(EventWriter(stream, job).send)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
