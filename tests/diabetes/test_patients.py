import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blanket_desktop.api.patients import evaluate_diabetes
from blanket_desktop.diabetes.cohort.check import check_data
from blanket_desktop.diabetes.cohort.patients import patient_groups


def questionnaire(random, people, questions, strength):
    """Yes-or-no answers that all follow one hidden trait, as the outcome does."""
    trait = random.normal(size=(people, 1))
    answers = strength * trait + random.normal(size=(people, questions)) > 1
    return answers.astype(float), 3 * trait[:, 0] + random.normal(size=people) > 3


@pytest.mark.parametrize("ignore", [[], ["patient_id"]])
def test_a_short_questionnaire_has_a_patient_for_each_row(inputs, ignore):
    analysis = evaluate_diabetes(inputs / "short_questionnaire.csv", ignore=ignore, compare=False)
    assert len(set(analysis.cohort.groups)) == 2000
    assert analysis.risk_check.auc.high - analysis.risk_check.auc.low < 0.1


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(60, 1500), st.integers(2, 22), st.floats(0, 3))
def test_people_whose_answers_go_together_are_not_copies(people, questions, strength):
    values, labels = questionnaire(np.random.default_rng(people), people, questions, strength)
    assert patient_groups(values, labels).tolist() == list(range(people))


def test_a_column_computed_from_others_makes_no_copies():
    random = np.random.default_rng(0)
    height, weight = random.normal([[170], [80]], [[8], [12]], (2, 1000)).round()
    values = np.column_stack([height, weight, weight / height**2])
    assert patient_groups(values, random.random(1000) < 0.2).max() == 999


def test_copied_questionnaires_are_grouped_unless_their_ids_differ():
    random = np.random.default_rng(0)
    answers, labels = questionnaire(random, 250, 15, 0.6)
    source = np.r_[0:250, random.integers(250, size=270)]
    values = np.column_stack([random.integers(25, 75, 250), answers])[source]
    groups = patient_groups(values, labels[source])
    assert (groups == groups[source]).all()
    assert len(set(groups)) == len(np.unique(values, axis=0))
    assert patient_groups(values, labels[source], np.arange(520)).max() == 519


def test_copies_under_row_numbers_are_pointed_out(kaggle):
    doubled = pd.concat([kaggle[:100]] * 2).assign(id=range(200))
    cohort = evaluate_diabetes(doubled, compare=False, folds=2).cohort
    assert "only numbers the rows" in check_data(cohort).warnings[-1]


def test_one_rounded_measurement_gives_calibrated_risks():
    random = np.random.default_rng(0)
    glucose = (60 + random.lognormal(3, 0.8, 4000)).round()
    truth = 1 / (1 + (glucose / 150) ** -8)
    table = {"glucose": glucose, "diabetes": random.random(4000) < truth}
    risks = evaluate_diabetes(table, compare=False, folds=3).risk_check.risks
    assert risks[glucose > 160].mean() == pytest.approx(truth[glucose > 160].mean(), abs=0.06)
