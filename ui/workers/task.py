"""Short work in a thread of the window's own process."""

from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer

from .job import Event, Job
from .runner import JobThread, Runner


class Task(Runner):
    """For NumPy work that frees the GIL. A cancelled job stops at its next progress or yield."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent, _TaskThread())

    def _hand_over(self, number: int, job: Job) -> None:
        """Once the window has painted, which takes three times as long if it shares the GIL."""
        QTimer.singleShot(1, self, partial(super()._hand_over, number, job))


class _Unwanted(BaseException):
    """Not an `Exception`, so that it passes through the job's own handlers."""


class _TaskThread(JobThread):
    def perform(self, number: int, job: Job) -> None:
        def send(event: Event, value: Any) -> None:
            if number != self.wanted:
                raise _Unwanted
            self.happened.emit(number, (event, value))

        try:
            job.run(send)
        except _Unwanted:
            return
