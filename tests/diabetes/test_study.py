import json

import numpy as np
import pandas as pd
import pytest

import blanket_desktop as blanket
from blanket_desktop.cli import main
from blanket_desktop.data.opening import open_table
from blanket_desktop.diabetes.cohort.build import build_cohort
from blanket_desktop.diabetes.cohort.check import check_data
from blanket_desktop.diabetes.cohort.roles import find_roles
from blanket_desktop.diabetes.cohort.sample_size import SampleSize
from blanket_desktop.diabetes.cohort.study import Study

QUICK = {"compare": False, "folds": 3}


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    height, bmi, age = random.normal([170, 28, 50], [9, 4, 10], (600, 3)).T
    test = (6 + 0.1 * (bmi - 28) + 0.03 * (age - 50) + random.normal(0, 0.5, 600)).round(1)
    columns = {"Height": height, "Weight": bmi * (height / 100) ** 2, "Age": age, "HbA1c": test}
    return pd.DataFrame(columns).round(1).assign(Diabetes=(test + random.normal(0, 0.5, 600) > 6.5))


def cohort_of(frame, **study):
    table = open_table(frame)
    return build_cohort(table, find_roles(table, Study(**study)))


def test_a_cutoff_makes_the_outcome_here_and_in_new_rows(frame):
    analysis = blanket.evaluate_diabetes(
        frame[:400], outcome_column="HbA1c", outcome_cutoff=6.5, **QUICK
    )
    assert analysis.cohort.labels.tolist() == (frame.HbA1c[:400] >= 6.5).tolist()
    assert analysis.cohort.roles.inputs == ("Height", "Weight", "Age")
    check = blanket.score_patients(analysis.model, frame[400:]).validation
    assert check.labels.tolist() == (frame.HbA1c[400:] >= 6.5).tolist()
    other_unit = frame[400:].assign(HbA1c=(frame.HbA1c - 2.15) * 10.929)
    assert blanket.score_patients(analysis.model, other_unit).validation is None
    with pytest.raises(blanket.BlanketError, match="both sides of 48"):
        cohort_of(frame, outcome="HbA1c", cutoff=48)


def test_levels_are_merged_but_a_stray_answer_is_not(frame, tmp_path):
    frame["Diabetes"] = np.digitize(frame.pop("HbA1c"), [5.7, 6.5])
    frame[:400].to_csv(table := tmp_path / "table.csv", index=False)
    options = ["--positive", "1", "--positive", "2", "--no-compare", "--folds", "2", "--out"]
    assert main(["diabetes", str(table), *options, str(tmp_path / "out")]) == 0
    metrics = json.loads((tmp_path / "out" / "metrics.json").read_text(encoding="utf-8"))
    assert metrics["positives"] == (frame.Diabetes[:400] > 0).sum()
    model = blanket.load_risk_model(tmp_path / "out" / "model.json")
    check = blanket.score_patients(model, frame[400:]).validation
    assert check.labels.tolist() == (frame.Diabetes[400:] > 0).tolist()
    frame.loc[0, "Diabetes"] = 3
    with pytest.raises(blanket.BlanketError, match="rarest is “3”"):
        cohort_of(frame, positive="1", also_positive=("2",))


def test_bmi_is_the_same_in_any_units(frame):
    expected, inches = frame.Weight / (frame.Height / 100) ** 2, frame.Height / 2.54
    pounds = (frame.Weight / 0.4536).round(1)
    for height, weight in [
        (frame.Height / 100, frame.Weight),
        (inches, pounds),
        (frame.Height, pounds),
        ([f"{n // 12:.0f}'{n % 12:.1f}\"" for n in inches], [f"{n} lb" for n in pounds]),
    ]:
        cohort = cohort_of(
            frame.assign(Height=height, Weight=weight), bmi_from=("height", "weight")
        )
        assert [each.name for each in cohort.predictors] == ["Age", "BMI"]
        np.testing.assert_allclose(cohort.values[:, -1], expected, atol=0.1)


def test_the_study_is_saved_and_bmi_is_computed_for_new_patients(frame, tmp_path):
    analysis = blanket.evaluate_diabetes(
        frame[:400], bmi_from=("Height", "Weight"), against=["BMI"], setting="A clinic", **QUICK
    )
    blanket.write_diabetes_results(analysis, tmp_path / "out")
    reopened = blanket.open_diabetes_analysis(tmp_path / "out" / "analysis.blanket")
    assert reopened.cohort.roles == analysis.cohort.roles
    model = reopened.model
    expected = blanket.patient_risk(model, {"Age": 50, "BMI": 30}).risk
    for body in ({"Height": 200, "Weight": 120}, {"Height": 2, "Weight (lb)": 264.55}):
        assert blanket.patient_risk(model, {"Age": 50, **body}).risk == pytest.approx(expected)
    scoring = blanket.score_patients(model, frame[400:])
    blanket.write_risk_results(scoring, tmp_path / "risks")
    assert scoring.scored == 200 and not scoring.risks.blanks.any()


