import csv
import gc
import multiprocessing
import shutil
import weakref
from itertools import product

import numpy as np
import openpyxl
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QPushButton

from blanket_desktop import assets
from blanket_desktop.clustering.edit import edits
from blanket_desktop.clustering.settings import ClusterSettings
from blanket_desktop.storage.project import open_project, save_project
from blanket_desktop.storage.recovery import abandoned

ILLS = ("fracture of the", "bacterial infection in the", "malignant tumour of the")
PARTS = ("arm", "leg", "skull", "hand", "foot", "spine", "hip", "jaw", "knee", "wrist")


@pytest.fixture
def project(result, tmp_path):
    save_project(result, tmp_path / "saved.blanket")
    return tmp_path / "saved.blanket"


@pytest.fixture
def customers(tmp_path):
    """Three plain clusters of measurements."""
    values = np.eye(3)[np.arange(90) % 3] * 20 + np.random.default_rng(0).normal(size=(90, 3))
    lines = [f"{row:03},{a:.2f},{b:.2f},{c:.2f}" for row, (a, b, c) in enumerate(values)]
    (tmp_path / "customers.csv").write_text("\n".join(["id,age,visits,spend", *lines]))
    return tmp_path / "customers.csv"


def run(tab, until):
    tab.run_bar.run_button.click()
    assert tab.is_running()
    until(lambda: not tab.worker.busy)
    assert not tab.banner.has_error, tab.banner.text()
    return tab.workspace.session.result


def rename(tab, title):
    tab.workspace.corrections.apply(edits.rename, 1, title)


def export(tab, name):
    next(each for each in tab.export_actions() if name in each.text().replace("&", "")).trigger()
    return tab.banner.text()


def test_the_example_opens_in_one_click_and_cancel_stops_its_run(tab, until, customers):
    assert not tab.run_bar.run_button.isEnabled()
    tab.welcome.buttons[1].click()
    until(tab.can_run)
    assert (len(tab.source.result), len(tab.source.result.group_names)) == (17_553, 19)
    children = multiprocessing.active_children()
    tab.run_bar.run_button.click()
    until(lambda: not tab.run_bar.status.text().startswith("Starting"))
    tab.run_bar.cancel_button.click()
    until(lambda: not all(child.is_alive() for child in children))
    assert tab.run_bar.run_button.isEnabled()
    assert not tab.can_save()
    tab.open_file(customers)
    until(lambda: tab.can_run() and tab.source.result.kind == "measurements")
    assert tab.form.settings().clusters == "auto"


def test_texts_are_embedded_once_and_found_by_meaning(tab, until, tmp_path):
    if not assets.TEXT_MODEL.folder():
        pytest.skip("The text model is not installed.")
    lines = [f"{ill} {part}" for ill, part in product(ILLS, PARTS)]
    (tmp_path / "notes.csv").write_text("\n".join(["diagnosis", *lines]))
    tab.open_file(tmp_path / "notes.csv")
    until(tab.can_run)
    tab.form.set_settings(ClusterSettings(clusters=3))
    captions, workspace = [], tab.workspace
    tab.runs.finished.connect(lambda _: captions.append(workspace.map.caption.text()))
    first = run(tab, until)
    assert "PCA" in captions[0]
    assert workspace.map.caption.text() == "Map of similar items"

    tab.form.set_settings(ClusterSettings(clusters=2, algorithm="agglomerative"))
    second = run(tab, until)
    assert len(second.tree.children(0)) == 2
    assert second.embedding.vectors is first.embedding.vectors
    assert second.positions is first.positions

    workspace.items.mode.setCurrentText("Meaning")
    workspace.items.query.setText("broken leg")
    until(lambda: workspace.session.selection.caption)
    assert lines[workspace.items.table.source.rows[0]] == "fracture of the leg"
    found = workspace.session.selection
    assert len(found.similarity) == len(found.items) < len(lines) / 2
    model = workspace.items.table.model()
    assert model.index(0, 2).data() == f"{found.similarity[0]:.2f}"


