import json

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from blanket_desktop.api.patients import evaluate_diabetes
from blanket_desktop.data.opening import open_table
from blanket_desktop.diabetes.pima import EXAMPLE
from blanket_desktop.storage.analysis import open_diabetes_analysis
from tests.ui.driving import choose, set_role
from ui.diabetes.model.patient_page import PatientPage

MARKUP = "<img src=x>"


@pytest.fixture
def click(qtbot):
    return lambda button: qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def cells(table):
    rows = table.source.rows.tolist()
    return {each.title: [each.text(row) for row in rows] for each in table.source.columns}


def write_unclear_table(path):
    """Pima's first rows, with an outcome that neither its name nor its values give away."""
    pima = open_table(EXAMPLE).take(slice(0, 120))
    lines = [",".join([*pima.grid.columns[:8], "Group", MARKUP])]
    for row, values in enumerate(zip(*map(pima.texts, pima.grid.columns), strict=True)):
        lines.append(",".join([*values[:8], "AB"[values[8] == "tested_positive"], "xy"[row % 2]]))
    path.write_text("\n".join(lines))
    return path


def test_the_example_runs_after_a_cancel_and_leads_with_all_patients(tab, wait, click):
    click(tab.welcome.buttons[0])
    wait(tab.can_run)
    assert tab.columns.boxes["positive"].box.currentText() == "tested_positive"
    assert tab.pages.open_page("check").title.text() == "768 patients, 34.9% diabetic"
    click(tab.run_bar.run_button)
    click(tab.run_bar.cancel_button)
    assert not tab.is_running()
    assert tab.analysis is None

    findings = []
    for step in tab.self_check():
        findings.append(step) if isinstance(step, str) else wait(step)
    assert "gives a risk of" in findings[-1]
    page = tab.pages.open_page("results")
    honest, paper, control = (float(tile.figure.text()[:-1]) for tile in page.tiles)
    assert honest < 77 < 98.8 < paper
    assert control > 95
    assert "all patients" in page.tiles[0].title.text()
    click(page.per_fold.toggle)
    assert sum(map(int, cells(page.fold_table)["Scored"])) == 768
    assert len(cells(tab.pages.open_page("comparison").table)["Method"]) == 10


def test_an_unclear_table_is_asked_about_and_a_failed_run_loses_nothing(tab, wait, tmp_path):
    tab.open_file(write_unclear_table(tmp_path / "clinic.csv"))
    wait(lambda: "Which column" in tab.columns.question.text())
    assert not tab.can_run()
    choose(tab.columns.answer, "Group")
    wait(lambda: "has the condition" in tab.columns.question.text())
    assert "--" not in tab.columns.question.text()
    choose(tab.columns.answer, "B")
    wait(tab.can_run)
    set_role(tab.columns, "skin", "Not used")
    wait(tab.can_run)
    page = tab.pages.open_page("check")
    wait(lambda: any(MARKUP in each.text() for each in page.findChildren(QLabel)))
    shown = [each for each in tab.findChildren(QLabel) if MARKUP in each.text()]
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in shown)
    tab.form.editor("compare").set_value(False)
    tab.run()
    wait(lambda: not tab.is_running())
    assert tab.pages.current_name == "risk"
    assert "skin" not in [each.name for each in tab.analysis.model.predictors]

    before = tab.analysis
    tab.form.editor("folds").set_value(50)
    tab.run()
    wait(lambda: "Too few rows for 50 folds" in tab.banner.text())
    (tmp_path / "empty.csv").touch()
    tab.open_file(tmp_path / "empty.csv")
    wait(lambda: "is empty" in tab.banner.text())
    assert tab.analysis is before


def test_the_hardness_table_sorts_explains_and_follows_the_scatter(qtbot, analysed):
    page = analysed.pages.open_page("filters")
    assert list(sum(bars.values for bars in page.flow.figure.marks))[::3] == [
        768,
        analysed.analysis.filtering.kept.sum(),
    ]
    page.table.selectRow(3)  # Before the points have arrived.
    qtbot.waitUntil(lambda: bool(page.scatter.layers))
    assert len({item for layer in page.scatter.layers for item in layer.items}) == 768
    page.scatter.point_clicked.emit(6)
    assert page.table.selected_rows().tolist() == [6]
    assert "Hardness filter" in page.scatter.describe(6)
    page.only_removed.click()
    page.table.sortByColumn(list(cells(page.table)).index("DN"), Qt.SortOrder.DescendingOrder)
    shown = cells(page.table)
    assert all(shown["Removed by"])
    assert shown["DN"] == sorted(shown["DN"], reverse=True)


