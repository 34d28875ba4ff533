import gc
import multiprocessing
import os
import subprocess
import sys
import threading
import time
import weakref
from pathlib import Path

import numpy as np
import psutil
import pytest
from PySide6.QtWidgets import QWidget

from blanket_desktop.errors import BlanketError
from ui.frame.waiting import wait_for
from ui.log import log
from ui.workers.process import Worker
from ui.workers.task import Task

JOBS = """
import os, re
from dataclasses import dataclass, replace
from blanket_desktop.errors import BlanketError

@dataclass(frozen=True, eq=False)
class Result:
    vectors: object
    doubled: object = None
    total: object = None

def in_two_steps(start, progress):
    progress("Doubling", 0.5)
    first = replace(start, doubled=start.vectors * 2)
    yield first
    return replace(first, total=float(first.doubled.sum()))

def refuse(text):
    raise BlanketError(text)

def hold_the_gil(progress):
    progress(str(os.getpid()), 0.0)
    re.match(r"(a*)*b", "a" * 99)

def unsendable():
    return lambda: None
"""
PATIENCE = 60_000


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    """A child cannot import a test module, so the jobs live in a module of their own."""
    folder = tmp_path_factory.mktemp("jobs")
    (folder / "sample_jobs.py").write_text(JOBS)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield __import__("sample_jobs")


@pytest.fixture
def worker(jobs):
    made = Worker()
    yield made
    made.shut_down()


@pytest.fixture(params=[Worker, Task])
def runner(request, jobs):
    made = request.param()
    yield made
    made.shut_down()


@pytest.fixture
def outcome(qtbot):
    def run(runner, function, *arguments, **keywords):
        ends = []
        runner.start(
            function,
            *arguments,
            on_done=ends.append,
            on_failed=lambda error: ends.append(error.message),
            **keywords,
        )
        qtbot.waitUntil(lambda: bool(ends), timeout=PATIENCE)
        assert not runner.busy
        return ends.pop()

    return run


def stuck_child(qtbot, worker, jobs, **callbacks):
    with qtbot.waitSignal(worker.progressed, timeout=PATIENCE) as report:
        worker.start(jobs.hold_the_gil, **callbacks)
    return int(report.args[0])


def test_a_job_gives_progress_then_parts_then_its_answer_and_nothing_twice(runner, jobs, outcome):
    start = jobs.Result(np.arange(300_000, dtype=np.float32).reshape(-1, 3))
    stages, parts = [], []
    runner.progressed.connect(lambda *report: stages.append(report))
    last = outcome(runner, jobs.in_two_steps, start, on_partial=parts.append)

    assert stages == [("Doubling", 0.5)]
    np.testing.assert_array_equal(parts[0].doubled, start.vectors * 2)
    assert last.total == (start.vectors * 2).sum()
    assert last.vectors is start.vectors
    assert last.doubled is parts[0].doubled


def test_a_finished_job_keeps_nothing_alive(qtbot, runner, jobs, outcome):
    """Large arrays never set off the cycle collector, so they must go without it."""
    gc.disable()
    try:
        start = jobs.Result(np.ones(9))
        arrays = [weakref.ref(start.vectors)]
        arrays.append(weakref.ref(outcome(runner, jobs.in_two_steps, start).doubled))
        del start
        qtbot.waitUntil(lambda: all(array() is None for array in arrays))
    finally:
        gc.enable()


def test_only_the_newest_request_is_answered(runner, outcome):
    stale = []
    for _ in range(3):
        runner.start(time.sleep, 0.05, on_done=stale.append, on_failed=stale.append)
    assert outcome(runner, "math:factorial", 5) == 120
    assert stale == []


def test_failures_reach_the_user_but_their_text_never_reaches_the_log(
    runner, jobs, outcome, monkeypatch
):
    logged = []
    monkeypatch.setattr(log, "warning", lambda text, *values: logged.append(text % values))
    assert outcome(runner, jobs.refuse, "Mrs Smith’s row is short.") == "Mrs Smith’s row is short."
    assert "ValueError" in outcome(runner, float, "Mrs Smith")
    assert "sample_jobs.py" in logged[0]
    assert "ValueError" in logged[1]
    assert "Smith" not in "".join(logged)


