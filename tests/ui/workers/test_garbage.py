import gc
import threading
import weakref

from PySide6.QtCore import QObject

from ui.workers.task import Task


def test_a_qt_object_in_a_cycle_is_never_destroyed_in_a_tasks_thread(qtbot):
    destroyed_in = []
    gc.collect()
    gc.enable()  # As some libraries do.

    def litter():
        stray = QObject()
        stray.itself = stray
        weakref.finalize(stray, lambda: destroyed_in.append(threading.current_thread()))

    task, allocated = Task(), threading.Event()

    def allocate():
        held = [[] for _ in range(20_000)]
        allocated.set()
        return held

    kept = []
    task.start(allocate, on_done=kept.append)
    litter()
    qtbot.waitUntil(lambda: allocated.is_set() and bool(destroyed_in), timeout=20_000)
    assert destroyed_in == [threading.main_thread()]


def test_a_large_result_is_not_looked_through_but_can_still_be_collected(qtbot):
    gc.collect()
    held, stray = [[] for _ in range(100_000)], QObject()
    stray.itself, alive = stray, weakref.ref(stray)
    del stray
    qtbot.waitUntil(lambda: gc.get_count()[0] < len(held))
    assert alive() is not None
    gc.collect()
    assert alive() is None