def test_the_slider_moves_the_matrix_and_is_saved(analysed, qtbot, answers, tmp_path):
    page = analysed.pages.open_page("risk")
    qtbot.waitUntil(lambda: page.slider.isVisible() and not page.slider.visibleRegion().isEmpty())
    for _ in range(4):
        qtbot.keyClick(page.slider, Qt.Key.Key_PageUp)
    check = analysed.analysis.risk_check
    found = int((check.labels & (check.risks >= 0.5)).sum())
    assert cells(page.matrix)["Flagged"][0] == f"{found} found"
    assert page.charts[0].view.figure.marks[-1].y == pytest.approx([found / 268])
    answers.append(tmp_path / "copy.blanket")
    assert analysed.save_as()
    assert open_diabetes_analysis(tmp_path / "copy.blanket").model.threshold == 0.5


def test_the_form_gives_a_risk_or_says_why_not(analysed, qtbot, click):
    page = analysed.pages.open_page("patient")

    def enter(name, text):
        page.fields[name].clear()
        qtbot.keyClicks(page.fields[name], text)
        qtbot.keyClick(page.fields[name], Qt.Key.Key_Return)

    words = " ".join(each.text() for each in page.findChildren(QLabel))
    assert all(
        each in words for each in ("not a fasting value", "Pima heritage", "not a diagnosis")
    )
    enter("mass", "41,5")
    assert "Not measured: Pregnancies, Two-hour plasma glucose" in page.notes.text()
    enter("plas", "160")
    assert page.figure.text() == "–" and "Choose which glucose" in page.notes.text()
    page.glucose_kinds["plas"].setCurrentText("Fasting glucose")
    assert page.figure.text() == "In the diagnostic range"
    enter("age", "old")
    assert page.side.text().startswith("Flagged") and "not a number" in page.notes.text()
    enter("age", "")
    enter("plas", "110")
    assert page.figure.text() == "–" and "gives no risk" in page.notes.text()
    page.choose_two_hour_glucose()
    enter("plas", "160")
    assert page.side.text().startswith("Flagged")
    assert min(page.pushes.figure.marks[0].values) > 0
    for text, message in (("8.9", "mmol/L"), ("high", "not a number")):
        enter("plas", text)
        assert page.figure.text() == "–"
        assert message in page.notes.text()
    click(page.clear_button)
    assert "Enter the patient's values" in page.notes.text()


def test_the_form_does_not_take_a_thousands_comma_for_a_decimal_one(qtbot):
    random = np.random.default_rng(0)
    steps, ratio = np.linspace(0, 9000, 80), random.uniform(0.5, 3, 80)
    table = {"steps": steps, "ratio": ratio, "Outcome": random.integers(0, 2, 80)}
    page = PatientPage()
    qtbot.addWidget(page)
    page.show_model(evaluate_diabetes(table, compare=False, folds=2).model)

    def answer(**typed):
        for name, text in typed.items():
            page.fields[name].setText(text)
            page.fields[name].editingFinished.emit()
        pushes = page.pushes.figure
        return page.figure.text(), page.notes.text(), pushes and pushes.marks[0].texts

    assert "could be 4.5 or 4500" in answer(steps="4,500")[1]
    assert answer(steps="4500", ratio="1,250") == answer(steps="4 500", ratio="1.25")
    assert page.figure.text().endswith("%")


def test_exports_are_written_and_never_over_an_input(analysed, answers, saved_pima, tmp_path):
    names = {"pdf": "r.pdf", "html": "r.html", "patients": "p.xlsx", "model": "m.json"}
    for action, name in names.items():
        answers.append(tmp_path / name)
        analysed.exports.own.actions[action].trigger()
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF")
    assert "The full model" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert len(open_table(tmp_path / "p.xlsx")) == 768
    assert json.loads((tmp_path / "m.json").read_text())["version"] == 2
    answers.append(saved_pima)
    analysed.exports.own.actions["html"].trigger()
    assert "never overwritten" in analysed.banner.text()


def test_a_saved_model_alone_scores_and_validates_a_file(
    tab, wait, click, answers, request, tmp_path
):
    answers.append(request.config.rootpath / "tests" / "data" / "risk_model_v1.json")
    click(tab.welcome.buttons[2])
    wait(lambda: tab.pages.current_name == "patient")
    page = tab.pages.open_page("file")
    page.picker.open(write_unclear_table(tmp_path / "new.csv"))
    wait(lambda: page.scoring)
    assert "External validation" not in page.summary.text()
    choose(page.controls.boxes["outcome"], "Group")
    wait(lambda: page.scoring)
    choose(page.controls.boxes["positive"], "B")
    wait(lambda: "External validation" in page.summary.text())
    assert page.scoring.validation.patients == 120
    answers.append(tmp_path / "risks.csv")
    click(page.export_button)
    written = pd.read_csv(tmp_path / "risks.csv")["risk"]
    np.testing.assert_allclose(written, page.scoring.risks.risk, atol=1e-6)
