import io
import zipfile
from pathlib import Path

import numpy as np
import pytest

from blanket_desktop.api.patients import evaluate_diabetes
from blanket_desktop.data.guidance import Guidance
from blanket_desktop.data.opening import open_table, understand
from blanket_desktop.diabetes.pima import EXAMPLE
from blanket_desktop.errors import BlanketError
from blanket_desktop.exports.study.development import diabetes_report_html
from blanket_desktop.exports.study.metrics import analysis_metrics
from blanket_desktop.exports.study.results import write_patients
from blanket_desktop.readers.tables.read import grid_from
from blanket_desktop.storage.analysis import open_diabetes_analysis, save_diabetes_analysis

SAVED = Path(__file__).parents[1] / "data" / "diabetes_v1.blanket"
MARKUP = "<img src=x>"


@pytest.fixture(scope="module")
def analysis():
    pima = open_table(EXAMPLE)
    columns = {name: list(pima.texts(name)[:90]) for name in ("plas", "mass", "age", "class")}
    columns["class"][4] = ""
    columns |= {"ID": [f"=Secret{row:03}" for row in range(90)], MARKUP: ["a", MARKUP, "c"] * 30}
    columns["risk"] = ["low"] * 90
    return evaluate_diabetes(
        understand(grid_from(columns, MARKUP), Guidance()), folds=3, learner_hardness=True
    )


def test_saving_and_reopening_changes_nothing(analysis, tmp_path):
    save_diabetes_analysis(analysis.with_choices(0.42, ""), tmp_path / "saved.blanket")
    reopened = open_diabetes_analysis(tmp_path / "saved.blanket")
    assert analysis_metrics(reopened) == analysis_metrics(analysis.with_choices(0.42, ""))
    assert diabetes_report_html(reopened) == diabetes_report_html(analysis.with_choices(0.42, ""))
    write_patients(analysis, tmp_path / "before.csv")
    write_patients(reopened, tmp_path / "after.csv")
    assert (tmp_path / "before.csv").read_bytes() == (tmp_path / "after.csv").read_bytes()


def test_a_version_1_analysis_still_opens():
    saved = open_diabetes_analysis(SAVED)
    assert analysis_metrics(saved)["kept"] == [55, 43, 37]
    assert saved.cohort.table.texts("plas")[0] == "148"
    assert "Two-hour plasma glucose" in diabetes_report_html(saved)


@pytest.mark.parametrize("member", ["fates.npy", "rows.npy", "pipeline/folds.npy", "groups.npy"])
def test_numbers_that_do_not_fit_mean_a_damaged_file(tmp_path, member):
    with zipfile.ZipFile(SAVED) as old, zipfile.ZipFile(tmp_path / "bad.blanket", "w") as new:
        for name in old.namelist():
            with new.open(name, "w") as file:
                if name == member:
                    np.save(file, np.load(io.BytesIO(old.read(name))) + 10**6)
                else:
                    file.write(old.read(name))
    with pytest.raises(BlanketError, match="damaged"):
        open_diabetes_analysis(tmp_path / "bad.blanket")


def test_the_patients_table_keeps_every_row_and_runs_no_formula(analysis, tmp_path):
    write_patients(analysis, tmp_path / "patients.csv")
    table = open_table(tmp_path / "patients.csv")
    assert len(table) == 90
    assert "'=Secret000" in (tmp_path / "patients.csv").read_text(encoding="utf-8")
    assert table.texts("removed_at")[4] == "set_aside"
    assert table.texts("risk (2)")[0] == "low"
    np.testing.assert_allclose(
        np.delete(table.values(table["risk"]), 4), analysis.risk_check.risks, atol=1e-6
    )
    write_patients(analysis, tmp_path / "patients.xlsx")
    assert open_table(tmp_path / "patients.xlsx").texts("ID")[0] == "=Secret000"


def test_the_report_covers_tripod_and_shows_no_markup_and_no_patient(analysis):
    page = diabetes_report_html(analysis)
    topics = "Participant flow,Baseline table,missing data,Methods,Discrimination,Calibration"
    for topic in [*topics.split(","), "Threshold", "The full model", "Limits", "&lt;img src=x&gt;"]:
        assert topic in page
    assert page.index("Accuracy on all patients") < page.index("Shuffled-outcome control")
    for unwanted in (MARKUP, "Secret", "<script", "://"):
        assert unwanted not in page


@pytest.mark.parametrize("positives", [2, 58])
def test_the_report_is_drawn_however_lopsided_the_classes(positives):
    table = open_table({"x": np.arange(60) * 7 % 60 / 3, "outcome": np.arange(60) < positives})
    page = diabetes_report_html(evaluate_diabetes(table, folds=2, compare=False))
    assert page.count("<svg") == 6
    assert "only one class left" in page
