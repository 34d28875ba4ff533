import base64
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.metrics import roc_auc_score

import blanket_desktop as blanket
from blanket_desktop.cli import main
from blanket_desktop.diabetes import wording
from blanket_desktop.diabetes.learners import logistic, logit
from blanket_desktop.diabetes.risk import overlap
from blanket_desktop.diabetes.risk.calibration import RiskCheck, Rival

QUICK = {"compare": False, "folds": 3}


@pytest.fixture(autouse=True)
def seeded_noise(monkeypatch):
    random = np.random.default_rng(0)
    monkeypatch.setattr(overlap.secrets, "token_bytes", random.bytes)


def patients(seed, size=900, shift=0.0, factor=1.0):
    random = np.random.default_rng(seed)
    z = random.normal(size=(size, 5))
    frame = pd.DataFrame(z * [10, 4, 1, 1, 1] + [50, 28, 0, 0, 0], columns=["Age", "BMI", *"abc"])
    frame["Sex"] = random.choice(["F", "M"], size)
    log_odds = shift + factor * (z @ [0.8, 1.2, 0.6, 0, 0] - 1)
    return frame.round(3).assign(Diabetes=(random.logistic(size=size) < log_odds) * 1)


@pytest.fixture
def model():
    return blanket.evaluate_diabetes(patients(0), **QUICK).model


def test_calibration_is_statsmodels():
    random = np.random.default_rng(0)
    scores = random.normal(size=800)
    labels = random.logistic(size=800) < 0.4 + 0.6 * scores
    check = RiskCheck(labels, logistic(scores))
    line = sm.Logit(labels, sm.add_constant(scores)).fit(disp=0)
    assert check.slope == pytest.approx([line.params[1], *line.conf_int()[1]], abs=1e-5)
    level = sm.Logit(labels, np.ones(800), offset=scores).fit(disp=0)
    assert check.intercept == pytest.approx([level.params[0], *level.conf_int()[0]], abs=1e-5)
    peer = sm.GLM(labels * 1.0, np.ones(800), sm.families.Poisson(), exposure=check.risks)
    ratio = peer.fit(cov_type="HC0")
    expected = np.exp([ratio.params[0], *ratio.conf_int()[0]])
    assert check.observed_ratio == pytest.approx(expected, abs=1e-5)
    null = sm.Logit(labels, np.ones(800)).fit(disp=0).llf
    assert check.r_squared == pytest.approx(1 - np.exp((null - line.model.loglike([0, 1])) / 400))
    assert check.faults == ("too low", "too extreme")
    assert check.histogram[1].sum() == 800


@pytest.mark.parametrize("copies", [1, 3])
def test_intervals_cover_the_truth(copies):
    random = np.random.default_rng(0)

    def sample(size, copies):
        weak, rest = random.normal(size=(2, size)).repeat(copies, axis=1)
        labels = random.logistic(size=size).repeat(copies) < weak + rest - 1
        rival = Rival("score", "", weak, logistic(weak - 1))
        check = RiskCheck(labels, logistic(weak + rest - 1), 1 / copies, rivals=(rival,))
        (paired,) = check.comparisons
        own = check.slope, check.intercept, check.observed_ratio, check.brier
        return [*own, paired.auc_gain, paired.benefit_gain(0.3)], check

    truth = [1, 0, 1, *(each.value for each in sample(300_000, 1)[0][3:])]
    covered = []
    for _ in range(500):
        estimates, check = sample(500, copies)
        risk, _, low, high = check.smooth[30]
        inside = [e.low < true < e.high for e, true in zip(estimates, truth, strict=True)]
        covered.append([*inside, low < risk < high])
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=0.03)


def test_the_model_is_compared_with_one_predictor_a_smaller_model_and_a_score():
    frame = patients(0)
    frame["Old score"] = (frame.Age / 10 + frame.a).round().mask(frame.index < 50)
    analysis = blanket.evaluate_diabetes(frame, against=["age", "bmi", "Old score"], **QUICK)
    single, smaller, score = analysis.risk_check.comparisons
    assert (single.rival.name, smaller.rival.name) == ("BMI", "Age, BMI")
    assert single.auc_gain.value > smaller.auc_gain.value > 0
    assert "Old score" not in analysis.cohort.roles.inputs
    theirs = roc_auc_score(frame.Diabetes[50:], frame["Old score"][50:])
    ours = roc_auc_score(frame.Diabetes[50:], analysis.risk_check.risks[50:])
    assert score.auc_gain.value == pytest.approx(ours - theirs)
    alone = blanket.evaluate_diabetes(frame, predictors=["BMI", "b", "c"], **QUICK).risk_check
    assert "not clearly better than BMI" in wording.comparison_verdict(alone.comparisons[0], 0.3)


