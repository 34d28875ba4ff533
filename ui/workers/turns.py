"""Slow preparation on the window's thread, spread over turns of its event loop."""

from collections.abc import Iterable
from importlib import import_module

from PySide6.QtCore import QObject, QTimer

from .task import Task

# What a step leaves for Qt to lay out or paint then gets a turn of its own.
_PAUSE_MILLISECONDS = 15

Steps = Iterable[str | None]


class Turns(Task):
    """Runs a generator from yield to yield. A module that it yields is imported in a thread.

    Such a module may define Qt classes, but must make no `QObject` as it is imported.
    """

    def __init__(self, parent: QObject, steps: Steps) -> None:
        super().__init__(parent)
        self._steps = iter(steps)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._advance)

    def begin(self) -> None:
        if not (self.busy or self._pause.isActive()):
            self._pause.start()

    def finish(self) -> None:
        """For when the user cannot go on without it."""
        for _ in self._steps:
            pass

    def shut_down(self) -> None:
        self._steps = iter(())
        super().shut_down()

    def _advance(self, _: object = None) -> None:
        match next(self._steps, False):
            case str(module):
                # A failure is met again, and reported, where the module is used.
                self.start(import_module, module, on_done=self._advance, on_failed=self._advance)
            case None:
                self._pause.start()
