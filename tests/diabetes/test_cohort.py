import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blanket_desktop.api.patients import evaluate_diabetes
from blanket_desktop.data.opening import open_table
from blanket_desktop.data.roles import Choices
from blanket_desktop.diabetes.cohort.build import build_cohort
from blanket_desktop.diabetes.cohort.check import check_data
from blanket_desktop.diabetes.cohort.roles import find_roles
from blanket_desktop.errors import BlanketError


def cohort_of(frame, positive=None, ignore=(), **options):
    table = open_table(frame, **options)
    return build_cohort(table, find_roles(table, Choices(positive=positive, ignored=ignore)))


def test_a_clinics_table_is_understood(clinic):
    cohort = cohort_of(clinic)
    described = {each.name: len(each.levels) for each in cohort.predictors}
    assert described == {"Fasting glucose": 0, "Age": 0, "Thirst": 2, "Smoking": 3}
    assert cohort.roles.key == "Patient No."
    assert cohort.outcome.names == ("Not diabetic", "Diabetic")
    answers = clinic.Diabetes.str.strip().str.lower()
    assert cohort.labels.tolist() == answers[answers != ""].str.startswith("y").tolist()
    assert np.isnan(cohort.values).sum(axis=0).tolist() == [2, 0, 1, 0]
    assert "no outcome: 3" in cohort.notices[0].text
    assert "Left out (free text): “Remark”" in cohort.notices[1].text


def test_the_check_counts_pimas_impossible_zeros(kaggle):
    check = check_data(cohort_of(pd.concat([kaggle, kaggle[[False] * 765 + [True] * 3]])))
    assert any("repeat an earlier row: 3." in each.text for each in check.findings)
    check = check_data(cohort_of(kaggle))
    assert [each.impossible_zeros for each in check.summaries] == [0, 5, 35, 227, 374, 11, 0, 0]
    assert check.summaries[1].counts.sum(axis=1).tolist() == [497, 266]
    measured = kaggle[kaggle.Glucose > 0]
    assert (
        check.summaries[1].quartiles[:, 1].tolist()
        == measured.groupby("Outcome").Glucose.median().tolist()
    )
    assert not check.warnings


def test_only_pimas_own_glucose_is_called_a_two_hour_value(kaggle):
    def glucose(frame):
        return next(each for each in cohort_of(frame).predictors if "Glucose" in each.name)

    assert glucose(kaggle[100:400]).title == "Two-hour plasma glucose (mg/dL)"
    assert glucose(kaggle.rename(columns={"Glucose": "FastingGlucose"})).title == "FastingGlucose"
    other_people = kaggle.apply(np.random.default_rng(0).permutation)
    assert glucose(other_people).title == "Glucose"
    assert glucose(other_people).zero_is_blank
    assert not cohort_of(other_people).table.population


@pytest.mark.parametrize(
    ("negative", "positive"),
    [
        ("No", "Yes"),
        ("0", "1"),
        ("False", "True"),
        ("neg", "pos"),
        ("healthy", "T2D"),
        ("-1", "1"),
        ("Not diabetic", "Diabetic"),
    ],
)
def test_the_positive_value_is_recognised(kaggle, negative, positive):
    spelt = kaggle.assign(Outcome=kaggle.Outcome.map({0: negative, 1: positive}))
    assert cohort_of(spelt).labels.sum() == 268


@pytest.mark.parametrize("values", [(1, 2), ("A", "B")])
def test_an_ambiguous_positive_value_is_asked_for(kaggle, values):
    spelt = kaggle.assign(Outcome=kaggle.Outcome.map(dict(enumerate(values))))
    with pytest.raises(BlanketError, match="--positive"):
        cohort_of(spelt)
    assert cohort_of(spelt, positive=str(values[1])).labels.sum() == 268


