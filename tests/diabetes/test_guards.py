"""No sick patient is cleared: beyond the range, in another unit, or in the diagnostic range."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from blanket_desktop.api.patients import evaluate_diabetes, score_patients
from blanket_desktop.data.variable import Variable
from blanket_desktop.diabetes import wording
from blanket_desktop.diabetes.cohort.check import check_data
from blanket_desktop.diabetes.cohort.diagnostic import diagnostic_notes, predicts_diabetes
from blanket_desktop.diabetes.cohort.outcome import Outcome
from blanket_desktop.diabetes.risk.fitting import fit_equation
from blanket_desktop.diabetes.risk.patient import patient_risk
from blanket_desktop.errors import BlanketError
from blanket_desktop.exports.study.development import diabetes_report_html
from blanket_desktop.exports.study.metrics import analysis_metrics
from blanket_desktop.exports.study.results import write_risks
from blanket_desktop.storage.model import load_risk_model


def model_of(name, values, outcome="Diabetes"):
    labels = np.random.default_rng(1).random(len(values)) < 0.3
    return evaluate_diabetes({name: values, outcome: labels}, compare=False, folds=2).model


def around(typical):
    return typical * np.random.default_rng(0).normal(1, 0.06, 120)


def test_patients_beyond_the_range_are_scored_flagged_and_validated(kaggle, inputs):
    # Most of these rows are Pima's own, which only a model of the others can be tested on.
    taken = pd.read_csv(inputs / "high_glucose.csv").DiabetesPedigreeFunction
    others = kaggle[~kaggle.DiabetesPedigreeFunction.isin(taken)]
    model = evaluate_diabetes(others, compare=False, folds=2).model
    scoring = score_patients(model, inputs / "high_glucose.csv")
    assert scoring.scored == len(scoring.validation.labels) == 100
    assert set(scoring.risks.flags[:10]) == {"yes"}
    assert all("extrapolated" in scoring.risks.note(row) for row in range(10))


@pytest.mark.parametrize("kind", ["logistic", "naive_bayes"])
@pytest.mark.parametrize("spread", [0.3, 3])
def test_the_risk_keeps_its_direction_beyond_the_range(kind, spread):
    random = np.random.default_rng(0)
    values = np.r_[random.normal(0, 1, 400), random.normal(1.5, spread, 400)]
    equation = fit_equation(values[:, None], np.arange(800) >= 400, kind)
    for edge, side in ((equation.high, 1), (equation.low, -1)):
        log_odds = equation.terms(equation.z_scores(edge + side * np.arange(20.0)[:, None]))[:, 0]
        # Where a U-shaped risk rises towards the low end, it goes on rising.
        is_rising = side > 0 or (kind, spread) == ("logistic", 3)
        assert ((np.diff(log_odds) > 0) == is_rising).all()


def test_one_cell_in_another_unit_is_queried_and_disables_nothing(inputs):
    analysis = evaluate_diabetes(inputs / "one_mmol.csv", compare=False, folds=2)
    (query,) = check_data(analysis.cohort).queries
    assert "line 7" in query and "6.4" in query and "mmol/L" in query
    assert "in another unit" in analysis_metrics(analysis)["notices"][0]
    assert "line 7" not in diabetes_report_html(analysis)
    assert "270 mg/dL" in patient_risk(analysis.model, {"Glucose": 15}).notes[0]
    assert score_patients(analysis.model, inputs / "one_mmol.csv").is_training


@pytest.mark.parametrize(
    ("name", "typical", "extreme", "wrong"),
    [
        ("FPG", 5.5, 30, 99),
        ("Glucose", 100, 700, 15),
        ("HbA1c", 5.6, 15, 48),
        ("HbA1c", 38, 130, 6.8),
        ("totChol", 220, 600, 5.2),
        ("Height", 1.7, 2.1, 170),
        ("Height (cm)", 170, 130, 66),
        ("Creatinine", 80, 700, 1.1),
        ("BMI", 28, 70, 280),
        ("Sodium", 140, 105, 1400),
    ],
)
def test_the_extreme_is_scored_and_another_unit_is_not(name, typical, extreme, wrong):
    model = model_of(name, np.r_[around(typical), wrong])
    found = patient_risk(model, {name: extreme})
    assert found.risk is not None and found.extrapolated
    found = patient_risk(model, {name: wrong})
    assert found.risk is found.flagged is None


def test_a_whole_column_of_pounds_is_refused():
    model = model_of("Weight", around(78))
    assert score_patients(model, {"Weight": around(172)}).scored == 0
    assert score_patients(model, {"Weight": around(125)}).scored == 120


def test_a_version_1_model_keeps_its_risks_and_gains_the_guards(inputs):
    model = load_risk_model(inputs.parent / "risk_model_v1_bayes.json")
    complete = {"Glucose": 190, "BMI": 46, "Age": 59, "Comments": "ok"}
    assert patient_risk(model, complete).risk == pytest.approx(0.927704986)
    partial = patient_risk(model, {"Glucose": 80, "Comments": "seen"})
    assert partial.risk == pytest.approx(0.162270432)
    assert patient_risk(model, {"Glucose": 15}).risk is None
    assert patient_risk(model, complete | {"Glucose": 300}).risk > 0.93


@pytest.mark.parametrize(
    ("names", "below", "at"),
    [
        ("HbA1c,HBA1C_level,A1C (%),hgba1c,Glycated haemoglobin,HbA1c at 12 months", 6.4, 6.5),
        ("HbA1c,hba1c_mmol_mol,HbA1c IFCC,Hémoglobine glyquée", 47, 48),
        ("FPG,fbs,FastingBloodSugar,Glucose (fasting),glucose_fasting_mgdl,OGTT 0h", 125, 126),
        ("FBG,Fasting plasma glucose (mmol/L),Nüchternglukose,Glucosa en ayunas", 6.9, 7),
        ("Glycémie à jeun (g/L)", 1.25, 1.26),
        ("Glucose,RBS,blood_glucose_level,Non-fasting glucose,2hPG,PPBS,max_glu_serum", 199, 200),
        ("Random glucose,BSL,Post-load glucose mmol/L", 11, 11.1),
    ],
)
def test_the_diagnostic_range_begins_at_the_published_limit(names, below, at):
    for name in names.split(","):
        notes = diagnostic_notes(name, np.array([below, at, np.nan, 0]))
        assert (notes != "").tolist() == [False, True, False, False], name


@pytest.mark.parametrize(
    "name",
    [
        "Urine glucose",
        "glucosuria",
        "HbA1c change",
        "Sugar intake",
        "Years with high glucose",
        "Hb",
    ],
)
def test_other_columns_are_not_diagnostic(name):
    assert not diagnostic_notes(name, np.array([15.0, 250])).any()


@pytest.mark.parametrize(
    ("column", "values", "expected"),
    [
        ("T2DM", ("0", "1"), True),
        ("Group", ("control", "T2D"), True),
        ("Outcome", ("0", "1"), True),
        ("Outcome", ("lived", "died"), False),
        ("Diabetes", ("yes", "no"), False),
        ("Diabetic retinopathy", ("0", "1"), False),
        ("Stroke", ("0", "1"), False),
    ],
)
def test_which_outcomes_are_diabetes(column, values, expected):
    outcome = Outcome(column, values, ("Negative", "Positive"))
    assert predicts_diabetes(outcome, [Variable("FPG", "FPG")]) is expected


def test_a_diagnostic_value_is_flagged_whatever_else_is_true(tmp_path):
    model = replace(model_of("BMI", around(28)), threshold=0.99)
    table = {"BMI": [28, 280, 28, 280], "HbA1c": ["6,8 %", ">14", "pending", "5.2"]}
    write_risks(score_patients(model, table), tmp_path / "risks.csv")
    risks = pd.read_csv(tmp_path / "risks.csv")
    assert risks.flagged.tolist() == ["yes", "yes", "no", "check"]
    assert set(risks.risk_shown[:2]) == {"in the diagnostic range"}
    assert risks.note[1].startswith("HbA1c 14 is in the diagnostic range")
    assert patient_risk(model, {"BMI": 280, "HbA1c": 48}).flagged
    assert score_patients(model_of("BMI", around(28), "Stroke"), table).risks.diagnostic[0] == ""


def test_pima_gives_no_risk_from_a_fasting_glucose(pima_analysis, kaggle):
    model = pima_analysis.model
    low, high = (patient_risk(model, {"Fasting glucose": each, "BMI": 34}) for each in (110, 126))
    assert low.risk is low.flagged is high.risk is None
    assert high.flagged and "126 mg/dL" in high.diagnostic
    assert not patient_risk(model, {"Glucose": 150, "BMI": 34}).diagnostic
    with pytest.raises(BlanketError, match="fasting"):
        score_patients(model, kaggle.rename(columns={"Glucose": "Glucose (fasting)"}))


def test_an_accuracy_that_finds_nobody_is_no_success(inputs, pima_analysis):
    analysis = evaluate_diabetes(inputs / "short_questionnaire.csv", compare=False, folds=3)
    cases, first = analysis.cohort.class_sizes[1], wording.headlines(analysis)[0]
    assert not first.is_success and "no better than always answering no" in first.detail
    assert f"Finds 0 of {cases} cases" in first.detail
    assert 'class="tile stressed"' not in diabetes_report_html(analysis)
    figures = analysis_metrics(analysis)["results"]["pipeline"]
    assert figures["always_no_accuracy"] == 1 - cases / 2000 and not figures["beats_guessing"]
    assert [each.is_success for each in wording.headlines(pima_analysis)] == [True, False, False]
