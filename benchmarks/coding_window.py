"""How quickly the Coding tab answers: `xvfb-run python -m benchmarks.coding_window PROJECT`."""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest

from ui.app import create_application
from ui.coding.tab import CodingTab
from ui.shell.window import MainWindow

_ANSWERS, _READING_MILLISECONDS = 40, 300


def main(project: Path) -> None:
    application, window = create_application(), MainWindow(remembers=False)
    window.resize(1366, 768)
    window.show()
    window.open_file(project, "coding")
    tab = window.tab
    assert isinstance(tab, CodingTab)
    pages, ticks = tab.workspace, list[float]()

    def wait(milliseconds: int) -> None:
        QTimer.singleShot(milliseconds, application.exit)
        application.exec()

    def settle() -> None:
        while not pages.learner.is_idle:
            wait(50)

    def timed(action: Callable[[], object]) -> float:
        before = time.perf_counter()
        action()
        application.processEvents()
        taken = time.perf_counter() - before
        wait(_READING_MILLISECONDS)
        return 1000 * taken

    settle()
    clock = QTimer(window, interval=5)
    clock.timeout.connect(lambda: ticks.append(time.perf_counter()))
    clock.start()
    accept = partial(QTest.keyClick, pages.code.chooser.field, Qt.Key.Key_Return)
    times = [timed(accept) for _ in range(_ANSWERS)]
    settle()
    print(f"  The window with {len(tab.session.coding.dataset):,} rows, in milliseconds")
    print(f"  The next row: median {np.median(times):.0f}, longest {max(times):.0f}")
    print(f"  Longest stall meanwhile: {1000 * np.diff(ticks).max():.0f}")
    for place in range(1, pages.count()):
        taken = timed(partial(pages.setCurrentIndex, place))
        print(f"  First visit to {pages.tabText(place)}: {taken:.0f}")
    pages.setCurrentWidget(pages.rows)
    sort = partial(pages.rows.table.sortByColumn, 1, Qt.SortOrder.AscendingOrder)
    print(f"  Sorting by code: {timed(sort):.0f}")
    tab.session.steps.mark_saved()
    window.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
