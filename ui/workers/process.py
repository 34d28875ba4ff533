"""Long work in a child process, which, unlike a thread, can be stopped inside a library call."""

import contextlib
import multiprocessing
import pickle
import socket
import sys
import threading
from collections.abc import Callable
from functools import partial
from multiprocessing.process import BaseProcess
from typing import Any

from PySide6.QtCore import QObject

from blanket_desktop.errors import BlanketError

from .child import serve
from .job import Event, Failure, Job
from .runner import JobThread, Runner
from .wire import EventReader, send_job

# SIGKILL, and Windows's STATUS_NO_MEMORY and STATUS_COMMITMENT_LIMIT.
_OUT_OF_MEMORY = (-9, 0xC0000017, 0xC000012D)
_WATCH_SECONDS = 0.05


class Worker(Runner):
    """Keeps a child waiting, with the modules in `preload` imported, so that Run starts at once."""

    def __init__(self, parent: QObject | None = None, preload: tuple[str, ...] = ()) -> None:
        super().__init__(parent, _Supervisor(preload))
        self._thread.launch()


def _start(preload: tuple[str, ...], way_in: object) -> BaseProcess:
    process = multiprocessing.get_context("spawn").Process(
        target=serve, args=(way_in, preload), name="blanket-worker", daemon=True
    )
    process.start()
    return process


class _Line(socket.socket):
    """Gives up once the child is dead. On Windows, its death alone does not end a read or write."""

    is_child_alive: Callable[[], bool]

    def recv_into(self, *arguments: Any, **keywords: Any) -> int:
        return self._while_alive(partial(super().recv_into, *arguments, **keywords))

    def send(self, *arguments: Any) -> int:
        return self._while_alive(partial(super().send, *arguments))

    def _while_alive(self, transfer: Callable[[], int]) -> int:
        while True:
            try:
                return transfer()
            except TimeoutError:
                if not self.is_child_alive():
                    raise ConnectionAbortedError from None


class _Child:
    def __init__(self, preload: tuple[str, ...]) -> None:
        ours, self._theirs = socket.socketpair()
        with _Line(fileno=ours.detach()) as line:  # The stream keeps our end open.
            if sys.platform == "win32":
                from .windows import start_sharing

                # Their end stays open here, as the child may not have taken it yet.
                self.process = start_sharing(partial(_start, preload), self._theirs)
            else:
                with self._theirs:
                    self.process = _start(preload, self._theirs)
            line.is_child_alive = self.process.is_alive
            line.settimeout(_WATCH_SECONDS)
            self.stream = line.makefile("rwb")

    def end(self) -> int | None:
        self.process.kill()
        self.process.join()
        with self._theirs, contextlib.suppress(OSError):
            self.stream.close()
        return self.process.exitcode


class _Supervisor(JobThread):
    def __init__(self, preload: tuple[str, ...]) -> None:
        super().__init__()
        self._preload = preload
        self._child: _Child | None = None
        # Guards the two below, which say whether a Cancel must kill the child, and whether one did.
        self._lock = threading.Lock()
        self._working: _Child | None = None
        self._killed = False

    def run(self) -> None:
        super().run()
        self._end_child()

    def prepare(self) -> None:
        with contextlib.suppress(OSError):  # The next request tries again, and reports it.
            self._live_child()

    def perform(self, number: int, job: Job) -> None:
        try:
            child = self._live_child()
            with self._lock:
                if number != self.wanted:
                    return
                self._working = child
            last = self._converse(child, number, job)
        except (EOFError, ConnectionError, pickle.UnpicklingError):
            last = (Event.FAILED, _death(self._end_child()))
        except Exception as error:
            self._end_child()  # Half a message may be left in the stream.
            last = (Event.FAILED, Failure.of(error))
        with self._lock:
            self._working = None
            killed, self._killed = self._killed, False
        if killed:
            self._end_child()
        self.happened.emit(number, last)

    def abandon(self) -> None:
        with self._lock:
            self.wanted = 0
            if self._working is not None:
                self._working.process.kill()
                self._killed = True

    def _converse(self, child: _Child, number: int, job: Job) -> tuple[Event, object]:
        send_job(child.stream, job)
        reader = EventReader(child.stream, job)
        while True:
            event, value = reader.load()
            if event.is_last:
                return event, value
            self.happened.emit(number, (event, value))

    def _live_child(self) -> _Child:
        if self._child is None or not self._child.process.is_alive():
            self._end_child()
            self._child = _Child(self._preload)
        return self._child

    def _end_child(self) -> int | None:
        child, self._child = self._child, None
        return None if child is None else child.end()


def _death(exit_code: int | None) -> Failure:
    cause = (
        "was ended by the system, most likely because memory ran out. Close other programs, or "
        "use fewer rows"
        if exit_code in _OUT_OF_MEMORY
        else f"stopped unexpectedly (exit code {exit_code}). Please try again, and if the file is "
        "large, close other programs first to free memory"
    )
    return Failure(
        BlanketError(f"The background process {cause}. Nothing in the window was lost."),
        f"the worker died with exit code {exit_code}",
    )
