import json
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from blanket_desktop import effects, evaluate_diabetes, patient_risk
from blanket_desktop.diabetes.cohort.pooling import likely_range
from blanket_desktop.diabetes.folds import cross_validate, make_folds
from blanket_desktop.diabetes.learners import logistic, logit
from blanket_desktop.diabetes.risk.calibration import RiskCheck
from blanket_desktop.diabetes.risk.fitting import fit_equation, risk_learner
from blanket_desktop.diabetes.risk.penalised import FREE, fit_penalised
from blanket_desktop.storage.model import model_state


def drawn(random, log_odds):
    return random.logistic(size=len(log_odds)) < log_odds


def validated(values, labels):
    folds = make_folds(labels, np.arange(len(labels)), 5, 0)
    scores = cross_validate(risk_learner("logistic", 1), values, labels, folds).scores
    return RiskCheck(labels, logistic(scores))


def test_the_fit_is_statsmodels_at_the_same_penalties():
    random = np.random.default_rng(0)
    design = sm.add_constant(random.normal(size=(400, 3)))
    labels = drawn(random, design @ [-1, 1, 0.3, 0])
    free = fit_penalised(design, labels, np.array([FREE, FREE, FREE, 0]), 1, 1.0)
    peer = sm.GLM(labels * 1.0, design, sm.families.Binomial())
    expected = peer.fit_regularized(alpha=free.penalties / 400, L1_wt=0).params
    np.testing.assert_allclose(free.weights, expected, atol=2e-3)
    covariance = np.linalg.inv(np.diag(free.penalties) - peer.hessian(expected))
    np.testing.assert_allclose(free.covariance, covariance, atol=2e-4)


def test_odds_ratios_of_a_large_sample_are_statsmodels_in_natural_units():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"Age": random.normal(50, 10, 6000), "Smoker": random.random(6000) < 0.3})
    labels = drawn(random, 0.06 * (frame.Age - 60) + 0.8 * frame.Smoker)
    model = evaluate_diabetes(frame.assign(Outcome=labels), compare=False, folds=2).model
    peer = sm.Logit(labels, sm.add_constant(frame * [0.1, 1])).fit(disp=0)
    expected = np.exp(np.column_stack([peer.params, peer.conf_int()]))
    age, smoker = effects(model)
    assert age.odds_ratios["per 10 years"] == pytest.approx(expected[1], rel=0.01)
    assert next(iter(smoker.odds_ratios.values())) == pytest.approx(expected[2], rel=0.01)


def test_intervals_of_weights_and_risks_cover_the_truth():
    random, truth = np.random.default_rng(0), np.array([1.0, 0.5, -0.3, 0.2, 0])
    weights, risks = [], []
    for _ in range(300):
        values, asked = random.normal(size=(500, 5)), random.normal(size=(5, 5))
        equation = fit_equation(values, drawn(random, values @ truth - 1), "logistic")
        z = equation.z_scores(np.vstack([np.zeros(5), np.eye(5)]))
        scores, design = equation.terms(z).sum(axis=1), equation.design(z)
        errors = equation.standard_errors(design[1:] - design[0])
        weights.append(np.abs(scores[1:] - scores[0] - truth) < 1.96 * errors)
        low, high = equation.interval(asked, equation.risks(asked)[0])
        risks.append((logit(low) < asked @ truth - 1) & (asked @ truth - 1 < logit(high)))
    assert 0.92 <= np.mean(weights) <= 0.98
    assert 0.92 <= np.mean(risks) <= 0.98


def test_many_weak_predictors_are_shrunk_until_the_risks_come_true():
    random = np.random.default_rng(0)
    values = random.normal(size=(3000, 60))
    check = validated(values, drawn(random, values @ random.normal(0, 0.08, 60) - 2))
    assert 0.85 <= check.slope.value <= 1.2


def test_only_a_real_curve_gets_a_spline_and_only_real_skew_a_logarithm():
    random = np.random.default_rng(0)
    values = np.column_stack([random.normal(10, 1, (2000, 2)), random.lognormal(3, 0.8, 2000)])
    truth = (values[:, 0] - 10) ** 2 + values[:, 1] - 12
    labels = drawn(random, truth)
    equation = fit_equation(values, labels, "logistic")
    assert [each.term for each in equation.splines] == [0]
    assert equation.logged.tolist() == [False, False, True]
    assert validated(values, labels).auc.value > RiskCheck(labels, logistic(truth)).auc.value - 0.01


def test_shuffled_outcomes_leave_the_auc_near_a_half(pima_analysis):
    cohort, random = pima_analysis.cohort, np.random.default_rng(0)
    checks = [validated(cohort.risk_inputs(), random.permutation(cohort.labels)) for _ in range(10)]
    assert np.mean([each.auc.value for each in checks]) == pytest.approx(0.5, abs=0.025)


