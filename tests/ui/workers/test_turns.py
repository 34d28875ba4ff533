import sys
import threading

from PySide6.QtCore import QObject, QTimer

from ui.workers.turns import Turns


def test_the_event_loop_runs_between_steps_and_a_thread_imports(qtbot, tmp_path, monkeypatch):
    (tmp_path / "slow_part.py").write_text("import threading\nTHREAD = threading.get_ident()\n")
    monkeypatch.syspath_prepend(tmp_path)
    seen, owner = [], QObject()

    def steps():
        QTimer.singleShot(0, lambda: seen.append("loop"))
        yield None
        seen.append("second")
        yield "no_such_module"
        yield "slow_part"
        seen.append(threading.get_ident() == sys.modules.pop("slow_part").THREAD)

    Turns(owner, steps()).begin()
    assert seen == []
    qtbot.waitUntil(lambda: len(seen) == 3)
    assert seen == ["loop", "second", False]


def test_each_step_is_taken_once_if_the_rest_is_needed_now(qtbot):
    seen, owner = [], QObject()
    turns = Turns(owner, map(seen.append, range(50)))
    turns.begin()
    qtbot.waitUntil(lambda: bool(seen))
    turns.finish()
    assert seen == list(range(50))


def test_nothing_is_built_once_the_window_has_closed(qtbot):
    seen, owner = [], QObject()
    turns = Turns(owner, map(seen.append, range(3)))
    turns.begin()
    turns.shut_down()
    qtbot.wait(60)
    assert seen == []
