"""Run and Cancel, with the stage that a worker has reached."""

from PySide6.QtCore import QElapsedTimer, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QVBoxLayout, QWidget

from ..workers.runner import Runner
from .plain import button, label

_STEPS = 1000


class RunBar(QWidget):
    """Follows the worker by itself; the owner only answers `run_requested`."""

    run_requested = Signal()

    def __init__(self, worker: Runner, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._worker = worker
        self._can_run = True
        self._stage = ""
        self._clock = QElapsedTimer()
        self._ticker = QTimer(self, interval=1000)
        self.run_button = button("Run", self.run_requested.emit, primary=True)
        self.cancel_button = button("Cancel", worker.cancel)
        self.status = label(role="muted")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")

        buttons = QHBoxLayout()
        buttons.addWidget(self.run_button, 2)
        buttons.addWidget(self.cancel_button, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.status)
        layout.addWidget(self.bar)
        layout.addLayout(buttons)

        self._ticker.timeout.connect(self._show_stage)
        worker.busy_changed.connect(self._follow)
        worker.progressed.connect(self._advance)
        worker.cancelled.connect(self._show_cancelled)
        self._follow(worker.busy)

    def set_can_run(self, can_run: bool) -> None:
        self._can_run = can_run
        self.run_button.setEnabled(can_run and not self._worker.busy)

    def _follow(self, busy: bool) -> None:
        self.set_can_run(self._can_run)
        self.cancel_button.setEnabled(busy)
        self.bar.setVisible(busy)
        self.status.setVisible(busy)
        if busy:
            self._clock.start()
            self._ticker.start()
            self._advance("Starting", 0.0)
        else:
            self._ticker.stop()

    def _advance(self, stage: str, done: float) -> None:
        self._stage = stage
        # A stage that has not yet said how far it is gets a moving bar rather than an empty one.
        self.bar.setMaximum(_STEPS if done > 0 else 0)
        self.bar.setValue(round(min(done, 1.0) * _STEPS))
        self._show_stage()

    def _show_stage(self) -> None:
        seconds = self._clock.elapsed() // 1000
        self.status.setText(f"{self._stage}…" + (f"  {seconds} s" if seconds >= 2 else ""))

    def _show_cancelled(self) -> None:
        self.status.setText("Cancelled.")
        self.status.show()


def progress_of(worker: Runner) -> RunBar:
    """For a page that starts a job of its own: only the stage and Cancel, and only meanwhile."""
    made = RunBar(worker)
    made.run_button.hide()
    made.setMaximumWidth(360)
    made.hide()
    worker.busy_changed.connect(made.setVisible)
    return made