def test_a_step_with_blanks_stays_calibrated():
    random = np.random.default_rng(0)
    values = random.normal(size=(4000, 2))
    labels = drawn(random, 4 * np.maximum(values[:, 0] - 0.5, 0) + values[:, 1] - 3)
    values[::3, 0] = np.nan
    check = validated(values, labels)
    for rows in (slice(0, None, 3), slice(1, None, 3)):
        assert not RiskCheck(labels[rows], check.risks[rows]).faults


def test_few_new_patients_are_beyond_a_small_cohorts_range_and_no_extreme_moves_it():
    random, normal = np.random.default_rng(0), NormalDist(100, 10)
    ranges = [likely_range(random.normal(100, 10, 150)) for _ in range(200)]
    assert np.mean([normal.cdf(low) + 1 - normal.cdf(high) for low, high in ranges]) < 0.02
    column = np.sort(random.normal(100, 10, 150))
    assert likely_range(np.r_[1, column[1:-1], 999]) == likely_range(column)
    assert likely_range(np.arange(100) % 5 + 1.0) == (1, 5)


@pytest.mark.parametrize("kind", ["logistic", "naive_bayes"])
def test_a_risk_has_an_interval_apart_from_its_blanks(kaggle, kind):
    patient = kaggle.iloc[3, :8].to_dict() | {"Glucose": 150}
    widths = []
    for frame in (kaggle[:150], kaggle):
        model = evaluate_diabetes(frame, compare=False, folds=2, risk_model=kind).model
        found = patient_risk(model, patient)
        assert found.interval[0] < found.risk < found.interval[1] and found.blank_range is None
        widths.append(np.ptp(logit(np.array(found.interval))))
    assert widths[1] < widths[0]
    blank = patient_risk(model, patient | {"Glucose": None})
    assert np.ptp(blank.blank_range) > np.ptp(blank.interval)


def test_the_documented_equation_gives_the_risk(pima_analysis):
    model = pima_analysis.model
    saved = json.loads(json.dumps(model_state(model)))["equation"]
    splines = {each["term"]: each for each in saved["splines"]}
    assert splines
    for patient in ([2, 150, 70, 30, 120, 24, 0.4, 35], [2, 290, 70, 30, 120, 75, 0.4, 95]):
        total = saved["intercept"]
        for term, value in enumerate(patient):
            x = np.array([value, saved["low"][term], saved["high"][term]])
            x = np.log1p(x) if saved["logged"][term] else x
            z, low, high = (x - saved["centre"][term]) / saved["scale"][term]
            if spline := splines.get(term):
                edge = min(max(z, low), high)
                total += np.maximum(edge - spline["knots"], 0) ** 3 @ spline["cubic"]
                total += spline["beyond"][int(z > high)] * (z - edge)
                z = edge
            total += saved["linear"][term] * z
        inputs = {each.name: value for each, value in zip(model.predictors, patient, strict=True)}
        assert patient_risk(model, inputs).risk == pytest.approx(1 / (1 + np.exp(-total)))


def test_with_blanks_an_interval_covers_the_mean_risk():
    random, truth, covered = np.random.default_rng(0), np.array([2, 1.5, -0.3, 0.2]), []
    unknown = np.linalg.norm(truth[:2]) * random.normal(size=20_000)
    for _ in range(40):
        values, asked = random.normal(size=(500, 4)), random.normal(size=(10, 4))
        equation = fit_equation(values, drawn(random, values @ truth - 1), "logistic")
        asked[:, :2] = np.nan
        risks = logistic((asked[:, 2:] @ truth[2:] - 1)[:, None] + unknown).mean(axis=1)
        low, high = equation.interval(asked, equation.risks(asked)[0])
        covered.append((low < risks) & (risks < high))
    assert np.mean(covered) >= 0.95


def test_an_extreme_value_does_not_make_the_blanks_extreme_and_says_what_to_do():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"Marker": random.normal(50, 5, 600)})
    frame["Bystander"] = frame.Marker + random.normal(0, 5, 600)
    frame["Outcome"] = drawn(random, (frame.Marker - 55) / 5)
    model = evaluate_diabetes(frame, compare=False, folds=2).model
    edge = model.range_of(1)[1]
    at_edge, near, far = (patient_risk(model, {"Bystander": edge * by}) for by in (1, 1.1, 6))
    moved = logit(np.array(near.blank_range)) - logit(np.array(at_edge.blank_range))
    assert moved == pytest.approx(
        np.log(near.odds_factors["Bystander"] / at_edge.odds_factors["Bystander"])
    )
    assert "leave it blank" in far.notes[0] and "leave it blank" not in near.notes[0]
    assert far.interval_text.endswith("to over 99%")
