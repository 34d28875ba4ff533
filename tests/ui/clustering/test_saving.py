"""Save, Run and Export notice what has happened to their files meanwhile."""

import stat
import sys
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QFileDialog

from blanket_desktop.clustering.edit import edits
from blanket_desktop.storage import recovery
from blanket_desktop.storage.project import open_project, save_project
from ui.widgets.dialogs import choose_save_path


@pytest.fixture
def project(tab, result, tmp_path):
    path = tmp_path / "study" / "p.blanket"
    save_project(result, path)
    tab.open_file(path)
    return path


def test_save_offers_a_copy_if_the_project_was_saved_elsewhere(tab, project, answers):
    assert tab.save() and tab.save()
    save_project(edits.rename(open_project(project), 1, "Theirs"), project)
    answers += ["Cancel", "Save a copy…", copy := project.with_name("copy.blanket")]
    assert not tab.save() and tab.save()
    assert "has changed" in answers.asked[0][0] and answers.asked[2][1].endswith("(copy).blanket")
    assert "Theirs" in open_project(project).titles and tab.project_path == copy


@pytest.mark.parametrize("is_newer", [False, True])
def test_restored_edits_do_not_replace_newer_work(tab, project, answers, monkeypatch, is_newer):
    crashed, opened = recovery.Recovery(), open_project(project)
    crashed.keep(edits.rename(opened, 1, "Older"), tab.project_file)
    crashed.flush()
    if is_newer:
        save_project(edits.rename(opened, 1, "Newer"), project)
        answers.append("Cancel")
    monkeypatch.setattr(recovery, "_has_living_owner", lambda _: False)
    mode = project.stat().st_mode
    tab.restore(*recovery.abandoned())
    assert tab.save() != is_newer
    assert open_project(project).titles[1] == ("Newer" if is_newer else "Older")
    assert project.stat().st_mode == mode


def test_save_does_not_make_a_moved_folder_again(tab, project, answers, tmp_path):
    project.parent.rename(tmp_path / "moved")
    answers += ["Save a copy…", tmp_path / "copy.blanket"]
    assert tab.save() and not project.parent.exists()
    assert "no longer" in answers.asked[0][0] and (tmp_path / "copy.blanket").exists()


def test_a_changed_input_is_noticed_and_a_private_one_stays_private(tab, until, answers, tmp_path):
    source = tmp_path / "in.csv"
    lines = ["id,glucose,weight", *(f"P{n},{n % 2 * 99 + n},{n % 7}.5" for n in range(41))]
    source.write_text("\n".join(lines[:-1]))
    source.chmod(0o600)
    tab.open_file(source)
    until(tab.can_run)
    source.write_text("\n".join(lines))
    answers.append("Read it again")
    tab.run()
    until(lambda: tab.can_run() and len(tab.source.result) == 41)
    tab.form.set_settings(replace(tab.form.settings(), clusters=2))
    tab.run()
    until(lambda: tab.can_save() and not tab.is_running())
    source.write_text("\n".join(lines[:-2]))
    assert tab.save_to(tmp_path / "p.blanket") and "“in.csv” has changed" in tab.banner.text()
    (picture := tmp_path / "map.png").write_bytes(b"agreed to be replaced")
    answers += ["Use the data as it was", picture, source]
    for _ in range(2):
        tab.export_actions()[-1].trigger()
    assert picture.read_bytes().startswith(b"\x89PNG") and "input" in tab.banner.text()
    if sys.platform != "win32":
        assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()} == {0o600}


@pytest.mark.parametrize("answer", ["Replace", "Cancel"])
def test_the_save_dialog_asks_about_the_name_with_its_suffix(
    window, answers, tmp_path, monkeypatch, answer
):
    (existing := tmp_path / "table.csv").write_text("mine")
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: dialog.selectFile("table") or 1)
    answers.append(answer)
    chosen = choose_save_path(window, "Export", str(tmp_path / "other.csv"), "CSV (*.csv)")
    assert chosen == (existing if answer == "Replace" else None)
