"""The file that a tab or page is working on. It is read in a child process."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from blanket_desktop.errors import BlanketError

from ..workers.process import Worker
from ..workers.task import Task
from .reading import Reading, Request, glances_of

_STEP = "Change to the Columns"


class Source(QObject):
    """`job` names a function that makes a `Reading` of a request, the last reading and `context`.

    `request` is ahead of `reading` while a correction is being worked out. A file that cannot be
    read changes neither.
    """

    opened = Signal(object)
    """Another file, or the same one read again, has become the `reading`."""
    corrected = Signal(object)
    changed = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject, job: str) -> None:
        super().__init__(parent)
        self.reading: Reading | None = None
        self.request = Request(None)
        self.context: Any = None
        self.paths_read: set[Path] = set()
        self.busy = self.is_opening = False
        self.may_replace: Callable[[], bool] = lambda: True
        """Asked once a file has been read, before it takes the place of the one in use."""
        self._job, self._glancing = job, Task(self)
        self._before: list[Request] = []
        self._undone: list[Request] = []

    @property
    def result(self) -> Any:
        """None while there is a question to answer or a correction to work out."""
        return self.reading.result if self.reading and not self.busy else None

    @property
    def path(self) -> Path | None:
        return self.request.source if isinstance(self.request.source, Path) else None

    @cached_property
    def worker(self) -> Worker:
        worker = Worker(self, preload=(self._job.partition(":")[0],))
        worker.cancelled.connect(lambda: self._settle(self.reading))
        return worker

    def open(self, request: Request) -> None:
        self.is_opening = True
        self._start(request, None, self._take_opened)

    def read_again(self) -> None:
        self.open(self.request)

    def correct(self, request: Request) -> None:
        if request != self.request and not self.is_opening:
            self._undone = [request]
            self.redo()

    def undo_label(self) -> str | None:
        return _STEP if self._before and not self.is_opening else None

    def redo_label(self) -> str | None:
        return _STEP if self._undone and not self.is_opening else None

    def undo(self) -> None:
        self._step(self._before, self._undone)

    def redo(self) -> None:
        self._step(self._undone, self._before)

    def _step(self, ahead: list[Request], behind: list[Request]) -> None:
        behind.append(self.request)
        self.request = ahead.pop()
        self.refresh()

    def refresh(self) -> None:
        """Work the reading out anew. One in hand ends first, as stopping it takes longer."""
        if self.busy:
            self.changed.emit()
        elif self.reading:
            self._start(self.request, self.reading, self._take_corrected)

    def adopt(self, reading: Reading | None) -> None:
        """Take a reading that a project brought, or an earlier one."""
        if self.busy:
            self.worker.cancel()
        self._before, self._undone = [], []
        self._settle(reading)
        if reading and reading.table and not reading.glances:
            self._glancing.start(glances_of, reading.table, on_done=partial(self._add, reading))

    def _start(self, request: Request, earlier: Reading | None, then: Callable[..., None]) -> None:
        self.busy, context = True, self.context
        if earlier:  # The last result would cross to the child for nothing.
            earlier = replace(earlier, result=None)
        done = partial(then, request, context)
        self.worker.start(self._job, request, earlier, context, on_done=done, on_failed=self._fail)
        self.changed.emit()

    def _take_opened(self, _: Request, context: Any, reading: Reading) -> None:
        if reading.problem and reading.is_unreadable:
            self._fail(reading.problem)
        elif self.may_replace():
            self._before, self._undone = [], []
            self._settle(reading, self.opened.emit)
            if context is not self.context:
                self.refresh()
        else:
            self._settle(self.reading)

    def _take_corrected(self, request: Request, context: Any, reading: Reading) -> None:
        if request is self.request and context is self.context:
            self._settle(reading, self.corrected.emit)
        else:
            self._start(self.request, reading, self._take_corrected)

    def _add(self, reading: Reading, glances: Any) -> None:
        if reading is self.reading:
            self.reading = replace(reading, glances=glances, unfiltered=glances)
            self.changed.emit()

    def _fail(self, error: BlanketError) -> None:
        self._settle(self.reading)
        self.failed.emit(error)

    def _settle(self, reading: Reading | None, tell: Callable[..., None] | None = None) -> None:
        self.reading, self.request = reading, reading.request if reading else Request(None)
        if self._before[-1:] == [self.request]:  # The correction failed, or was stopped.
            self._before.pop()
        self.busy = self.is_opening = False
        self.paths_read.update(self.request.paths)
        if tell:
            tell(reading)
        self.changed.emit()