def test_cancel_stops_a_call_that_holds_the_gil(qtbot, worker, jobs, outcome):
    ends = []
    child = stuck_child(qtbot, worker, jobs, on_done=ends.append, on_failed=ends.append)
    worker.cancel()
    assert not worker.busy
    assert outcome(worker, os.getpid) != child
    assert not psutil.pid_exists(child)
    assert ends == []


@pytest.mark.parametrize("size", [1, 20_000_000])
def test_cancel_stops_a_child_that_is_still_starting(qtbot, worker, outcome, size):
    worker.start(len, bytes(size))
    qtbot.waitUntil(
        lambda: worker._thread._working is not None or not worker.busy, timeout=PATIENCE
    )
    worker.cancel()
    assert outcome(worker, abs, -3) == 3


def test_the_child_stays_warm_between_jobs(worker, outcome):
    assert outcome(worker, os.getpid) == outcome(worker, os.getpid) != os.getpid()


def test_a_question_keeps_its_option(qtbot, worker):
    errors = []
    worker.start("blanket_desktop.data.guidance:Condition.parse", "site", on_failed=errors.append)
    qtbot.waitUntil(lambda: bool(errors), timeout=PATIENCE)
    assert errors[0].option == "where" and "--" not in errors[0].message


def test_a_dead_child_gives_a_message_and_is_replaced(qtbot, worker, jobs, outcome):
    messages = []
    psutil.Process(stuck_child(qtbot, worker, jobs, on_failed=messages.append)).kill()
    qtbot.waitUntil(lambda: bool(messages), timeout=PATIENCE)
    said = messages[0].message
    if sys.platform == "win32":
        said = outcome(worker, os._exit, 0xC0000017 - 2**32)
    assert "memory ran out" in said
    assert "exit code 7" in outcome(worker, os._exit, 7)
    assert outcome(worker, abs, -3) == 3


def test_what_cannot_cross_is_reported_and_the_worker_goes_on(worker, jobs, outcome):
    assert "unexpected problem" in outcome(worker, abs, threading.Lock())
    assert "stopped unexpectedly" in outcome(worker, jobs.unsendable)
    assert outcome(worker, abs, -3) == 3


def test_shutting_down_ends_a_busy_child(qtbot, worker, jobs):
    child = stuck_child(qtbot, worker, jobs)
    worker.shut_down()
    assert child not in [each.pid for each in multiprocessing.active_children()]
    assert not psutil.pid_exists(child)


def test_a_busy_child_ends_with_its_parent(qtbot, jobs):
    script = (
        "from PySide6.QtCore import QCoreApplication\n"
        "from ui.workers.process import Worker\n"
        "application, worker = QCoreApplication(), Worker()\n"
        "worker.progressed.connect(lambda child, _: print(child, flush=True))\n"
        "worker.start('sample_jobs:hold_the_gil')\n"
        "application.exec()"
    )
    paths = os.pathsep.join([str(Path(jobs.__file__).parent), str(Path(__file__).parents[3])])
    environment = os.environ | {"PYTHONPATH": paths}
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, env=environment
    ) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    try:
        qtbot.waitUntil(
            lambda: not child.is_running() or child.status() == "zombie", timeout=20_000
        )
    finally:
        if child.is_running():
            child.kill()


def test_a_cancelled_task_stops_at_its_next_report(qtbot):
    ended = threading.Event()

    def endless(progress):
        try:
            while True:
                progress("Working", 0.5)
                time.sleep(0.01)
        finally:
            ended.set()

    task = Task()
    with qtbot.waitSignal(task.progressed, timeout=PATIENCE):
        task.start(endless)
    task.cancel()
    assert ended.wait(30)


def test_waiting_gives_the_answer_or_the_error(qtbot, jobs):
    parent = QWidget()
    qtbot.addWidget(parent)
    assert wait_for(parent, "Saving…", threading.get_ident) != threading.get_ident()
    with pytest.raises(BlanketError, match="The disk is full"):
        wait_for(parent, "Saving…", lambda: jobs.refuse("The disk is full."))
