"""Python's garbage collector, kept to the window's thread.

Left alone, it runs in whichever thread allocates. A Qt object that it destroys in a task's thread
takes one of Qt's locks and then waits for the GIL, while the window's thread does the reverse.
"""

import gc

from PySide6.QtCore import QObject, QTimer

_MILLISECONDS = 500
_MOST_NEW_OBJECTS, _YOUNG_ROUNDS = 700, 10
# A full collection holds the GIL for 0.1 s or more, and finds little: results have no cycles.
_MIDDLE_ROUNDS = 200
# So many new objects are a large result or its saved form, and as slow to look through.
_DATA_OBJECTS = 50_000


def collect_in_this_thread(owner: QObject) -> None:
    gc.set_threshold(0)  # Unlike `gc.disable`, no library's `gc.enable` undoes this.
    timer = QTimer(owner, interval=_MILLISECONDS)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    new, young_rounds, middle_rounds = gc.get_count()
    if new > _DATA_OBJECTS:
        # Together these make every object old, without visiting any.
        gc.freeze()
        gc.unfreeze()
    elif new > _MOST_NEW_OBJECTS and gc.isenabled():
        gc.collect(2 if middle_rounds >= _MIDDLE_ROUNDS else int(young_rounds >= _YOUNG_ROUNDS))
