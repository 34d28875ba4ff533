"""Runs the examples through a window of its own, and says what works on this machine."""

import platform
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer, Signal, qVersion
from PySide6.QtWidgets import QApplication, QWidget

from blanket_desktop import __version__
from blanket_desktop.assets import ASSETS
from blanket_desktop.errors import BlanketError

from ..frame.exporting import Exporter
from ..frame.tab import CheckStep
from ..log import log
from ..widgets.graphics import has_opengl
from ..workers.job import Failure
from ..workers.process import Worker
from .about import TextDialog
from .manual import manual_pages
from .tabs import Page, Pages

_PATIENCE_SECONDS = 600
_POLL_MILLISECONDS = 50


class SelfCheck(QObject):
    """Takes one step per tick of a timer, so the window runs as it does for a user."""

    found = Signal(str)
    finished = Signal()

    def __init__(self, window: QWidget, pages: Pages, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.problems = 0
        self._window, self._pages = window, pages
        self._unexpected: list[BaseException] = []
        self._steps = self._all_steps()
        self._timer = QTimer(self, singleShot=True, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._tick)

    @property
    def verdict(self) -> str:
        if self.problems:
            return f"The self-check found {self.problems} problem{'s' * (self.problems > 1)}."
        return "The self-check passed."

    def start(self) -> None:
        self._excepthook, sys.excepthook = sys.excepthook, self._catch
        self._window.show()
        self._timer.start()

    def _catch(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        self._unexpected.append(error)

    def _tick(self) -> None:
        if next(self._steps, False):
            self._timer.start()
            return
        sys.excepthook = self._excepthook
        self._window.close()
        self._window.deleteLater()
        log.info(self.verdict)
        self.finished.emit()

    def _all_steps(self) -> Iterator[bool]:
        yield from self._part("This computer", _describe_machine())
        for page in self._pages.pages:
            yield from self._part(page.title, self._check_tab(page))
        yield from self._part("Files and text models", self._check_libraries())
        yield from self._part("Reports and help", _check_documents())

    def _check_tab(self, page: Page) -> Iterator[CheckStep]:
        started = time.monotonic()
        tab = self._pages.show_tab(page.name)
        yield from tab.self_check()
        for exporter in tab.findChildren(Exporter):
            with tempfile.TemporaryDirectory(prefix="blanket-check-") as folder:
                sizes = {path: path.stat().st_size for path in exporter.write_each(Path(folder))}
            if empty := [path.name for path, size in sizes.items() if not size]:
                raise BlanketError(f"The export “{empty[0]}” is empty.")
            if not sizes:  # Such as the risks of new patients, of whom the example has none.
                continue
            kinds = ", ".join(sorted({path.suffix for path in sizes}))
            yield f"Exported: {', '.join(dict.fromkeys(path.stem for path in sizes))} ({kinds})."
        yield f"Finished in {time.monotonic() - started:.1f} s."

    def _check_libraries(self) -> Iterator[CheckStep]:
        worker, job = Worker(self._window), f"{__package__}.library_check:check_libraries"
        lines: list[str] = []
        errors: list[BlanketError] = []
        with tempfile.TemporaryDirectory(prefix="blanket-check-") as folder:
            worker.start(job, Path(folder), on_partial=lines.append, on_failed=errors.append)
            yield lambda: not worker.busy
            worker.shut_down()
        yield from lines
        if errors:
            raise errors[0]

    def _part(self, title: str, steps: Iterator[CheckStep]) -> Iterator[bool]:
        self.found.emit(title)
        try:
            for step in steps:
                if isinstance(step, str):
                    self.found.emit(f"  {step}")
                else:
                    yield from self._wait_until(step)
        except Exception as error:
            failure = Failure.of(error)
            log.error("Self-check, %s: %s", title, failure.log_entry)
            self.problems += 1
            self.found.emit(f"  PROBLEM: {failure.error}")
            if tab := self._pages.tab:
                tab.banner.clear()

    def _wait_until(self, condition: Callable[[], object]) -> Iterator[bool]:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            yield True
            tab = self._pages.tab
            if self._unexpected:
                raise self._unexpected.pop()
            if not self._window.isVisible():
                raise BlanketError("The window was closed before this was checked.")
            if tab is not None and tab.banner.has_error:
                raise BlanketError(tab.banner.text())
            if condition():
                return
            if time.monotonic() > deadline:
                raise BlanketError(f"The next step did not finish in {_PATIENCE_SECONDS} seconds.")


def check_and_print(check: SelfCheck) -> int:
    """The exit code."""
    loop = QEventLoop()
    check.found.connect(lambda line: print(line, flush=True))
    check.finished.connect(loop.quit)
    QApplication.setQuitOnLastWindowClosed(False)
    check.start()
    loop.exec()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    print(check.verdict)
    return 1 if check.problems else 0


def check_and_show(check: SelfCheck, parent: QWidget) -> None:
    lines: list[str] = []
    check.found.connect(lines.append)
    check.finished.connect(
        lambda: TextDialog(parent, "Self-check", check.verdict, "\n".join(lines)).show()
    )
    check.finished.connect(check.deleteLater)
    check.start()


def _describe_machine() -> Iterator[CheckStep]:
    yield (
        f"Blanket Desktop {__version__} on {platform.system()} {platform.machine()}, "
        f"Python {platform.python_version()}, Qt {qVersion()}."
    )
    yield "OpenGL works." if has_opengl() else "There is no OpenGL, so the app draws without it."
    for asset in ASSETS.values():
        yield (
            f"Found {asset.title}."
            if asset.folder()
            else f"Missing: {asset.title}. {asset.without}"
        )


def _check_documents() -> Iterator[CheckStep]:
    from ..widgets.pdf import html_to_pdf

    html_to_pdf("<h1>Self-check</h1>")
    yield "Printing to PDF works."
    if not (pages := manual_pages()):
        raise BlanketError("The manual is missing. Install Blanket Desktop again.")
    yield f"The manual has {len(pages)} pages."
