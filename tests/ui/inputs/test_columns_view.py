import csv
import gc
import sys
import weakref

import numpy as np
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QLineEdit

from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.clustering.settings import ClusterSettings
from blanket_desktop.data.opening import corrected, open_table, understand
from blanket_desktop.data.variable import KINDS
from tests.ui.driving import choose, listed, set_kind, set_role
from ui.columns.offers import offer_for
from ui.inputs.items import reading_of

TEXTS = "key,text\n001,Cholera\n002,<img src=x>\nV10,History of cancer\n"
TWO_TEXTS = "a,b\n" + "".join(f"pain in joint {n},seen on day {n}\n" for n in range(9))


def clinic(stray="61"):
    rows = [
        f"P{n},{999 if n < 3 else 30 + n % 40},{stray if n == 9 else 60 + n * 7 % 31},"
        f"{n % 4 + 1},{('North', 'South', 'East')[n % 3]},{'yes' if n % 5 < 2 else 'no'}"
        for n in range(90)
    ]
    return "\n".join(["id,age,weight,ward,site,diabetes", *rows])


@pytest.fixture
def settle(qtbot):
    def settle(tab):
        qtbot.waitUntil(lambda: not tab.is_running(), timeout=60_000)
        return tab.source.reading

    return settle


@pytest.fixture
def load(window, tmp_path, settle):
    def load(text, name="table.csv", tab="clustering"):
        if text is not None:
            (tmp_path / name).write_text(text, encoding="utf-8")
        window.open_file(tmp_path / name, tab)
        settle(window.tab)
        return window.tab

    return load


def drop(widget, path):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(path))])
    buttons, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    widget.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, buttons, keys))


