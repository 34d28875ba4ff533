import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from blanket_desktop.api.patients import evaluate_diabetes, score_patients
from blanket_desktop.diabetes.cohort.predictors import measured
from blanket_desktop.diabetes.learners import logistic
from blanket_desktop.diabetes.risk.blanks import fit_normal
from blanket_desktop.diabetes.risk.fitting import fit_equation
from blanket_desktop.diabetes.risk.patient import patient_risk
from blanket_desktop.errors import BlanketError
from blanket_desktop.storage.model import load_risk_model, model_state, restore_model

SAVED_MODEL = Path(__file__).parents[1] / "data" / "risk_model_v1.json"
PATIENT = {
    "preg": 2,
    "plas": 150,
    "pres": 70,
    "skin": 30,
    "insu": 120,
    "mass": 24,
    "pedi": 0.4,
    "age": 35,
}


@pytest.fixture
def model(pima_analysis):
    return pima_analysis.model


def test_the_risk_model_discriminates_and_is_calibrated(pima_analysis):
    check = pima_analysis.risk_check
    assert check.auc.value >= 0.83
    assert check.brier.value <= 0.16
    assert 0.9 <= check.slope.value <= 1.1


def test_naive_bayes_is_calibrated_too(kaggle):
    check = evaluate_diabetes(kaggle, risk_model="naive_bayes", compare=False).risk_check
    assert check.auc.value >= 0.82
    assert 0.9 <= check.slope.value <= 1.1


def test_the_covariance_is_recovered_although_blanks_depend_on_another_column():
    truth = np.array([[1, 0.7, 0.2], [0.7, 1, 0], [0.2, 0, 1]])
    rows = np.random.default_rng(0).multivariate_normal(np.zeros(3), truth, 5000)
    complete = rows.copy()
    rows[rows[:, 0] > 0.5, 1] = np.nan
    mean, covariance = fit_normal(rows)
    np.testing.assert_allclose(mean, complete.mean(axis=0), atol=0.04)
    np.testing.assert_allclose(covariance, np.cov(complete.T), atol=0.04)


@pytest.mark.parametrize(("kind", "tolerance"), [("logistic", 0.005), ("naive_bayes", 0.01)])
def test_a_blank_gives_the_mean_risk_over_what_it_could_be(pima_analysis, kind, tolerance):
    cohort = pima_analysis.cohort
    equation = fit_equation(measured(cohort.predictors, cohort.values), cohort.labels, kind)
    patient = np.array([[*PATIENT.values()]])
    blank = np.isin(np.arange(8), [1, 5])
    patient[0, blank] = np.nan
    z, mean, covariance = equation.z_scores(patient)[0], equation.mean, equation.covariance
    gain = covariance[blank][:, ~blank] @ np.linalg.inv(covariance[~blank][:, ~blank])
    draws = np.tile(z, (100_000, 1))
    draws[:, blank] = np.random.default_rng(0).multivariate_normal(
        mean[blank] + gain @ (z - mean)[~blank],
        covariance[blank][:, blank] - gain @ covariance[~blank][:, blank],
        len(draws),
    )
    expected = logistic(equation.intercept + equation.terms(draws).sum(axis=1)).mean()
    assert equation.risks(patient)[0][0] == pytest.approx(expected, abs=tolerance)


def test_a_patient_gets_a_risk_its_side_and_its_reasons(model):
    found = patient_risk(model, PATIENT)
    assert found.flagged == (found.risk >= 0.3)
    assert found.odds_factors["Two-hour plasma glucose"] > 1 > found.odds_factors["Body mass index"]
    assert not found.notes
    assert patient_risk(model, PATIENT | {"plas": 190, "mass": 50}).text == "over 80%"
    assert "Pima heritage" in model.origin
    assert "not a diagnosis" in model.origin


@pytest.mark.parametrize("blank", [None, "", 0])
def test_a_blank_is_named_with_the_range_it_leaves(model, blank):
    found = patient_risk(model, PATIENT | {"plas": blank})
    assert "Not measured: Two-hour plasma glucose" in found.notes[0]
    assert "either side" in found.notes[1]
    assert "Two-hour plasma glucose" not in found.odds_factors


def test_another_unit_or_no_input_gets_no_number(model):
    found = patient_risk(model, PATIENT | {"plas": 7.8})
    assert found.risk is found.flagged is None
    assert "mmol/L, it is 140 mg/dL" in found.notes[0]
    assert patient_risk(model, {}).notes == ("Every input is blank.",)
    with pytest.raises(BlanketError, match="no input “glucos”"):
        patient_risk(model, {"glucos": 120})