def test_subgroups_are_found_and_small_ones_are_protected(tmp_path):
    frame = patients(0).assign(Site=["Secret"] * 3 + ["Tiny"] * 12 + ["North"] * 885)
    analysis = blanket.evaluate_diabetes(frame, **QUICK)
    found = {each.level: each for each in analysis.risk_check.subgroups}
    assert [*found][2:5] == ["under 44", "44 to under 54", "54 or more"]
    assert found["Tiny"].check is None and "Secret" not in found
    women = frame.Sex == "F"
    expected = roc_auc_score(frame.Diabetes[women], analysis.risk_check.risks[women])
    assert found["F"].check.auc.value == pytest.approx(expected)
    blanket.write_diabetes_results(analysis, tmp_path)
    assert "Secret" not in (tmp_path / "metrics.json").read_text(encoding="utf-8")


def test_each_site_is_tested_on_a_model_of_the_others():
    sites = [patients(n, 500, shift=2.0 * (n == 3)).assign(Place=n) for n in (1, 2, 3)]
    analysis = blanket.evaluate_diabetes(pd.concat(sites), site_column="Place", **QUICK)
    others = blanket.evaluate_diabetes(pd.concat(sites[:2]), ignore=["Place"], **QUICK).model
    third = analysis.validation.by_site.subgroups[2].check
    np.testing.assert_allclose(
        third.risks, blanket.score_patients(others, sites[2]).risks.risk, 1e-3
    )
    assert "too low" in third.faults


def test_repeated_visits_count_once_in_external_validation(model):
    once = patients(1, 300).assign(patient_id=range(300))
    first, second = (
        blanket.score_patients(model, pd.concat([once] * n)).validation for n in (1, 3)
    )
    assert second.patients == 300
    assert second.slope == pytest.approx(first.slope, abs=1e-4)


def test_a_miscalibrated_model_is_named_and_recalibrated(model, tmp_path, capsys):
    old, table, out = tmp_path / "model.json", tmp_path / "north.csv", tmp_path / "out"
    blanket.save_risk_model(model, old)
    patients(1, 2000, 1, 0.6).to_csv(table, index=False)
    assert main(["risk", str(old), str(table), "--out", str(out), "--recalibrate"]) == 0
    assert "risks are too low and too extreme" in capsys.readouterr().out
    summary = json.loads((out / "validation.json").read_text(encoding="utf-8"))
    assert summary["overlap"] < 0.06 and len(summary["validation"]["subgroups"]) == 5
    new = blanket.load_risk_model(out / "model.json")
    assert "recalibrated on 2,000 patients: those in north.csv" in new.origin
    before, after = (blanket.score_patients(m, patients(2, 2000, 1, 0.6)) for m in (model, new))
    assert not after.validation.faults
    expected = new.updates[0].shift + new.updates[0].factor * logit(before.risks.risk)
    np.testing.assert_allclose(logit(after.risks.risk), expected, atol=1e-6)
    for known in (table, patients(0)):
        with pytest.raises(blanket.BlanketError, match="learnt from patients"):
            blanket.recalibrate(blanket.score_patients(new, known))


def test_training_patients_never_pass_as_external(model):
    own = patients(0)
    disguises = [
        (own[1:], 1),
        (own.sample(80, random_state=0), 1),
        (own[own.columns[::-1]][:300].round(2), 1),
        (pd.concat([patients(1, 700), own[:300]]), 0.3),
    ]
    for frame, share in disguises:
        scoring = blanket.score_patients(model, frame)
        assert scoring.is_training and scoring.validation is None
        assert scoring.overlap.share.value == pytest.approx(share, abs=0.2)
    assert blanket.score_patients(replace(model, fingerprints=()), own[1:]).is_training
    for scoring in (blanket.score_patients(model, patients(n)) for n in range(1, 9)):
        # Bits that are this noisy cannot rule out a few in a hundred.
        assert not scoring.is_training
        assert scoring.overlap.share.high > 1.5 / len(scoring.table) ** 0.5


def test_strangers_with_the_same_few_answers_are_not_taken_for_training_patients(inputs):
    frame = pd.read_csv(inputs / "short_questionnaire.csv")
    model = blanket.evaluate_diabetes(frame[:1000], **QUICK).model
    assert blanket.score_patients(model, frame[1000:]).validation
    assert blanket.score_patients(model, frame[:300]).is_training


def test_one_patients_bit_is_only_three_times_as_likely_to_be_set(monkeypatch):
    z = np.random.default_rng(0).normal(size=(4000, 8))
    known = overlap.fingerprint(z[:2000], np.arange(2000), None)
    bits = np.unpackbits(np.frombuffer(base64.b64decode(known.bits), np.uint8))
    is_set = bits[overlap._keys(z, known.fineness, known.salt, None) % len(bits)]
    assert (is_set[:2000].mean(), is_set[2000:].mean()) == pytest.approx((0.75, 0.28), abs=0.03)
    assert overlap.overlap(known, z[:1], None) is None
    monkeypatch.undo()
    assert (overlap._noise(999) != overlap._noise(999)).any()
