"""The Diabetes tab notices changed files, and keeps a private table's exports private."""

import shutil
import stat
import sys

from blanket_desktop.diabetes.pima import EXAMPLE


def test_run_notices_a_changed_table(tab, qtbot, answers, tmp_path):
    source = tmp_path / "pima.arff"
    source.write_text(text := EXAMPLE.read_text())
    tab.open_file(source)
    qtbot.waitUntil(tab.can_run, timeout=60_000)
    source.write_text(f"{text.rstrip()}\n{text.split()[-1]}\n")
    answers.append("Read it again")
    tab.run()
    qtbot.waitUntil(lambda: tab.session.reading.rows == 769, timeout=60_000)
    assert tab.analysis is None


def test_a_reopened_project_guards_its_file(tab, saved_pima, qtbot, answers, tmp_path):
    shutil.copy(saved_pima, project := tmp_path / "p.blanket")
    project.chmod(0o600)
    tab.open_file(project)
    qtbot.waitUntil(tab.can_save, timeout=60_000)
    answers.append(page := tmp_path / "report.html")
    tab.exports.own.actions["html"].trigger()
    assert sys.platform == "win32" or stat.S_IMODE(page.stat().st_mode) == 0o600
    assert tab.save()
    project.write_bytes(b"newer work")
    answers.append("Cancel")
    assert not tab.save() and project.read_bytes() == b"newer work"