def test_measurements_go_from_compare_to_a_report_and_new_rows(
    tab, until, customers, answers, tmp_path
):
    tab.open_file(customers)
    until(tab.can_run)
    tab.compare()
    until(lambda: not tab.worker.busy)
    workspace = tab.workspace
    compare, session = workspace.compare, workspace.session
    rows = compare.comparison.rows
    assert compare.isVisible()
    assert rows[0].name in compare.recommendation.text()
    assert session.result.tree is rows[0].result.tree
    compare.table.select_row(2)
    compare.open_button.click()
    assert session.result.tree is rows[2].result.tree
    assert session.result.positions is not None
    assert tab.form.settings() == rows[2].result.settings
    answers.append(tmp_path / "ranking.csv")
    compare.export_button.click()
    assert len((tmp_path / "ranking.csv").read_text().splitlines()) == len(rows) + 1

    for page in (tab.columns, workspace, tab.columns):
        tab.pages.setCurrentWidget(page)
        assert tab.side.isVisible() == (page is tab.columns)
    tab.compare()
    assert compare.isVisible() and not tab.side.isVisible()
    (cancel,) = (it for it in compare.findChildren(QPushButton) if it.text() == "Cancel")
    assert cancel.isVisible()
    cancel.click()
    assert not tab.worker.busy and not cancel.isVisible()

    workspace.panels.setCurrentWidget(workspace.quality)
    assert workspace.quality.pictures.isTabVisible(2)
    assert workspace.quality.reason.text() == session.result.count_choice.reason

    (tmp_path / "new.csv").write_text("March\n\nid,spend,visits,age\n900,0,0,20\n901,500,500,500\n")
    answers.append(tmp_path / "new.csv")
    tab.assign_new_items()
    until(lambda: workspace.new_items.placed)
    assert "line 1" in workspace.new_items.notices.text() and not tab.side.isVisible()
    answers.append(tmp_path / "placed.csv")
    workspace.new_items.export_button.click()
    near, far = csv.DictReader((tmp_path / "placed.csv").read_text("utf-8-sig").splitlines())
    assert near["level_1"] == session.result.titles[session.result.tree.labels(1)[0]]
    assert (far["unsure"], far["cluster"]) == ("yes", "")
    rename(tab, "Changed")
    assert workspace.new_items.again_button.isVisible()
    assert not workspace.new_items.export_button.isVisible()

    before = customers.read_bytes()
    answers.append(customers)
    assert "never overwritten" in export(tab, "CSV")
    assert customers.read_bytes() == before


def test_every_failure_names_its_cause_and_keeps_the_result_and_the_form(
    tab, until, project, answers, tmp_path, qtbot
):
    tab.open_file(project)
    rename(tab, "Mine")
    kept, settings = tab.workspace.session.result.tree, ClusterSettings(clusters=7)
    tab.form.set_settings(settings)

    np.save(tmp_path / "zeros.npy", np.zeros((5, 4)))
    (tmp_path / "broken.npy").write_bytes((tmp_path / "zeros.npy").read_bytes()[:-9])
    with qtbot.waitSignal(tab.source.failed, timeout=30_000) as failure:
        tab.open_file(tmp_path / "broken.npy")
    assert "broken.npy" in failure.args[0].message
    (tmp_path / "broken.blanket").write_bytes(project.read_bytes()[:500])
    answers.append("Discard")
    tab.open_file(tmp_path / "broken.blanket")
    assert "broken.blanket" in tab.banner.text()

    with qtbot.waitSignal(tab.source.opened, timeout=30_000):
        tab.open_file(tmp_path / "zeros.npy")
    answers.append("Discard")
    tab.run()
    until(lambda: not tab.worker.busy)
    assert "all zeros" in tab.banner.text()

    with qtbot.waitSignal(tab.source.opened, timeout=30_000):
        tab.open_example()
    tab.form.set_settings(settings)
    answers.append("Discard")
    with qtbot.waitSignal(tab.worker.progressed, timeout=30_000):
        tab.run()
    rename(tab, "Too late")
    assert "about to replace" in tab.banner.text()
    for child in multiprocessing.active_children():
        child.kill()
    until(lambda: not tab.worker.busy)
    assert "background process" in tab.banner.text()

    assert tab.workspace.session.result.tree is kept
    assert tab.form.settings() == settings
    assert tab.undo_label() == "Rename cluster"


