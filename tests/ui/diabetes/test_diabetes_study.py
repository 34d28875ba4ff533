"""A whole study in the window: defined, developed, validated, recalibrated and reopened."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn.metrics import roc_auc_score

from blanket_desktop.api.patients import evaluate_diabetes, score_patients
from blanket_desktop.diabetes.risk.patient import patient_risk
from blanket_desktop.storage.analysis import save_diabetes_analysis
from blanket_desktop.storage.model import load_risk_model
from tests.ui.driving import choose, export


def write_cohort(path, seed=0, shift=0.0, count=400):
    random = np.random.default_rng(seed)
    age, height = random.integers(30, 80, count), random.normal(170, 9, count).round()
    bmi = random.normal(28, 4, count)
    hba1c = 6 + shift + 0.02 * (age - 55) + 0.08 * (bmi - 28) + random.normal(0, 0.6, count)
    table = pd.DataFrame(
        {
            "age": age,
            "sex": random.choice(["F", "M"], count),
            "height": height,
            "weight": (bmi * (height / 100) ** 2).round(1),
            "ward": random.choice(["North", "South", "East"], count),
            "points": (age // 10 + random.integers(0, 8, count)),
            "metformin": np.where((hba1c > 6.5) & (random.random(count) < 0.5), "yes", "no"),
            "HbA1c": hba1c.round(1),
        }
    )
    table.to_csv(path, index=False)
    return table


def enter(line, text):
    line.clear()
    QTest.keyClicks(line, text)
    QTest.keyClick(line, Qt.Key.Key_Return)


@pytest.fixture
def settle(tab, wait):
    return lambda: wait(lambda: not tab.is_running())


@pytest.fixture(scope="module")
def developed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    write_cohort(folder / "home.csv")
    analysis = evaluate_diabetes(
        folder / "home.csv",
        outcome_column="HbA1c",
        outcome_cutoff=6.5,
        bmi_from=("height", "weight"),
        ignore=["points", "ward"],
        compare=False,
        folds=3,
    )
    save_diabetes_analysis(analysis, folder / "home.blanket")
    return folder


@pytest.fixture
def project(tab, developed, wait):
    tab.open_file(developed / "home.blanket")
    wait(tab.can_save)
    return tab


def test_a_study_is_defined_run_saved_and_reopened(tab, settle, wait, tmp_path):
    table = write_cohort(tmp_path / "home.csv")
    tab.open_file(tmp_path / "home.csv")
    settle()
    choose(tab.columns.boxes["outcome_column"], "HbA1c")
    settle()
    assert "cut-off" in tab.columns.question.text()
    enter(tab.columns.boxes["outcome_cutoff"].line, "6,500")
    assert "plain number" in tab.banner.text()
    enter(tab.columns.boxes["outcome_cutoff"].line, "6,5")
    settle()
    assert tab.source.result.cohort.class_sizes[1] == (table.HbA1c >= 6.5).sum()
    assert "metformin" not in tab.source.reading.roles.inputs
    tab.columns.note_buttons[0].click()
    settle()

    page = tab.pages.open_page("study")
    page.predictors.bmi.click()
    chosen = {"site": "ward", "score": "points", "smaller": "BMI", "subgroups": "age"}
    for box, name in chosen.items():
        settle()
        choose(page.controls.boxes[box], name)
    settle()
    QTest.keyClick(page.controls.boxes["subgroups"].box, Qt.Key.Key_Down)
    page.controls.boxes["subgroups"].box.hidePopup()
    assert "Riley" in page.sample.text()
    enter(page.description.fields["setting"], "One clinic")
    tab.form.editor("compare").set_value(False)
    tab.form.editor("folds").set_value(3)
    tab.run()
    settle()
    assert tab.pages.current_name == "risk"
    check = tab.analysis.risk_check
    assert [each.name for each in tab.analysis.model.predictors] == [
        "age",
        "sex",
        "metformin",
        "BMI",
    ]
    assert [each.kind for each in check.rivals] == ["single", "smaller", "score"]
    assert {each.column for each in check.subgroups} == {"sex"}
    area = roc_auc_score(table.HbA1c >= 6.5, check.risks)
    assert f"AUC {area:.3f}" in tab.pages.open_page("risk").tiles[0].detail.text()
    assert tab.pages.open_page("subgroups").sites.table.source.rowCount() == 3
    assert tab.pages.open_page("rivals").verdicts.count() == 3
    for name in ("columns", "check", "effects", "patient", "file", "results", "study"):
        tab.pages.open_page(name)
        assert "“metformin” gives the answer away" in tab.pages.status.warning.text()
        assert tab.pages.status.warning.isVisible()

    enter(page.description.fields["dates"], "2020 to 2024")
    assert tab.save_to(tmp_path / "study.blanket")
    enter(page.description.fields["dates"], "2021")
    assert tab.is_modified() and tab.can_save()
    enter(page.description.fields["dates"], "2020 to 2024")
    before = tab.analysis
    tab.open_file(tmp_path / "study.blanket")
    wait(lambda: tab.analysis is not before)
    tab.pages.open_page("study")
    assert [each.text() for each in page.description.fields.values()] == [
        "One clinic",
        "",
        "2020 to 2024",
    ]
    assert page.controls.boxes["cutoff"].line.text() == "6.5" and page.predictors.bmi.isChecked()
    assert not tab.is_modified()
    for is_stale in (True, False):
        page.predictors.giveaway_buttons["metformin"].click()
        settle()
        assert tab.session.is_stale == is_stale != bool(tab.pages.status.warning.text())


def test_levels_are_merged_by_one_answer_or_by_ticks(tab, settle, tmp_path):
    lines = (f"{n % 3},{30 + n % 41},{n % 2}" for n in range(90))
    (tmp_path / "t.csv").write_text("\n".join(["Diabetes_012,age,smoker", *lines]))
    tab.open_file(tmp_path / "t.csv")
    settle()
    choose(tab.columns.answer, "1 or 2")
    settle()
    assert tab.source.result.cohort.class_sizes == (30, 60)
    page = tab.pages.open_page("study")
    choose(page.controls.boxes["positive"], "1")
    settle()
    assert tab.source.result.cohort.outcome.values == ("0 or 1", "2")
    page.predictors.none_button.click()
    settle()
    page.predictors.list.item(0).setCheckState(Qt.CheckState.Checked)
    settle()
    assert tab.source.result.cohort.roles.inputs == ("age",)


def test_the_tab_fits_a_small_laptop(tab, window):
    assert window.minimumSizeHint().width() < 1280


def test_a_reopened_study_gets_back_what_its_bmi_took(project, settle):
    page = project.pages.open_page("study")
    page.predictors.bmi.click()
    settle()
    assert project.source.reading.roles.inputs == ("age", "sex", "height", "weight")
    assert list(page.predictors.giveaway_buttons) == ["metformin"] and project.session.is_stale
    page.predictors.bmi.click()
    settle()
    assert project.can_save() and not project.is_modified()


def test_the_study_goes_by_the_columns_labels(analysed, settle):
    page = analysed.pages.open_page("study")
    variables = analysed.source.reading.table.variables
    (item,) = page.predictors.list.findItems(variables["plas"].label, Qt.MatchFlag.MatchExactly)
    item.setCheckState(Qt.CheckState.Unchecked)
    settle()
    assert analysed.source.reading.roles.inputs[:2] == ("preg", "pres")
    choose(smaller := page.controls.boxes["smaller"], variables["mass"].label)
    settle()
    assert analysed.source.request.choices.against == ("mass",)
    assert smaller.box.placeholderText() == variables["mass"].label != "mass"


def test_the_form_takes_height_and_weight_and_keeps_its_two_ranges_apart(project):
    page = project.pages.open_page("patient")
    enter(page.fields["age"], "60")
    assert "Range due to blanks" in page.blank_range.text() and "%" not in page.notes.text()
    choose(page.fields["sex"], "F")
    enter(page.body_fields["height"], "160")
    assert page.figure.text() == "–" and "both the height and the weight" in page.notes.text()
    enter(page.body_fields["weight"], "heavy")
    assert page.figure.text() == "–"
    enter(page.body_fields["weight"], "76,8")
    expected = patient_risk(project.analysis.model, {"age": 60, "sex": "F", "BMI": 30})
    assert page.figure.text() == expected.text and not page.blank_range.text()
    assert page.interval.text().startswith(expected.interval_text)
    enter(page.fields["BMI"], "22")
    assert page.figure.text() == "–" and "either" in page.notes.text()


def test_other_patients_validate_and_recalibrate(project, developed, settle, answers, tmp_path):
    pages, status = project.pages, project.pages.status
    page = pages.open_page("file")
    page.picker.open(developed / "home.csv")
    settle()
    assert pages.open_page("validation") is None
    assert "learnt from" in status.absent.text()

    table = write_cohort(tmp_path / "away.csv", 1, shift=0.5)
    page.picker.open(tmp_path / "away.csv")
    settle()
    cases, before = (table.HbA1c >= 6.5), page.scoring.risks.risk
    tested = pages.open_page("validation")
    assert f"AUC {roc_auc_score(cases, before):.3f}" in tested.tiles[0].detail.text()
    assert tested.advice.has_error and "too low" in tested.advice.text()
    tested.slider.setValue(50)
    assert f"finds {(cases & (before >= 0.5)).sum()} of" in tested.rates.text()
    choose(page.controls.boxes["score"], "points")
    settle()
    assert pages.open_page("new_rivals").verdicts.count() == 1
    assert pages.open_page("new_subgroups").groups.table.source.rowCount() == 5

    pages.open_page("validation").population.setText("adults in York")
    tested.recalibrate_button.click()
    settle()
    assert page.scoring.risks.risk.sum() == pytest.approx(cases.sum(), rel=0.01)
    assert "before you recalibrated" in status.model.text()
    assert tested.tiles[1].figure.text().startswith("Too low")
    assert "cannot test it" in page.summary.text()
    assert "adults in York" in pages.open_page("patient").origin.text()
    assert "recalibrated to “away.csv”" in status.model.text()
    status.threshold.setValue(40)
    assert (project.session.model.threshold, project.analysis.model.threshold) == (0.4, 0.5)

    enter(pages.open_page("file").description.fields["setting"], "A clinic in York")
    settle()
    answers.append("Cancel")
    project.run()
    assert project.is_modified() and not project.is_running()
    answers.extend(["Export", tmp_path / "first.json", "Discard"])
    assert project.confirm_discard() and not answers and project.session.unsaved_model is None
    assert load_risk_model(tmp_path / "first.json").updates[-1].population == "adults in York"
    names = {"Risk Model": "m.json", "Calculator": "c.html", "Validation Report as HTML": "v.html"}
    for label, name in names.items():
        answers.append(tmp_path / name)
        export(project, label)
    saved = load_risk_model(tmp_path / "m.json")
    risks = score_patients(saved, tmp_path / "away.csv").risks.risk
    assert saved.threshold == 0.4 and risks.sum() == pytest.approx(cases.sum(), rel=0.01)
    assert "For adults in York" in (tmp_path / "c.html").read_text(encoding="utf-8")
    report = (tmp_path / "v.html").read_text(encoding="utf-8")
    for text in ("A clinic in York", "was recalibrated", f"{roc_auc_score(cases, before):.3f}"):
        assert text in report

    write_cohort(tmp_path / "third.csv", 2, shift=0.5)
    pages.open_page("file").picker.open(tmp_path / "third.csv")
    settle()
    assert not pages.open_page("validation").advice.has_error
    choose(status.choice, "Your model")
    settle()
    assert tested.advice.has_error
