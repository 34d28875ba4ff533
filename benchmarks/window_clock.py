"""Times an action in the window, and the longest that it leaves the event loop without a turn."""

import json
from collections.abc import Callable, Iterable
from statistics import median
from time import perf_counter, time
from typing import Any

from PySide6.QtCore import QEventLoop, Qt, QTimer

_PAUSE_SECONDS = 0.4


def wait(condition: Callable[[], object]) -> None:
    loop = QEventLoop()
    while not condition():
        QTimer.singleShot(2, loop.quit)
        loop.exec()


def rest(seconds: float) -> None:
    end = perf_counter() + seconds
    wait(lambda: perf_counter() > end)


class Clock:
    """Prints a line of JSON for each action. `is_drawn` says whether the views have caught up."""

    def __init__(self) -> None:
        self.is_drawn: Callable[[], object] = lambda: True
        self._last, self._stall = perf_counter(), 0.0
        self._timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def _tick(self) -> None:
        now = perf_counter()
        self._last, self._stall = now, max(self._stall, now - self._last)

    def time(
        self,
        name: str,
        action: Callable[[Any], object],
        cases: Iterable[Any] = (None,),
        done: Callable[[Any], object] = lambda _: True,
        pause: float = _PAUSE_SECONDS,
    ) -> None:
        """The median time, and the longest stall in any case or in the user's pause after it."""
        times, began = [], time()
        self._last, self._stall = perf_counter(), 0.0
        for case in cases:
            start = perf_counter()
            action(case)
            wait(lambda case=case: done(case) and self.is_drawn())
            rest(0.001)
            times.append(perf_counter() - start)
            rest(pause)
        self._tick()
        if times:
            line = {"name": name, "seconds": median(times), "stall": self._stall}
            print(json.dumps({**line, "began": began, "ended": time()}), flush=True)
