import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QLabel

from ui.widgets.banner import Banner
from ui.widgets.dialogs import ask, choose_save_path
from ui.widgets.run_bar import RunBar
from ui.workers.task import Task

MARKUP = "<img src=x>"


def test_a_banner_shows_markup_as_text_and_offers_its_action(qtbot):
    banner, clicks = Banner(), []
    qtbot.addWidget(banner)
    banner.show_error(MARKUP, ("Fix", lambda: clicks.append(True)))
    shown = banner.findChild(QLabel)
    assert (shown.text(), shown.textFormat()) == (MARKUP, Qt.TextFormat.PlainText)
    assert banner.has_error
    banner.action_button.click()
    assert clicks == [True]
    banner.clear()
    assert not banner.isVisible()
    assert not banner.has_error


def test_a_question_is_plain_text_and_escape_cancels(qtbot):
    formats = []

    def escape():
        box = QApplication.activeModalWidget()
        formats.extend(e.textFormat() for e in box.findChildren(QLabel) if e.text() == MARKUP)
        qtbot.keyClick(box, Qt.Key.Key_Escape)

    QTimer.singleShot(0, escape)
    assert ask(None, MARKUP, MARKUP, ["Save", "Discard", "Cancel"]) == "Cancel"
    assert formats == [Qt.TextFormat.PlainText] * 2


def test_a_name_without_a_suffix_gets_one(tmp_path):
    def accept():
        dialog = QApplication.activeModalWidget()
        dialog.focusWidget().setText(str(tmp_path / "results"))
        dialog.accept()

    QTimer.singleShot(0, accept)
    assert choose_save_path(None, "Save", "a.xlsx", "Excel (*.xlsx)") == tmp_path / "results.xlsx"


def test_the_run_bar_follows_its_worker(qtbot):
    def slow(progress):
        while True:
            progress("Embedding", 0.25)
            time.sleep(0.01)

    task = Task()
    bar = RunBar(task)
    qtbot.addWidget(bar)
    bar.run_requested.connect(lambda: task.start(slow))
    bar.run_button.click()
    qtbot.waitUntil(lambda: bar.status.text().startswith("Embedding"))
    assert bar.bar.value() / bar.bar.maximum() == 0.25
    assert not bar.run_button.isEnabled()
    bar.cancel_button.click()
    assert (task.busy, bar.run_button.isEnabled(), bar.status.text()) == (False, True, "Cancelled.")
