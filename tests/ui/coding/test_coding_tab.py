"""The Coding tab in the real window, from a file to Excel."""

import csv
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from blanket_desktop.clustering.edit import edits as tree_edits
from blanket_desktop.coding import edits
from blanket_desktop.storage import recovery
from blanket_desktop.storage.project import open_coding, open_project
from tests.ui.coding.conftest import NAMES, write_rows
from tests.ui.driving import choose
from ui.coding.session import Change

Key = Qt.Key


def code_of(tab, row):
    book = tab.session.codebook
    return None if (answer := book.answer(row)) is None else book.spelt(answer)


def cells(table, title):
    column = next(each for each in table.source.columns if each.title == title)
    return [column.text(row) for row in table.source.rows.tolist()]


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_every_key_does_what_the_page_says(tab, user, window):
    session, chooser = tab.session, tab.workspace.code.chooser
    assert window.minimumSizeHint().width() < 1100

    def code_after(*keys):
        row = session.card.row
        user.press(*keys)
        assert session.card.row != row
        return code_of(tab, row)

    assert NAMES[session.card.row % 3] == code_after(Key.Key_Return)
    assert chooser.listed[1] == code_after("2")
    assert chooser.listed[2] == code_after(Key.Key_Down, Key.Key_Down, Key.Key_Return)
    assert code_after("0") == "None of these"
    assert code_after("BU", Key.Key_Return) == "Burns"
    assert code_after("Bee stings", Key.Key_Return) == "Bee stings"
    assert code_after("beestings", Key.Key_Return) == "Bee stings"
    assert code_after("Stings by bees", Key.Key_Return) == "Stings by bees"
    assert code_after("sting", Key.Key_Return) == "Stings by bees"
    assert code_after(Key.Key_Right) is None
    row = session.card.row
    user.press("1", Key.Key_Left)
    assert session.card.row == row and code_of(tab, row) is None

    tab.workspace.commands.actions["Allow Several Codes in a Row"].trigger()
    user.settle()
    both = set([name for name in chooser.listed if name != "None of these"][:2])
    assert set(code_after("2", Key.Key_Return).split("; ")) == both
    assert code_after("1", Key.Key_Return) == "None of these"


def test_the_setup_speaks_of_coding_alone(tab, until, tmp_path):
    tab.open_file(write_rows(tmp_path / "rows.csv", 60, coded=30))
    until(tab.can_run)
    tab.setup.setCurrentWidget(tab.columns)
    captions = [box.caption.text() for box in tab.columns.boxes.values() if box.isVisible()]
    assert captions == ["Code by", "Name", "ID"]
    picker = tab.picker
    assert not any(each.isVisible() for each in (picker.names, picker.groups, picker.stop_button))


def test_waiting_is_said_and_not_taken_for_a_result(tab, user, until, tmp_path):
    panel = user.visit("codes")
    tab.workspace.commands.edit(edits.merge_codes, ["Cuts", "Burns"])
    panel.refresh(Change.FIGURES)
    assert panel.caption.text() == "Working them out…" and "unchecked" not in panel.note.text()
    user.settle()
    tab.open_file(write_rows(tmp_path / "more.csv", 60))
    assert tab.banner.text() == "Reading the file…"
    until(tab.can_run)
    assert not tab.banner.text()


def test_codes_survive_a_crash_and_reach_the_table(
    tab, user, open_window, answers, monkeypatch, tmp_path
):
    user.press(*"1231231231")
    given = {row: code_of(tab, row) for row in tab.session.codebook.rows.tolist()}
    tab.recovery.flush()
    monkeypatch.setattr(recovery, "_has_living_owner", lambda _: False)
    again = open_window()
    answers += ["Restore", tmp_path / "codes.csv"]
    assert again.offer_recovery() and again.tab.is_modified()
    again.tab.exports.actions["csv"].trigger()
    rows = read(tmp_path / "codes.csv")
    code, source = list(rows[0])[-3:-1]
    assert {n: row[code] for n, row in enumerate(rows) if row[source] == "user"} == given
    assert len(given) == 40 and {row[source] for row in rows} == {"user", "predicted"}


@pytest.mark.parametrize("last", ["codes", "corrections", "codes of another file"])
def test_a_crash_with_work_in_both_tabs_is_dealt_with_at_one_start(
    window, open_window, until, answers, monkeypatch, tmp_path, last
):
    trees = window.show_tab("clustering")
    trees.open_file(write_rows(tmp_path / "rows.csv", 90))
    until(trees.can_run)
    trees.run()
    until(lambda: trees.can_save() and not trees.is_running())
    trees.workspace.corrections.apply(tree_edits.rename, 1, "Mine")
    tab = window.show_tab("coding")
    if is_apart := last == "codes of another file":
        tab.open_file(write_rows(tmp_path / "other.csv", 60))
        until(tab.can_run)
        tab.run()
    else:
        tab.take_over()
    until(lambda: tab.session.card)
    tab.session.give([7], ["First"])
    trees.workspace.corrections.apply(tree_edits.rename, 2, "Later")
    tab.session.give([8], ["Second"])
    if last == "corrections":
        trees.workspace.corrections.apply(tree_edits.rename, 2, "Last")
    for each in (tab, trees):
        each.recovery.flush()
    left = list(recovery._home().iterdir())
    monkeypatch.setattr(recovery, "_has_living_owner", lambda folder: folder not in left)
    again = open_window()
    answers += ["Restore"] * (1 + is_apart)
    assert again.offer_recovery() and not answers
    assert len(left) == 2 and not any(folder.exists() for folder in left)
    until(again.show_tab("clustering").can_save)
    assert again.tab.session.result.titles == trees.session.result.titles
    until(again.show_tab("coding").can_save)
    assert [code_of(again.tab, row) for row in (7, 8)] == ["First", "Second"]
    assert again.tab.workspace.file.text() == ("other.csv" if is_apart else "rows.csv")
    assert again.tab.is_modified()


