"""Window tests drive the real widgets, so they need a display: run them under xvfb-run."""

import multiprocessing
import os
import shutil
import sys
import threading

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from blanket_desktop import assets
from blanket_desktop.locations import data_folder
from tests.ui import quick_workers
from ui.app import create_application
from ui.widgets import dialogs
from ui.widgets.theme import apply_theme
from ui.workers.runner import running_threads, stop_all

QUESTIONS = ("ask", "ask_text", "choose_file", "choose_folder", "choose_save_path")


@pytest.fixture(scope="session")
def qapp():
    # A test can reach into Qt's own file dialog, but not into the system's.
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    return create_application()


@pytest.fixture(autouse=True)
def private_folders(qapp, tmp_path_factory, monkeypatch):
    """Settings, log and recovery files start empty; the assets of this machine are linked in."""
    folder = tmp_path_factory.mktemp("data")
    link = os.link if sys.platform == "win32" else os.symlink  # There, only an administrator may.
    for asset in assets.ASSETS.values():
        if found := asset.folder():
            shutil.copytree(found, folder / asset.name, copy_function=link)
    monkeypatch.setenv("BLANKET_DATA_DIR", str(folder))
    monkeypatch.setenv("BLANKET_OFFLINE", "1")
    apply_theme("light")
    yield folder
    stop_all()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture(autouse=True)
def warm_workers(request, monkeypatch):
    """The tests of the workers and of the shell start them as the app does."""
    if sys.platform == "linux" and request.path.parent.name not in ("workers", "shell"):
        monkeypatch.setattr("ui.workers.process.multiprocessing", quick_workers)


@pytest.fixture
def without_assets(private_folders):
    for name in assets.ASSETS:
        shutil.rmtree(data_folder() / name, ignore_errors=True)


class Answers(list):
    """The replies still to give; `asked` has the arguments of each question so far."""

    def __init__(self):
        super().__init__()
        self.asked = []

    def reply(self, parent, *question, **options):
        self.asked.append(question)
        assert self, f"Unexpected question: {question}"
        return self.pop(0)


@pytest.fixture(autouse=True)
def answers(monkeypatch):
    replies = Answers()
    for name in QUESTIONS:
        monkeypatch.setattr(dialogs, name, replies.reply)
    return replies


@pytest.fixture
def open_window(private_folders, qtbot, answers):
    """Opens real main windows, and checks that closing them leaves no thread or process."""
    from ui.shell.window import MainWindow

    threads_before = set(threading.enumerate())
    children_before = set(multiprocessing.active_children())
    windows = []

    def open_one(*arguments):
        window = MainWindow(*arguments)
        windows.append(window)
        window.resize(1366, 768)
        with qtbot.waitExposed(window):
            window.show()
        window.activateWindow()
        return window

    yield open_one
    for window in windows:
        answers[:] = ["Discard"] * 3
        assert window.close()
        window.deleteLater()
    assert not running_threads()
    assert set(multiprocessing.active_children()) <= children_before
    leaked = set(threading.enumerate()) - threads_before
    assert not [each for each in leaked if not each.daemon and "ThreadPool" not in each.name]


@pytest.fixture
def window(open_window):
    return open_window()
