"""What a `Worker` and a `Task` share: numbered requests, of which only the newest is answered."""

import atexit
import time
from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any

from PySide6.QtCore import QObject, Qt, QThread, Signal, Slot

from blanket_desktop.errors import BlanketError

from ..log import log
from .job import Event, Job

# Qt aborts if a running QThread is destroyed, so the threads belong to this module, not to widgets.
_threads: set["JobThread"] = set()


class JobThread(QThread):
    """Takes requests from a queue; `wanted` is the number of the only one that still matters."""

    happened = Signal(int, object)

    def __init__(self) -> None:
        super().__init__()
        self.wanted = 0
        self.stopping = False
        self.requests: SimpleQueue[tuple[int, Job] | None] = SimpleQueue()

    def launch(self) -> None:
        if self not in _threads and not self.stopping:
            _threads.difference_update([thread for thread in _threads if thread.isFinished()])
            _threads.add(self)
            self.start()

    def run(self) -> None:
        while not self.stopping:
            self.prepare()
            self._take_request()

    def _take_request(self) -> None:
        request = self.requests.get()
        if request is not None and request[0] == self.wanted:
            self.perform(*request)

    def prepare(self) -> None:
        """Get ready for the next request."""

    def perform(self, number: int, job: Job) -> None:
        raise NotImplementedError

    def abandon(self) -> None:
        """Called from the window's thread: give up the request in hand."""
        self.wanted = 0

    def stop(self) -> None:
        self.stopping = True
        self.abandon()
        self.requests.put(None)


@dataclass(frozen=True)
class _Request:
    number: int
    name: str
    started: float
    callbacks: dict[Event, Callable[[Any], object] | None]


class Runner(QObject):
    """Runs one job at a time, and calls back in the window's thread."""

    busy_changed = Signal(bool)
    progressed = Signal(str, float)
    cancelled = Signal()

    def __init__(self, parent: QObject | None, thread: JobThread) -> None:
        super().__init__(parent)
        self._thread = thread
        self._count = 0
        self._request: _Request | None = None
        thread.happened.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        self.destroyed.connect(lambda: thread.stop())

    @property
    def busy(self) -> bool:
        return self._request is not None

    def start(
        self,
        function: Callable[..., Any] | str,
        /,
        *arguments: Any,
        on_done: Callable[[Any], object] | None = None,
        on_failed: Callable[[BlanketError], object] | None = None,
        on_partial: Callable[[Any], object] | None = None,
        **keywords: Any,
    ) -> None:
        """Run `function` in place of whatever was running.

        A function with a `progress` parameter is given one. A generator's yields go to
        `on_partial` and its return value to `on_done`. No job may change what it was given or has
        yielded, since such objects cross between processes only once.
        """
        was_busy = self.busy
        job = Job(function, arguments, keywords)
        callbacks = {Event.DONE: on_done, Event.FAILED: on_failed, Event.PARTIAL: on_partial}
        self._count += 1
        self._request = _Request(self._count, job.name, time.monotonic(), callbacks)
        self._thread.abandon()
        self._thread.wanted = self._count
        self._hand_over(self._count, job)
        if not was_busy:
            self.busy_changed.emit(True)

    def cancel(self) -> None:
        """Returns at once; none of the job's callbacks is called afterwards."""
        if self.busy:
            self._request = None
            self._thread.abandon()
            self.busy_changed.emit(False)
            self.cancelled.emit()

    def shut_down(self) -> None:
        self._request = None
        self._thread.stop()
        self._thread.wait()

    def _hand_over(self, number: int, job: Job) -> None:
        self._thread.requests.put((number, job))
        self._thread.launch()

    @Slot(int, object)
    def _receive(self, number: int, message: tuple[Event, Any]) -> None:
        request = self._request
        if request is None or number != request.number:
            return
        event, value = message
        if event is Event.PROGRESS:
            self.progressed.emit(*value)
            return
        if event is Event.FAILED:
            log.warning("%s failed: %s", request.name, value.log_entry)
            value = value.error
        if event.is_last:
            if (seconds := time.monotonic() - request.started) >= 1:
                log.info("%s took %.1f s", request.name, seconds)
            self._request = None
            self.busy_changed.emit(False)
        if callback := request.callbacks[event]:
            callback(value)


def running_threads() -> list[JobThread]:
    return [thread for thread in _threads if thread.isRunning()]


@atexit.register
def stop_all() -> None:
    threads = running_threads()
    for thread in threads:
        thread.stop()
    for thread in threads:
        thread.wait()