def test_edits_are_asked_about_recovered_and_saved(window, tab, project, answers, private_folders):
    window.open_file(project)
    assert not tab.is_modified()
    rename(tab, "Mine")
    assert window.windowTitle().startswith("•")
    answers.extend(["Cancel", "Cancel"])
    assert not window.close()
    tab.run()
    assert not tab.is_running()

    # What a crash leaves behind is the same folder, with no living owner.
    tab.recovery.flush()
    (kept,) = (private_folders / "recovery").iterdir()
    shutil.copytree(kept, kept.with_name("1-1-crashed"))
    window.menus.actions["Undo"].trigger()
    assert not kept.exists()
    answers.append("Restore")
    assert window.offer_recovery()
    assert tab.workspace.session.result.titles[1] == "Mine"
    assert tab.is_modified()
    assert not abandoned()

    answers.append("Save")
    assert tab.confirm_discard()
    assert open_project(project).titles[1] == "Mine"
    assert not list((private_folders / "recovery").iterdir())


def test_other_groups_keep_the_corrections(tab, until, customers, tmp_path, private_folders):
    sites = tmp_path / "sites.csv"
    sites.write_text("\n".join(["id,site", *(f"{row:03},Site {row % 3}" for row in range(90))]))
    tab.open_file(customers)
    until(tab.can_run)
    tab.form.set_settings(ClusterSettings(clusters=3))
    run(tab, until)
    rename(tab, "Mine")
    session = tab.workspace.session

    tab.picker.groups.chosen.emit(sites)
    until(lambda: session.result.dataset.group_names and session.result.scores)
    assert session.result.titles[1] == "Mine"
    assert session.result.scores.agreement.ami == pytest.approx(1)
    tab.run()
    assert not tab.is_running() and session.result.titles[1] == "Mine"

    tab.recovery.flush()
    (kept,) = (private_folders / "recovery").iterdir()
    shutil.copytree(kept, kept.with_name("1-1-crashed"))
    assert abandoned()[0].open().dataset.group_names == ("Site 0", "Site 1", "Site 2")
    session.colour_by("group")
    tab.undo()
    assert not session.result.dataset.group_names and session.result.titles[1] == "Mine"
    tab.undo()


def test_every_export_writes_its_file(tab, until, project, answers, tmp_path):
    tab.open_file(project)
    until(tab.workspace.treemap.view.cells)
    for name, file, *choice in (
        ("Excel", "a.xlsx"),
        ("HTML", "private.html", "Leave the items out"),
        ("HTML", "full.html", "Include the items"),
        ("PDF", "a.pdf", "Leave the items out"),
        ("Treemap", "treemap.png"),
        ("Map", "map.png"),
    ):
        answers.extend([tmp_path / file, *choice])
        assert export(tab, name) == f"Exported “{file}”."
    assert openpyxl.load_workbook(tmp_path / "a.xlsx")["Items"].max_row == 92
    assert '"k42"' in (tmp_path / "full.html").read_text()
    assert '"k42"' not in (tmp_path / "private.html").read_text()
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    for picture in (QImage(tmp_path / "treemap.png"), QImage(tmp_path / "map.png")):
        assert picture.width() > 6.5 * 300
        spots = product(range(0, picture.width(), 15), range(0, picture.height(), 15))
        assert len({picture.pixel(*spot) for spot in spots}) > 4
    answers.extend([tmp_path / "declined.html", "Cancel"])
    export(tab, "HTML")
    assert not (tmp_path / "declined.html").exists()


def test_a_replaced_result_leaves_memory_even_behind_hidden_panels(tab, until, project, request):
    gc.disable()  # A few huge arrays never set off a collection.
    request.addfinalizer(gc.enable)
    tab.open_file(project)
    tab.form.set_settings(ClusterSettings(clusters=4))
    run(tab, until)
    workspace = tab.workspace
    workspace.session.select_item(3)
    rename(tab, "Mine")
    for panel in (workspace.quality, workspace.review):
        workspace.panels.setCurrentWidget(panel)
    until(lambda: workspace.review.review is not None)
    workspace.panels.setCurrentWidget(workspace.compare)
    assert tab.save_to(project)
    vectors = weakref.ref(workspace.session.result.dataset.vectors)
    tab.open_file(project)
    until(lambda: vectors() is None)