def test_rows_are_narrowed_sorted_and_corrected(tab, user):
    page = user.visit("rows")
    assert cells(page.table, "Code") == list(NAMES) * 50
    page.table.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    assert cells(page.table, "Code") == sorted(NAMES * 50)
    choose(page.code, "Cuts")
    choose(page.who, "Coded by the model")
    assert sorted(page.table.source.rows) == list(range(32, 150, 3))
    page.table.select_rows(page.table.source.rows[:3])
    user.press("fa", Key.Key_Return)
    assert cells(page.table, "Code")[:4] == ["Falls"] * 3 + ["Cuts"]
    assert cells(page.table, "Given by")[:4] == ["You"] * 3 + ["Model"]
    page.clear_button.click()
    assert len(tab.session.codebook.rows) == 30


def test_figures_breakdowns_and_a_merge(tab, user, until, answers):
    assert user.visit("accuracy").figure.text() == "100%"
    breakdown = user.visit("breakdown")
    choose(breakdown.controls.column, "site")
    until(lambda: breakdown.counted and breakdown.counted[0].column == "site")
    breakdown.report_button.click()
    assert [each.column for each in tab.session.codebook.breakdowns] == ["site"]
    breakdown.view.cell_clicked.emit(0, 0)
    assert len(tab.workspace.rows.table.source.rows) == 25

    codes = user.visit("codes")
    assert all(share.startswith("33%") for share in cells(codes.table, "Share"))
    codes.table.select_rows(codes.table.source.rows[:2])
    answers.append("<b>Both</b>")
    codes.merge_button.click()
    user.settle()
    assert cells(codes.table, "Code")[0] == "<b>Both</b>"
    assert cells(codes.table, "Rows") == ["100", "50"]
    tab.undo()
    assert set(tab.session.codebook.names) == set(NAMES)


def test_a_later_file_is_coded_and_strange_rows_are_unsure(tab, user, until, answers, tmp_path):
    page, later = user.visit("new_file"), write_rows(tmp_path / "later.csv", 12)
    later.write_text(later.read_text() + "\nodd,90,-90,90,N site,")
    answers += [later, tmp_path / "coded.csv"]
    page.file_requested.emit()
    until(lambda: page.applied)
    page.export_button.click()
    assert cells(page.table, "Code")[:12] == list(NAMES) * 4
    assert page.applied.unsure.tolist() == [False] * 12 + [True]
    assert len(read(tmp_path / "coded.csv")) == 13
    tab.session.give([40], ["Cuts"])
    assert not page.export_button.isVisible()


def test_a_second_codebook_starts_from_nothing(tab, user, tmp_path):
    tab.workspace.commands.actions["New Codebook"].trigger()
    tab.start_page.name.setText("Harm")
    tab.run()
    user.settle()
    status = tab.workspace.code.status
    assert "Type this row's code" in status.text()
    user.press("Mild", Key.Key_Return)
    user.settle()
    assert "only one code" in status.text()
    for page in ("rows", "codes", "accuracy", "breakdown"):
        user.visit(page)
    assert tab.workspace.accuracy.figure.text() == "Not known yet"
    assert tab.save_to(tmp_path / "p.blanket") and not tab.is_modified()
    books = open_coding(tmp_path / "p.blanket").codebooks
    assert [(book.name, len(book.rows)) for book in books] == [("code", 30), ("Harm", 1)]


@pytest.mark.parametrize("saved_from", ["coding", "clustering"])
def test_corrected_clusters_become_codes_in_the_same_project(
    window, open_window, until, tmp_path, saved_from
):
    trees, path = window.show_tab("clustering"), tmp_path / "p.blanket"
    trees.open_file(write_rows(tmp_path / "rows.csv", 90))
    until(trees.can_run)
    trees.form.set_settings(replace(trees.form.settings(), clusters=3))
    trees.run()
    until(lambda: trees.can_save() and not trees.is_running())
    trees.workspace.corrections.apply(tree_edits.rename, 1, "Mine")
    trees.code_action.trigger()
    tab = window.tab
    until(lambda: tab.session.card)
    assert set((tab.session.learnt.codes == "Mine").nonzero()[0]) == set(
        trees.session.result.tree.members(1)
    )
    assert "unchecked" in tab.workspace.code.status.text()
    tab.session.give([7], ["Mine"])
    trees.workspace.corrections.apply(tree_edits.rename, 2, "Later")
    assert window.show_tab(saved_from).save_to(path)
    assert not tab.is_modified() and not trees.is_modified()
    assert open_project(path).titles[1:3] == ("Mine", "Later")

    again = open_window()
    again.open_file(path, saved_from)
    tab, trees = again.show_tab("coding"), again.show_tab("clustering")
    until(trees.can_save)
    until(again.show_tab("coding").can_save)
    assert code_of(tab, 7) == "Mine" and trees.session.result.titles[2] == "Later"
    assert not tab.is_modified() and not trees.is_modified()
