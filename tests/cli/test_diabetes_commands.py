import json

import pandas as pd
import pytest

from blanket_desktop.cli import main
from blanket_desktop.diabetes.pima import EXAMPLE

FIGURES = "scored tp fp tn fn accuracy sensitivity specificity precision f_measure error_rate auc"


def blanket(*arguments):
    return main([str(argument) for argument in arguments])


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    assert blanket("diabetes", EXAMPLE, "--out", folder, "--no-compare") == 0
    return folder


def test_diabetes_writes_what_scripts_rely_on(results):
    metrics = json.loads((results / "metrics.json").read_text())
    assert list(metrics["results"]) == [
        "naive_bayes",
        "pipeline",
        "pipeline_paper_protocol",
        "risk_model",
    ]
    assert all(set(FIGURES.split()) <= set(each) for each in metrics["results"].values())
    patients = pd.read_csv(results / "patients.csv")
    assert len(patients) == metrics["rows"] == 768
    assert (patients.removed_at == "kept").sum() == metrics["kept"][2]
    assert (patients.removed_at != "hardness").sum() == metrics["kept"][0]
    assert patients.cluster.count() == metrics["kept"][1]
    assert patients[["kdn", "ds", "dcp", "cl", "cld", "risk"]].notna().all(axis=None)
    found = (patients.risk >= 0.3) & (patients["class"] == "tested_positive")
    assert found.sum() == metrics["results"]["risk_model"]["tp"]
    assert sum(fold["tp"] for fold in metrics["results"]["risk_model"]["folds"]) == found.sum()
    assert "Participant flow" in (results / "report.html").read_text(encoding="utf-8")


def test_risk_scores_each_row_or_says_why_not(results, tmp_path, capsys):
    table = tmp_path / "new.csv"
    table.write_text(
        "ID,Age,BMI,Glucose,Insulin,SkinThickness,BloodPressure,Pregnancies,DiabetesPedigreeFunction\n"
        "007,50,33.6,148,100,35,72,6,0.627\n"
        "008,50,33.6,,100,35,72,6,0.627\n"
        "009,50,33.6,8.2,100,35,72,6,0.627\n"
    )
    assert blanket("risk", results / "model.json", table, "--out", tmp_path / "out") == 0
    risks = pd.read_csv(tmp_path / "out" / "risks.csv", dtype={"ID": str})
    assert risks.ID.tolist() == ["007", "008", "009"]
    assert risks.risk[0] > 0.5
    assert risks.risk_low[1] < risks.risk[1] < risks.risk_high[1]
    assert pd.isna(risks.risk[2])
    assert "mmol/L" in risks.note[2]
    assert "not a diagnosis" in capsys.readouterr().out


def test_risk_does_not_validate_on_the_training_patients(results, tmp_path, capsys):
    assert blanket("risk", results / "model.json", EXAMPLE, "--out", tmp_path) == 0
    summary = json.loads((tmp_path / "validation.json").read_text())
    assert summary["training_patients"] and summary["validation"] is None
    assert "patients that the model learnt from" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--outcome-column", "age"], "needs exactly two"),
        (["--outcome-column", "nothing"], "no column “nothing”"),
        (["--positive", "maybe"], "tested_positive"),
        (["--attributes", "height"], "Cannot cluster on “height”"),
        (["--folds", "1"], "Folds"),
    ],
)
def test_a_problem_exits_2_and_leaves_nothing(tmp_path, capsys, options, cause):
    assert blanket("diabetes", EXAMPLE, "--out", tmp_path / "out", *options) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_an_input_is_never_overwritten(results, capsys):
    before = (results / "patients.csv").read_bytes()
    assert blanket("diabetes", results / "patients.csv", "--out", results) == 2
    assert "never overwritten" in capsys.readouterr().err
    assert (results / "patients.csv").read_bytes() == before


def test_a_saved_analysis_gives_its_table_and_report_again(results, tmp_path):
    for name in ("patients.csv", "report.html"):
        out = tmp_path / f"again-{name}"
        assert main(["report", str(results / "analysis.blanket"), "--out", str(out)]) == 0
        assert out.read_bytes() == (results / name).read_bytes()
