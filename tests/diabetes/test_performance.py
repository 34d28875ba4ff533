import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from blanket_desktop.diabetes.cohort.outcome import Outcome
from blanket_desktop.diabetes.folds import UNSCORED, Predictions
from blanket_desktop.diabetes.learners import logistic, logit
from blanket_desktop.diabetes.performance import area_under_roc, assess, roc_curve
from blanket_desktop.diabetes.risk.calibration import RiskCheck
from blanket_desktop.diabetes.wording import too_few


def predictions(labels, scores):
    return Predictions(np.array(labels), np.array(scores, float), np.zeros(len(labels), int))


@given(st.lists(st.tuples(st.booleans(), st.integers(-3, 3)), max_size=40))
def test_rates_match_scikit_learn_and_intervals_match_scipy(pairs):
    labels, scores = zip((True, 1), (False, 0), *pairs, strict=True)
    found = predictions(labels, scores)
    result, flagged = assess(found, np.arange(len(labels))), found.scores > 0
    expected = {
        "accuracy": metrics.accuracy_score(labels, flagged),
        "error_rate": metrics.zero_one_loss(labels, flagged),
        "sensitivity": metrics.recall_score(labels, flagged),
        "specificity": metrics.recall_score(labels, flagged, pos_label=False),
        "precision": metrics.precision_score(labels, flagged),
        "f_measure": metrics.f1_score(labels, flagged),
        "auc": metrics.roc_auc_score(labels, scores),
    }
    for name, rate in result.rates().items():
        assert rate.value == pytest.approx(expected[name])
        assert 0 <= rate.low <= rate.value + 1e-12 <= rate.high + 2e-12 <= 1 + 2e-12
    wilson = binomtest(result.tp, result.positives).proportion_ci(method="wilson")
    assert result.sensitivity[1:] == pytest.approx(tuple(wilson), abs=1e-9)
    false, true = roc_curve(found)
    assert np.trapezoid(true, false) == pytest.approx(expected["auc"])


def test_auc_intervals_cover_the_truth_95_times_in_100():
    random, labels = np.random.default_rng(0), np.arange(150) < 50
    truth = 0.76025  # The normal distribution at 1 / sqrt(2).
    areas = [area_under_roc(labels, random.normal(size=150) + labels) for _ in range(1000)]
    assert np.mean([each.low < truth < each.high for each in areas]) == pytest.approx(
        0.95, abs=0.02
    )


def test_a_class_that_a_filter_all_but_removed_has_no_rates():
    labels = np.arange(60) < 20
    folds = np.where(np.arange(60) < 11, UNSCORED, 0)
    result = assess(Predictions(labels, labels - 0.5, folds), np.arange(60))
    assert (result.accuracy.value, result.specificity.value) == (1, 1)
    assert result.sensitivity is result.precision is result.f_measure is result.auc is None
    outcome = Outcome("class", ("0", "1"), ("Not diabetic", "Diabetic"))
    assert too_few(result, outcome) == "Fewer than 10 diabetic patients are left."


def test_repeating_every_row_does_not_narrow_an_interval():
    labels, scores = np.arange(40) % 2 == 0, np.random.default_rng(0).normal(size=40)
    once = assess(predictions(labels, scores), np.arange(40))
    thrice = assess(predictions(np.tile(labels, 3), np.tile(scores, 3)), np.tile(np.arange(40), 3))
    assert thrice.accuracy == pytest.approx(once.accuracy)


def test_calibration_exposes_risks_that_are_twice_too_extreme():
    random = np.random.default_rng(0)
    log_odds = random.normal(size=5000)
    labels, risks = random.random(5000) < logistic(log_odds), logistic(2 * log_odds)
    check = RiskCheck(labels, risks)
    refit = LogisticRegression(C=1e9, tol=1e-9).fit(logit(risks)[:, None], labels)
    assert check.slope.value == pytest.approx(refit.coef_[0, 0], abs=1e-4)
    assert check.slope.low < 0.5 < check.slope.high
    assert check.brier.value == pytest.approx(metrics.brier_score_loss(labels, risks))
    assert check.bins[-1, 0] > check.bins[-1, 3]
    thresholds, benefit, _ = check.net_benefit
    at_20 = check.at(0.2)
    assert benefit[thresholds == 0.2] == pytest.approx((at_20.tp - at_20.fp / 4) / 5000)