def enter(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def test_files_are_dropped_or_pasted_and_a_failure_loses_nothing(load, settle, tmp_path):
    markup = "&lt;" if sys.platform == "win32" else "<b>"  # No name there may hold a "<".
    tab = load(TEXTS, f"{markup}a long name " * 8 + ".csv")
    assert tab.picker.summary.text() == "3 texts in “text”"
    assert tab.picker.minimumSizeHint().width() <= 276
    shown = [each for each in tab.findChildren(QLabel) if markup in each.text()]
    assert shown and all(each.textFormat() == Qt.TextFormat.PlainText for each in shown)

    (groups := tmp_path / "groups.csv").write_text("001-139,Infections\n140-239,Neoplasms\n")
    drop(tab.picker.groups, groups)
    dataset = settle(tab).result
    assert dataset.groups.tolist() == [0, 0, -1]
    assert tab.columns.unmatched.source.columns[0].values == ("V10", "140-239")

    (empty := tmp_path / "empty.csv").touch()
    for target in (tab.picker, tab.picker.names):
        drop(target, empty)
        assert settle(tab).result is dataset
        assert (tab.banner.text(), tab.banner.has_error) == ("empty.csv is empty.", True)
    tab.picker.groups.remove_button.click()
    assert (settle(tab).result.group_names, tab.banner.has_error) == ((), False)

    QGuiApplication.clipboard().clear()
    tab.picker.paste_button.click()
    assert "clipboard" in tab.banner.text()
    QGuiApplication.clipboard().setText(TEXTS.replace(",", "\t").replace("V10", "V11"))
    tab.picker.paste_button.click()
    assert settle(tab).result.keys.tolist() == ["001", "002", "V11"]


def test_a_question_is_asked_calmly_and_run_waits_for_it(load, settle):
    load(TEXTS)
    tab = load(TWO_TEXTS, "two.csv")
    view = tab.columns
    assert view.question.isVisible() and "several columns" in view.question.text()
    assert not view.question.has_error and not tab.banner.text()
    assert "--" not in view.question.text()
    assert offer_for(tab.source.reading, "group_column").current == "", "only one thing is asked"
    assert not tab.run_bar.run_button.isEnabled()
    choose(view.answer, "b")
    assert settle(tab).result.texts[0] == "seen on day 0"
    assert tab.run_bar.run_button.isEnabled() and not view.question.isVisible()

    load(clinic(stray="see notes"))
    assert "see notes" in view.question.text() and view.list.selected() == ["weight"]
    choose(view.answer, "Read “see notes” as blank")
    settle(tab)
    assert listed(view)["weight"][3] == "1" and tab.can_run()


def test_columns_are_corrected_without_reading_the_file_again(load, settle, tmp_path):
    tab = load(clinic(), tab="diabetes")
    view, form = tab.columns, tab.columns.form
    (tmp_path / "table.csv").unlink()
    assert tab.window().size().toTuple() == (1366, 768)
    assert listed(view)["age"] == ["Number", "Predictor", "", "3", "30 to 69"]

    # One after another, without waiting for the worker.
    set_kind(view, "ward", "Category")
    set_role(view, "weight", "Not used")
    view.list.select("age")
    assert "999" in form.notes.text()
    form.codes.item(0).setCheckState(Qt.CheckState.Unchecked)
    enter(form.label, "Age at visit")
    enter(form.unit, "years")
    assert not tab.can_run()
    cohort = settle(tab).result.cohort
    assert [each.title for each in cohort.predictors] == ["Age at visit (years)", "ward", "site"]
    assert cohort.predictors[1].levels == ("1", "2", "3", "4")
    assert listed(view)["age"][3:] == ["–", "30 to 999"]
    enter(form.new_code.lineEdit(), "69")
    settle(tab)
    assert listed(view)["age"][3] == "2"
    form.reset_button.click()
    assert settle(tab).table["age"].missing == ("999",)

    view.list.select("ward")
    levels = form.levels
    for place in (2, 3):
        levels.tree.topLevelItem(place).setSelected(True)
    levels.merge_button.click()
    settle(tab)
    levels.tree.setCurrentItem(levels.tree.topLevelItem(2))
    levels.rename_button.click()
    enter(levels.tree.findChild(QLineEdit), "Surgery")
    QGuiApplication.processEvents()
    settle(tab)
    levels.up_button.click()
    levels.ordered.click()
    reading = settle(tab)
    assert reading.glances["ward"].counts == (("1", 23), ("Surgery", 44), ("2", 23))
    assert reading.table["ward"].ordered


def test_an_outcome_of_three_codes_is_merged_into_two(load, settle):
    lines = (f"{n % 3},{30 + n % 41},{n % 2},{n % 7 < 3:d}" for n in range(90))
    tab = load("\n".join(["grade,age,a,b", *lines]), tab="diabetes")
    view, levels = tab.columns, tab.columns.form.levels
    choose(view.answer, "grade")
    settle(tab)
    assert "exactly two" in view.question.text() and levels.isVisible()
    for place in (1, 2):
        levels.tree.topLevelItem(place).setSelected(True)
    levels.merge_button.click()
    settle(tab)
    choose(view.boxes["positive"], "1 or 2")
    assert settle(tab).result.cohort.class_sizes == (30, 60)


def test_only_some_rows_are_kept(load, settle):
    tab = load(clinic())
    rows = tab.columns.row_filter
    tab.columns.pages.setCurrentWidget(rows)
    for site, count in (("North", 30), ("South", 60)):
        choose(rows.column, "site")
        choose(rows.value, site)
        rows.add_button.click()
        assert len(settle(tab).result) == count
    choose(rows.column, "age")
    choose(rows.relation, "is above")
    enter(rows.value.lineEdit(), "200")
    settle(tab)
    assert "No row" in tab.columns.question.text() and not tab.can_run()
    rows.remove_buttons[2].click()
    assert len(settle(tab).result) == 60 and rows.count.text().startswith("60 of 90")


def test_the_layout_is_corrected_and_a_row_is_skipped(load, settle, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("First").write_column(0, 0, ["age", 30, 40])
        book.add_worksheet("Second").write_column(0, 0, ["bmi", 20, 25, 30])
    tab = load(None, "book.xlsx")
    page = tab.columns.first_rows
    tab.columns.pages.setCurrentWidget(page)
    choose(page.boxes["sheet"], "Second")
    assert list(settle(tab).table.variables) == ["bmi"]
    page.table.selectRow(1)
    page.skip_button.click()
    assert settle(tab).table.texts("bmi").tolist() == ["20", "30"]
    page.restore_button.click()
    choose(page.boxes["header"], "None")
    assert settle(tab).table.texts("Column 1").tolist() == ["bmi", "20", "25", "30"]


def test_a_note_on_the_whole_file_leads_to_its_control(load, settle, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["bmi", 20, 25, 30, 35])
        sheet.set_row(2, options={"hidden": True})
    tab = load(None, "book.xlsx")
    tab.columns.note_buttons[0].click()
    box = tab.columns.first_rows.boxes["hidden_rows"]
    assert box.isVisible()
    choose(box, "Leave them out")
    assert settle(tab).table.texts("bmi").tolist() == ["20", "30", "35"]


def test_the_keyboard_changes_many_of_two_thousand_columns(load, settle):
    names = [f"{'gene' if n < 1_500 else 'probe'}_{n}x" for n in range(2_000)]
    values = np.random.default_rng(0).integers(10, 60, (12, 2_000))
    tab = load("\n".join(",".join(map(str, row)) for row in [names, *values]))
    view = tab.columns
    QTest.keyClicks(view.search, "probe")
    QTest.keyClick(view.list, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClick(view.list, Qt.Key.Key_Space)
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Return):
        QTest.keyClick(view.list.menu, key)
    assert settle(tab).roles.inputs == tuple(names[:1_500])


def test_a_reopened_project_is_corrected_and_keeps_its_groups(load, settle, tmp_path, qtbot):
    tab = load(clinic().replace("diabetes", "smoker"))
    (groups := tmp_path / "g.csv").write_text(
        "id,arm\n" + "".join(f"P{n},{'AB'[n % 2]}\n" for n in range(90))
    )
    drop(tab.picker.groups, groups)
    settle(tab)
    set_kind(tab.columns, "ward", "Category")
    settle(tab)
    tab.form.set_settings(ClusterSettings(clusters=2))
    tab.run()
    settle(tab)
    assert tab.workspace.isVisible() and tab.save_to(tmp_path / "p.blanket")
    load(None, "p.blanket")
    tab.pages.setCurrentWidget(tab.columns)
    qtbot.waitUntil(lambda: listed(tab.columns).get("age", "    ")[3] == "3")
    set_role(tab.columns, "site", "Not used")
    dataset = settle(tab).result
    assert dataset.roles.inputs == ("age", "weight", "ward", "smoker")
    assert dataset.table["ward"].kind == "category"
    assert dataset.groups.tolist() == [0, 1] * 45
    assert tab.pages.tabText(1) == "Clusters of the last run"


def test_a_question_about_new_items_is_settled_in_the_same_view(load, settle, answers, tmp_path):
    tab = load(clinic())
    tab.run()
    settle(tab)
    (tmp_path / "new.csv").write_text(clinic(stray="see notes"))
    answers.append(tmp_path / "new.csv")
    tab.assign_new_items()
    settle(tab)
    dialog = tab.new_items_dialog
    assert dialog.isVisible() and not dialog.done_button.isEnabled()
    choose(dialog.view.answer, "Read “see notes” as blank")
    settle(tab)
    dialog.done_button.click()
    settle(tab)
    assert len(tab.workspace.new_items.placed.assignment.dataset) == 90


NAMES = ["id", "age", "income", "sex", "glucose", "comment", "visit date", "class", "Outcome", "q1"]
CELLS = [
    st.integers(0, 120).map(str),
    st.sampled_from(["0", "1", ""]),
    st.sampled_from(["M", "male", "F", "Female", "refused"]),
    st.sampled_from(["5.5", "<2", "999", "7 mmol/L", "NA", "6,1"]),
    st.sampled_from(["120/80", "135/90", ""]),
    st.dates().map(str),
    st.text("abc ,;", max_size=20),
]


@st.composite
def tables(draw):
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True))
    count = draw(st.integers(4, 25))
    kinds = [draw(st.sampled_from(CELLS)) for _ in names]
    columns = [draw(st.lists(kind, min_size=count, max_size=count)) for kind in kinds]
    return [names, *zip(*columns, strict=True)]


