"""Unsaved work, out-of-date results, and whose model a page shows."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QGuiApplication

from blanket_desktop.api.patients import evaluate_diabetes
from blanket_desktop.storage.analysis import open_diabetes_analysis, save_diabetes_analysis
from blanket_desktop.storage.model import save_risk_model
from tests.ui.driving import choose, export, set_role

USING = ("patient", "file", "validation", "new_subgroups", "new_rivals")
PAGES = ("columns", "study", "check", "risk", "effects", "subgroups", "rivals", "results", *USING)
QUICK = {"compare": False, "folds": 3}


def write_clinic(path, seed=0):
    random = np.random.default_rng(seed)
    lines = ["Patient ID,age,waist,smoker,diabetes"]
    for row in range(120):
        age, waist = random.integers(30, 80), random.integers(70, 130)
        sick = random.random() < (waist - 60) / 130
        lines.append(
            f"P{row},{age},{waist},{random.choice(['yes', 'no'])},{'yes' if sick else 'no'}"
        )
    path.write_text("\n".join(lines))
    return path


def form_of(tab, name):
    tab.pages.open_page("columns").list.select(name)
    return tab.columns.form


@pytest.fixture
def clinic(tmp_path):
    return write_clinic(tmp_path / "clinic.csv")


@pytest.fixture
def project(tab, clinic, wait):
    """With settings that the form cannot show exactly, as the command line allows."""
    analysis = evaluate_diabetes(clinic, pruning=0.0123456789, attributes=("waist", "age"), **QUICK)
    save_diabetes_analysis(analysis, clinic.with_suffix(".blanket"))
    tab.open_file(clinic.with_suffix(".blanket"))
    wait(tab.can_save)
    return tab


@pytest.fixture
def theirs(tmp_path):
    model = evaluate_diabetes(write_clinic(tmp_path / "other.csv", 1), threshold=0.6, **QUICK).model
    save_risk_model(model, tmp_path / "theirs.json")
    return tmp_path / "theirs.json"


def test_the_session_needs_no_qt():
    code = "import sys, ui.diabetes.session; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_every_way_out_asks_about_an_unsaved_analysis(
    window, tab, clinic, wait, answers, saved_pima
):
    tab.open_file(clinic)
    wait(tab.can_run)
    assert not tab.is_modified()
    tab.form.editor("compare").set_value(False)
    tab.run()
    wait(lambda: tab.can_save() and not tab.is_running())
    analysis = tab.analysis
    other = write_clinic(clinic.with_name("other.csv"), 1)
    QGuiApplication.clipboard().setText(other.read_text())
    for leave in (
        window.close,
        tab.open_example,
        tab.paste_table,
        lambda: tab.picker.open(other),
        lambda: window.open_file(saved_pima),
    ):
        answers.append("Cancel")
        leave()
        wait(lambda: not answers)
        assert window.isVisible() and tab.can_run()
        assert (tab.analysis, tab.input_paths()) == (analysis, [clinic])

    answers += ["Save", clinic.with_name("kept.blanket")]
    tab.open_file(other)
    wait(lambda: tab.analysis is None)
    assert (
        open_diabetes_analysis(clinic.with_name("kept.blanket")).cohort.table.source == "clinic.csv"
    )
    assert not tab.is_modified() and tab.project_path is None

    set_role(tab.columns, "age", "Not used")
    answers.append("Cancel")
    assert not window.close()
    assert "Save" not in answers.asked[-1][-1]


def test_the_threshold_and_population_apply_at_once_and_are_unsaved(project, answers, tmp_path):
    before = project.analysis.model
    assert not project.is_modified()
    threshold, population = map(project.form.editor, ("threshold", "population"))
    threshold.automatic.click()
    assert project.analysis.model.threshold == before.threshold
    project.pages.open_page("risk").slider.setValue(45)
    assert project.is_modified()
    threshold.automatic.click()
    population.set_value("adults in Leeds")
    assert project.is_modified()
    population.set_value("")
    assert not project.is_modified()
    assert project.analysis.model.origin == before.origin

    threshold.set_value(0.2)
    population.set_value("adults in Leeds")
    assert "adults in Leeds" in project.pages.open_page("patient").origin.text()
    assert project.save() and not project.is_modified()
    saved = open_diabetes_analysis(project.project_path).model
    assert (saved.threshold, saved.population) == (0.2, "adults in Leeds")


@pytest.mark.parametrize(
    ("control", "changed", "original"),
    [
        (lambda tab: form_of(tab, "smoker").role, "Not used", "Predictor"),
        (lambda tab: form_of(tab, "smoker").kind, "Ticks", "Category"),
        (lambda tab: tab.pages.open_page("columns").boxes["outcome_column"], "smoker", "diabetes"),
        (lambda tab: tab.pages.open_page("columns").boxes["positive"], "no", "yes"),
        (lambda tab: tab.pages.open_page("columns").boxes["id_column"], "None", "Patient ID"),
        (
            lambda tab: tab.form.editor("risk_model").control,
            "Calibrated Naive Bayes",
            "Logistic regression",
        ),
    ],
    ids=["role", "kind", "outcome", "positive", "id", "setting"],
)
def test_a_change_withholds_the_results_until_it_is_taken_back(
    project, wait, control, changed, original
):
    pages, status = project.pages, project.pages.status
    pages.open_page("patient")
    choose(control(project), changed)
    assert not project.can_save()  # Even before the table is prepared again.
    wait(project.can_run)
    assert not any(action.isEnabled() for action in project.export_actions())
    for name in PAGES:
        page = pages.open_page(name)
        assert status.run_button.isVisible() and "out of date" in status.stale.text()
        QGuiApplication.processEvents()
        assert bool(page and page.isVisible()) == (name not in USING)
    assert project.is_modified()

    choose(control(project), original)
    wait(project.can_run)
    assert project.can_save() and not project.is_modified()
    assert pages.open_page("patient").isVisible() and not status.isVisible()


def test_out_of_date_results_are_undone_or_run_again(project, wait):
    status, before = project.pages.status, project.analysis
    for way_back in (status.revert_button, status.run_button):
        set_role(project.pages.open_page("columns"), "age", "Not used")
        project.form.editor("folds").set_value(4)
        wait(project.can_run)
        assert "“Folds”" in status.stale.text()
        way_back.click()
        wait(lambda: project.can_save() and not project.is_running())
        assert (project.analysis is before) == (way_back is status.revert_button)
    assert [each.name for each in project.analysis.model.predictors] == ["waist", "smoker"]


def test_a_renamed_level_makes_the_results_out_of_date(project, wait):
    wait(lambda: project.source.reading.glances)
    form_of(project, "smoker").levels.tree.topLevelItem(0).setText(0, "never")
    wait(project.can_run)
    assert project.session.is_stale
    project.columns.form.reset_button.click()
    wait(project.can_run)
    assert project.can_save() and not project.is_modified()


def test_changes_made_during_a_run_count(project, wait):
    project.run()
    project.form.editor("seed").set_value(5)
    project.form.editor("threshold").set_value(0.4)
    wait(lambda: not project.is_running())
    assert not project.can_save()
    project.form.editor("seed").set_value(0)
    assert project.session.current.model.threshold == 0.4


def test_every_page_and_export_says_whose_model_it_is(project, theirs, clinic, wait, answers):
    pages, status, mine = project.pages, project.pages.status, project.analysis.model
    page = pages.open_page("file")
    page.picker.open(clinic)
    wait(lambda: page.scoring)
    my_risks = page.scoring.risks.risk
    project.open_file(theirs)
    wait(lambda: page.scoring and page.scoring.model.threshold == 0.6)
    assert not np.allclose(page.scoring.risks.risk, my_risks)
    for name in PAGES:
        pages.open_page(name)
        shown = status.model.text().split("”")[0]
        assert status.model.isVisible()
        assert shown.endswith("theirs.json" if name in USING else "clinic.csv")

    project.form.editor("folds").set_value(4)
    assert (
        pages.open_page("file").isVisible() and not status.stale.isVisible()
    )  # Theirs is not out of date.
    status.revert_button.click()

    written = clinic.with_name("written.json")
    for name, threshold in {"Opened model": 0.6, "Your model": mine.threshold}.items():
        choose(status.choice, name)
        answers.append(written)
        export(project, "Risk Model")
        assert json.loads(written.read_text())["threshold"] == threshold

    wait(lambda: page.scoring)
    answers.append(clinic.with_name("risks.csv"))
    page.export_button.click()
    risks = pd.read_csv(clinic.with_name("risks.csv"))["risk"]
    np.testing.assert_allclose(risks, my_risks, atol=1e-6)
    choose(status.choice, "Opened model")
    assert page.scoring is None
    wait(lambda: page.scoring and page.scoring.model.threshold == 0.6)
