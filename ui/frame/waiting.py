"""For the few things that must end before the user goes on, such as a save."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDialog, QProgressBar, QVBoxLayout, QWidget

from blanket_desktop.errors import BlanketError

from ..widgets.plain import label
from ..workers.task import Task

Answer = TypeVar("Answer")

_QUIET_MILLISECONDS = 300


def wait_for(parent: QWidget, doing: str, function: Callable[[], Answer]) -> Answer:
    """Run `function` in a thread while the window repaints but takes no input."""
    answers: list[Answer] = []
    failures: list[BlanketError] = []
    notice = _Notice(parent, doing)
    loop = QEventLoop()
    task = Task(notice)
    task.start(function, on_done=answers.append, on_failed=failures.append)
    task.busy_changed.connect(loop.quit)
    QTimer.singleShot(_QUIET_MILLISECONDS, notice, lambda: notice.setVisible(task.busy))
    while task.busy:
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        # Once the application is quitting, a loop returns without delivering anything.
        loop.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    task.shut_down()
    notice.hide()
    notice.deleteLater()
    if failures:
        raise failures[0]
    return answers[0]


def is_waiting(parent: QWidget) -> bool:
    notices = parent.findChildren(_Notice)
    return any(task.busy for notice in notices for task in notice.findChildren(Task))


class _Notice(QDialog):
    def __init__(self, parent: QWidget, doing: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Please wait")
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.setMinimumWidth(320)
        bar = QProgressBar(minimum=0, maximum=0, textVisible=False)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 20, 20, 20)
        layout.addWidget(label(doing))
        layout.addWidget(bar)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