@settings(max_examples=25, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(tables())
def test_both_tabs_give_any_table_the_same_variables(load, tmp_path, rows):
    with (tmp_path / "any.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    shown = []
    for name in ("clustering", "diabetes"):
        tab = load(None, "any.csv", name)
        cells = {name: (kind, *rest) for name, (kind, _, *rest) in listed(tab.columns).items()}
        shown.append((tab.banner.text(), tab.columns.list.variables.variables, cells))
    assert shown[0] == shown[1]


@settings(max_examples=60, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(tables(), st.lists(st.tuples(st.integers(0, 1), st.sampled_from(KINDS)), max_size=3))
def test_a_correction_gives_what_reading_afresh_would(rows, changes):
    table = open_table({name: cells for name, *cells in zip(*rows, strict=True)})
    for place, kind in changes:
        table = corrected(table, table.grid, table.guidance.about(rows[0][place], kind=kind))
    fresh = understand(table.grid, table.guidance)
    assert list(table.variables.items()) == list(fresh.variables.items())
    assert set(table.assumed) == set(fresh.assumed)


def test_corrections_can_be_undone_and_redone(window, load, settle):
    tab, actions = load(clinic()), window.menus.actions
    assert not actions["Undo"].isEnabled()
    set_kind(tab.columns, "ward", "Category")
    assert settle(tab).table["ward"].kind == "category"
    actions["Undo"].trigger()
    assert settle(tab).table["ward"].kind == "number" and not actions["Undo"].isEnabled()
    actions["Redo"].trigger()
    assert settle(tab).table["ward"].kind == "category" and not actions["Redo"].isEnabled()
    load(TEXTS, "another.csv")
    assert not actions["Undo"].isEnabled()


def test_the_hidden_view_lets_go_of_an_earlier_file(load, settle):
    tab = load(clinic())
    assert tab.columns.isVisible()
    earlier = weakref.ref(tab.source.result)
    tab.columns.hide()
    tab.source.adopt(reading_of(load_dataset(["Cholera", "Typhoid", "Plague"])))
    gc.collect()
    assert earlier() is None
