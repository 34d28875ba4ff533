import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blanket_desktop.api.patients import evaluate_diabetes
from blanket_desktop.diabetes.folds import cross_validate, make_folds
from blanket_desktop.diabetes.learners import naive_bayes

ALL_PATIENTS = ("naive_bayes", "pipeline", "risk_model")


def test_with_shuffled_outcomes_no_method_beats_chance(kaggle):
    kaggle["Outcome"] = np.random.default_rng(1).permutation(kaggle.Outcome)
    analysis = evaluate_diabetes(kaggle)
    results = [analysis.results[name] for name in ALL_PATIENTS]
    for result in results + [row.all_patients for row in analysis.comparison]:
        assert result.auc.value == pytest.approx(0.5, abs=0.07)
    assert analysis.results["pipeline_paper_protocol"].accuracy.value > 0.95


@pytest.mark.parametrize("risk_model", ["logistic", "naive_bayes"])
def test_a_fold_is_predicted_without_its_outcomes_or_its_other_rows(kaggle, risk_model):
    patients, folds = kaggle[:300].copy(), np.arange(300) % 4
    options = {"fold_of_row": folds, "compare": False, "risk_model": risk_model, "folds": 4}
    before = evaluate_diabetes(patients, **options)
    patients.loc[folds == 0, "Outcome"] ^= 1
    patients.loc[0, ["Glucose", "Insulin"]] = 900, np.nan
    after = evaluate_diabetes(patients, **options)
    for method in ALL_PATIENTS:
        old, new = before.predictions[method].scores, after.predictions[method].scores
        np.testing.assert_allclose(old[folds == 0][1:], new[folds == 0][1:], atol=1e-9)
        assert not np.allclose(old[folds == 1], new[folds == 1])


def test_repeated_rows_and_repeated_patients_stay_in_one_fold(kaggle):
    first = kaggle[:120].assign(PatientID=np.arange(120))
    later_visits = first[:40].assign(Age=first.Age[:40] + 1)
    copies = first[30:70].assign(PatientID=np.nan)
    patients = pd.concat([first, later_visits, copies], ignore_index=True)
    analysis = evaluate_diabetes(patients, compare=False)
    source_row = np.r_[0:120, 0:40, 30:70]
    for predictions in analysis.predictions.values():
        scored = predictions.folds >= 0
        assert pd.Series(predictions.folds[scored]).groupby(source_row[scored]).nunique().max() == 1
    assert analysis.results["pipeline"].independent == 120 / 200


def test_spelling_order_and_a_unique_id_change_nothing(kaggle, pima_analysis):
    patients = kaggle[kaggle.columns[::-1]].assign(
        Outcome=kaggle.Outcome.map({0: "non-diabetic", 1: "Diabetic"}),
        MRN=np.random.default_rng(0).permutation(768),
    )
    analysis = evaluate_diabetes(patients, compare=False)
    assert analysis.folds.tolist() == pima_analysis.folds.tolist()
    assert analysis.results == pima_analysis.results


def test_column_order_and_category_names_do_not_matter_for_other_tables_either(clinic):
    reworded = clinic[clinic.columns[::-1]].replace({"never": "abstains"})
    forward, backward = (evaluate_diabetes(frame, compare=False) for frame in (clinic, reworded))
    for method in forward.predictions:
        np.testing.assert_allclose(
            forward.predictions[method].scores, backward.predictions[method].scores, atol=1e-6
        )


@given(st.lists(st.booleans(), min_size=1, max_size=200), st.integers(2, 10), st.integers(0, 5))
def test_folds_share_each_class_evenly_whichever_is_positive(labels, count, seed):
    labels, groups = np.array(labels), np.arange(len(labels))
    folds = make_folds(labels, groups, count, seed)
    for members in (labels, ~labels, slice(None)):
        assert np.ptp(np.bincount(folds[members], minlength=count)) <= 1
    assert make_folds(~labels, groups, count, seed).tolist() == folds.tolist()


@given(st.lists(st.integers(1, 9), min_size=5, max_size=60))
def test_folds_of_whole_groups_differ_by_at_most_one_group(sizes):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    labels = groups % 3 == 0
    folds = make_folds(labels, groups, 5, 0)
    assert len(set(folds)) == 5
    assert len(set(zip(groups, folds, strict=True))) == len(sizes)
    for members in (labels, ~labels):
        assert np.ptp(np.bincount(folds[members], minlength=5)) <= max(sizes)


def test_a_training_fold_with_one_class_predicts_it():
    labels, folds = np.arange(20) < 3, (np.arange(20) >= 10).astype(int)
    scores = cross_validate(naive_bayes, np.arange(20.0)[:, None], labels, folds).scores
    assert (scores[:10] < 0).all()
    assert np.isfinite(scores).all()