def test_categories_are_matched_by_meaning(clinic):
    model = evaluate_diabetes(clinic, compare=False).model
    patient = {"fasting_glucose": 6.5, "Age": 50, "Smoking": "FORMER."}
    risks = [patient_risk(model, patient | {"Thirst": answer}).risk for answer in ("y", 1, "no")]
    assert risks[0] == risks[1] > risks[2]
    assert "“pipe” is not among" in patient_risk(model, patient | {"Smoking": "pipe"}).notes[0]


def test_a_file_is_matched_by_name_and_its_outcomes_validate_the_model(kaggle):
    model = evaluate_diabetes(kaggle[:500], compare=False).model
    new = kaggle[500:].rename(
        columns={"Glucose": "plas", "Age": "age (years)", "Outcome": "Diabetes"}
    )
    new["Diabetes"] = new.Diabetes.map({0: "no", 1: "yes"})
    scoring = score_patients(model, new[new.columns[::-1]])
    risks, scored = scoring.risks.risk, scoring.risks.refusals == ""
    assert risks[0] == pytest.approx(patient_risk(model, kaggle.iloc[500, :8].to_dict()).risk)
    expected = roc_auc_score(kaggle.Outcome[500:][scored], risks[scored])
    assert scoring.validation.auc.value == pytest.approx(expected)
    assert np.isnan(risks[~scored]).all()
    assert score_patients(model, new.drop(columns="Diabetes")).validation is None


def test_outcomes_that_are_unclear_are_not_guessed(kaggle):
    model = evaluate_diabetes(kaggle[:200], compare=False, folds=2).model
    coded = kaggle.assign(Outcome=kaggle.Outcome + 1)[200:]
    assert score_patients(model, coded).validation is None
    found = score_patients(model, coded, positive=2).validation
    assert found.labels.sum() == kaggle.Outcome[200:].sum()


def test_fasting_glucose_is_not_taken_for_the_two_hour_value(model, kaggle):
    with pytest.raises(BlanketError, match=r"lacks columns.*plas"):
        score_patients(model, kaggle.rename(columns={"Glucose": "Fasting Glucose"}))
    assert "not a fasting value" in score_patients(model, kaggle).notices[0].text


def test_a_saved_model_gives_the_same_risks(model, kaggle):
    text = json.dumps(model_state(model))
    before, after = (
        score_patients(each, kaggle) for each in (model, restore_model(json.loads(text)))
    )
    assert before.risks.risk.tolist() == after.risks.risk.tolist()
    assert patient_risk(replace(model, threshold=0.01), PATIENT).flagged


def test_a_version_1_model_still_opens():
    assert patient_risk(load_risk_model(SAVED_MODEL), PATIENT).risk == pytest.approx(
        0.324565, abs=1e-6
    )


def test_a_newer_or_foreign_file_is_refused(tmp_path):
    path = tmp_path / "model.json"
    text = SAVED_MODEL.read_text()
    for content, message in [
        (text.replace('"version": 1', '"version": 3'), "newer"),
        (text[:500], "damaged"),
        ('{"rows": 768}', "not a risk model"),
        ("[" * 100_000, "not a risk model"),
    ]:
        path.write_text(content)
        with pytest.raises(BlanketError, match=message):
            load_risk_model(path)
    with pytest.raises(BlanketError, match="could not be opened"):
        load_risk_model(tmp_path / "absent.json")


@given(st.data(), st.sampled_from([None, -1, 0, "x", [], {}, [[1]], float("nan"), 1e300, True]))
def test_any_damaged_value_gives_our_error_or_a_usable_model(tmp_path_factory, data, damage):
    part = state = json.loads(SAVED_MODEL.read_text())
    while True:
        key = data.draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
        if not (isinstance(part[key], dict | list) and part[key] and data.draw(st.integers(0, 3))):
            break
        part = part[key]
    part[key] = damage
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    path.write_text(json.dumps(state))
    try:
        found = patient_risk(load_risk_model(path), {"plas": 120})
    except BlanketError as problem:
        assert "damaged" in str(problem) or "no input" in str(problem)
    else:
        assert found.risk is None or 0 <= found.risk <= 1


def test_the_training_patients_are_recognised_in_any_order(clinic, model, kaggle):
    own = evaluate_diabetes(clinic, compare=False).model
    for scoring in (score_patients(own, clinic[::-1]), score_patients(model, kaggle[::-1])):
        assert scoring.is_training and scoring.validation is None


@pytest.mark.parametrize("spellings", [("F", "T"), ("False", "True")])
def test_f_beside_t_means_false(clinic, spellings):
    thirst = [spellings["y" in answer.lower()] for answer in clinic.Thirst]
    model = evaluate_diabetes(clinic.assign(Thirst=thirst), compare=False).model
    risks = [patient_risk(model, {"Thirst": each}).risk for each in ("F", "False", "T", "True")]
    assert risks[0] == risks[1] < risks[2] == risks[3]