def test_columns_that_give_the_answer_away_are_left_out(frame, kaggle):
    treated = frame.Diabetes & (frame.index % 2 == 0)
    frame = frame.assign(Metformin=treated, Insulin=treated, Seen=~frame.Diabetes)
    assert set(cohort_of(frame).roles.left_out) == {"HbA1c", "Metformin", "Insulin", "Seen"}
    readmitted = frame.rename(columns={"Diabetes": "Readmitted"})
    assert set(cohort_of(readmitted, outcome="Readmitted").roles.left_out) == {"Seen"}
    assert not cohort_of(kaggle).roles.left_out
    before_diagnosis = frame.assign(HbA1c=frame.HbA1c.clip(upper=6.4))
    assert "HbA1c" in cohort_of(before_diagnosis).roles.inputs


def test_a_test_that_is_left_out_still_flags_a_patient(frame):
    model = blanket.evaluate_diabetes(frame.rename(columns={"Diabetes": "Outcome"}), **QUICK).model
    assert blanket.patient_risk(model, {"Age": 25, "Weight": 55, "HbA1c": 6.8}).diagnostic


def test_the_warning_of_a_column_put_back_is_in_every_file(frame, tmp_path):
    analysis = blanket.evaluate_diabetes(frame[:400], keep=["hba1c"], **QUICK)
    blanket.write_diabetes_results(analysis, tmp_path / "a")
    model = blanket.load_risk_model(tmp_path / "a" / "model.json")
    blanket.write_risk_results(blanket.score_patients(model, frame[400:]), tmp_path / "b")
    own = "metrics.json", "report.html", "patients.csv", "model.json", "calculator.html"
    for name in [
        *(f"a/{each}" for each in own),
        "b/risks.csv",
        "b/validation.json",
        "b/report.html",
    ]:
        assert "gives the answer away" in (tmp_path / name).read_text(encoding="utf-8")
    assert "gives the answer away" in blanket.patient_risk(model, {"Age": 50}).notes[-1]


def test_visits_are_not_patients_and_an_id_of_two_sexes_is_queried(frame):
    visits = frame.assign(patient_id=frame.index // 2, Sex=["F", "f", "M", "M"] * 150)
    cohort = cohort_of(visits)
    assert cohort.size_text == "600 visits of 300 patients"
    assert not any("differ in" in each for each in check_data(cohort).warnings)
    visits.loc[0, "Sex"] = "M"
    assert "differ in “Sex”: 1." in check_data(cohort_of(visits)).warnings[0]


def test_sample_sizes_are_the_published_ones():
    # The example of Riley and others (2019), and of pmsampsize's manual.
    size = SampleSize.of(650, 24, 0.174, 0.288)
    assert size.criteria == {"shrinkage": 623, "optimism": 662, "overall_risk": 221}
    assert not size.is_enough
    # Pre-eclampsia, in Riley and others (2020).
    assert SampleSize.of(0, 30, 0.05, 0.05).needed == 5249


@pytest.mark.parametrize(
    "name",
    [
        "TenYearCHD",
        "stroke_5yr",
        "Died",
        "30-day mortality",
        "readmit30",
        "Incident CKD",
        "died_before_discharge",
        "death_over_5_years",
        "readmitted_for_hf",
        "alive_at_last_contact",
        "age_at_death",
        "Outcome",
    ],
)
def test_a_later_event_is_no_predictor_unless_it_is_asked_for(frame, name):
    frame = frame.assign(**{name: frame.index % 3 == 0, "Follow-up days": frame.index % 97})
    cohort = cohort_of(frame, outcome="Diabetes")
    assert cohort.roles.inputs == ("Height", "Weight", "Age")
    assert any("later event" in each.text and name in each.text for each in cohort.notices)
    assert name in cohort_of(frame, outcome="Diabetes", added=(name,)).roles.inputs
    assert "Diabetes" in cohort_of(frame, outcome=name).roles.inputs


def test_a_patients_history_is_no_later_event(frame):
    names = ["prevalentStroke", "Heart disease", "Admitted in last 12 months", "Father died"]
    names += [
        "Previous readmission",
        "Exercise 3 days a week",
        "BP at target",
        "Stroke 5 years ago",
        "sister_died_of_mi",
        "FH_CHD_60y",
        "neonatal_death",
        "recent_stroke_30d",
        "attends_followup",
        "Readmitted last year",
        "Hypertensive disease for 5 years",
    ]
    frame = frame.assign(**{name: frame.index % (3 + n) == 0 for n, name in enumerate(names)})
    assert set(names) <= set(cohort_of(frame).roles.inputs)