def test_the_outcome_is_not_confused_with_other_two_valued_columns(kaggle):
    others = {
        "Sex": np.resize(["F", "M"], 768),
        "Family history of diabetes": np.resize([0, 1], 768),
    }
    assert cohort_of(kaggle.assign(**others)).outcome.column == "Outcome"
    unnamed = kaggle.rename(columns={"Outcome": "Group"})
    assert cohort_of(unnamed).outcome.column == "Group"
    with pytest.raises(BlanketError, match=r"Which column.*Group”, “Sex"):
        cohort_of(unnamed.assign(**others))
    with pytest.raises(BlanketError, match="Which column"):
        cohort_of(kaggle.drop(columns="Outcome").assign(Sex=others["Sex"]))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("id", np.arange(768)),
        ("patient_nbr", np.arange(768) // 2),
        ("Unnamed: 0", np.arange(768)),
        ("Ref", np.random.default_rng(0).permutation(768) + 1000),
        ("Ref", [f"P-{number // 2}" for number in range(768)]),
        ("Name", [f"Person {number}" for number in range(768)]),
    ],
)
def test_an_identifier_is_never_a_predictor(kaggle, name, values):
    assert name not in [each.name for each in cohort_of(kaggle.assign(**{name: values})).predictors]


def test_the_patients_id_is_preferred_to_the_visits(kaggle):
    frame = kaggle.assign(visit_id=range(768), No=range(768), subject_id=np.arange(768) // 3)
    assert cohort_of(frame).roles.key == "subject_id"


def test_recognised_uses_can_be_corrected(kaggle):
    frame = kaggle.assign(**{"Insulin dose": kaggle.Insulin, "Patient age": kaggle.Age})
    found = cohort_of(frame).table
    assert not found["Insulin dose"].zero_is_blank and found["Patient age"].kind == "number"
    cohort = cohort_of(kaggle, numbers=["insulin"], categories=["Pregnancies"], ignore=["age"])
    described = {each.name: each for each in cohort.predictors}
    assert not described["Insulin"].zero_is_blank
    assert len(described["Pregnancies"].levels) == 14
    assert "Age" not in described


def test_a_constant_column_is_left_out_and_named(kaggle):
    cohort = cohort_of(kaggle.assign(Site=7, Later=""))
    assert len(cohort.predictors) == 8
    assert cohort.notices[0].text == "Left out (constant): “Site”."
    assert cohort.notices[1].text == "Left out (empty): “Later”."


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda frame: frame[frame.Outcome == 0], "only one class"),
        (lambda frame: frame[:12], "Too few rows for 10 folds"),
        (lambda frame: frame[["Outcome"]].assign(Age=40), "no column to predict from.*constant"),
        (lambda frame: frame.assign(BMI=["high", *frame.BMI[1:]]), "BMI.*high|high.*BMI"),
        (lambda frame: frame.assign(Outcome=["maybe", *frame.Outcome[1:]]), "3 values.*maybe"),
        (lambda frame: frame.assign(BMI=[1e300, *frame.BMI[1:]]), "BMI.*too large"),
    ],
)
def test_a_table_that_cannot_be_analysed_names_the_cause(kaggle, spoil, cause):
    with pytest.raises(BlanketError, match=cause):
        evaluate_diabetes(spoil(kaggle))


@settings(max_examples=15, deadline=None)
@given(st.integers(6, 40), st.integers(1, 3), st.integers(2, 30), st.floats(0, 0.6))
@pytest.mark.filterwarnings("error")
def test_any_small_table_gives_figures_for_everyone_or_a_message(rows, width, values, blank):
    random = np.random.default_rng(rows)
    cells = random.integers(values, size=(rows, width)).astype(float)
    cells[random.random(cells.shape) < blank] = np.nan
    frame = pd.DataFrame(cells).add_prefix("x").assign(outcome=np.arange(rows) % 3 == 0)
    try:
        analysis = evaluate_diabetes(frame, folds=2)
    except BlanketError as problem:
        assert "Too few rows" in str(problem) or "no column" in str(problem)
    else:
        assert all(row.all_patients.scored == rows for row in analysis.comparison)
        assert np.isfinite(analysis.risk_check.risks).all()


def test_a_few_hospitals_are_a_category_and_not_the_patients(clinic):
    sites = clinic.drop(columns="Patient No.").assign(Hospital=list("ABCDEGHIJK") * 16)
    cohort = cohort_of(sites)
    assert cohort.roles.key is None
    assert "Hospital" in [each.name for each in cohort.predictors]


@pytest.mark.parametrize("name", ["Urine glucose", "Sugar drinks", "Weight training"])
def test_zero_is_a_real_value_outside_the_blood_and_the_body(clinic, name):
    cohort = cohort_of(clinic.assign(**{name: np.arange(len(clinic)) % 12}))
    assert not cohort.predictors[-1].zero_is_blank
