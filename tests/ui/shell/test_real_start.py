"""The whole program, started as a user starts it."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from blanket_desktop import cli
from blanket_desktop.storage.recovery import abandoned

ROOT = Path(__file__).parents[3]
PATIENCE = 120_000

# Opens the file named on the command line, renames a cluster, and dies without closing.
EDIT_THEN_CRASH = """
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from ui import app
from ui.shell.window import MainWindow
from ui.widgets import dialogs

def edit():
    window = next(w for w in QApplication.topLevelWidgets() if isinstance(w, MainWindow))
    tab = window.tab
    if not (tab and tab.can_save()):
        return
    if tab.is_modified():
        tab.recovery.flush()
        os._exit(9)
    tab.workspace.session.select_node(1)
    dialogs.ask_text = lambda *_: "My own name"
    tab.workspace.corrections.actions["Rename"].trigger()

timer = QTimer(app.create_application(), interval=100)
timer.timeout.connect(edit)
timer.start()
app.main(sys.argv[1:])
"""


def test_an_edit_survives_a_crash_and_a_clean_exit_leaves_nothing(
    qtbot, window, answers, tmp_path, private_folders
):
    np.save(tmp_path / "patients.npy", np.random.default_rng(0).normal(size=(60, 4)))
    out = tmp_path / "out"
    assert cli.main(["cluster", str(tmp_path / "patients.npy"), "--out", str(out)]) == 0
    crashed = subprocess.run(
        [sys.executable, "-c", EDIT_THEN_CRASH, out / "project.blanket"],
        cwd=ROOT,
        env=os.environ | {"BLANKET_NO_OPENGL": "1"},
        timeout=PATIENCE / 1000,
    )
    assert crashed.returncode == 9

    answers.append("Restore")
    window.hide()
    window.start()
    qtbot.waitUntil(lambda: bool(window.tab and window.tab.is_modified()), timeout=PATIENCE)
    assert window.tab.workspace.session.result.titles[1] == "My own name"
    assert window.windowTitle() == "• project.blanket – Blanket Desktop"

    answers.append("Save")
    assert window.close()
    assert abandoned() == []
    assert not list(private_folders.rglob("*.blanket"))
    log = (private_folders / "blanket.log").read_text()
    assert "Started" in log
    assert "patients" not in log
