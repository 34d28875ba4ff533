import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blanket_desktop.api.patients import evaluate_diabetes
from blanket_desktop.data.variable import Variable
from blanket_desktop.diabetes.cohort.pooling import POOL, pool_levels, shared_range
from blanket_desktop.diabetes.risk.patient import patient_risk
from blanket_desktop.exports.study.development import diabetes_report_html
from blanket_desktop.exports.study.metrics import analysis_metrics
from blanket_desktop.storage.analysis import open_diabetes_analysis
from blanket_desktop.storage.model import model_state, restore_model


def shared_text(analysis):
    figures = json.dumps([analysis_metrics(analysis), model_state(analysis.model)])
    return figures + diabetes_report_html(analysis)


def test_no_remark_and_no_skipped_line_is_shared(inputs, tmp_path):
    path = tmp_path / "patients.csv"
    path.write_text("List made for a private person\n\n" + (inputs / "remarks.csv").read_text())
    text = shared_text(evaluate_diabetes(path, compare=False, folds=2))
    assert "private" not in text


@pytest.mark.parametrize(
    ("notes", "pool"),
    [
        (["a"] * 96 + ["private"] * 4, None),
        (["a"] * 60 + ["b"] * 38 + ["private"] * 2, "a"),
        (["a"] * 94 + ["private 1", "private 2"] * 3, POOL),
    ],
)
def test_rare_levels_are_pooled_and_unknown_ones_join_them(kaggle, notes, pool):
    analysis = evaluate_diabetes(kaggle[:100].assign(Note=notes), compare=False, folds=2)
    assert "private" not in shared_text(analysis)
    model = restore_model(model_state(analysis.model))
    assert {each.name: each.pool for each in model.predictors}.get("Note") == pool
    if pool:
        assert patient_risk(model, {"Note": "new"}).risk == patient_risk(model, {"Note": pool}).risk


def test_many_visits_by_one_patient_are_still_rare(kaggle):
    visits = kaggle[:100].assign(
        patient_id=np.arange(100) // 10, Note=["private"] * 10 + ["a"] * 90
    )
    assert "private" not in shared_text(evaluate_diabetes(visits, compare=False, folds=2))


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 12)), min_size=1, max_size=80))
def test_every_level_that_is_left_has_five_patients(rows):
    codes, groups = np.array(rows).T
    predictor, pooled = pool_levels(Variable("x", "x", levels=tuple("abcdef")), codes * 1.0, groups)
    for place, level in enumerate(predictor.levels):
        assert len(set(groups[pooled == place])) >= 5 or len(predictor.levels) == 1
        if level != predictor.pool:
            assert ((pooled == place) == (codes == "abcdef".index(level))).all()


@given(st.lists(st.floats(-1e6, 1e6), min_size=12, max_size=40))
def test_the_stored_range_does_not_depend_on_the_extremes(values):
    ordered = np.sort(values)
    low, high = shared_range(ordered)
    assert (low, high) == shared_range(np.r_[[-1e9] * 4, ordered[4:-4], [1e9] * 4])
    assert low <= ordered[4] + 1e-2 and ordered[-5] - 1e-2 <= high


def test_a_version_1_analysis_shares_no_remark_and_keeps_its_risks(inputs):
    analysis = open_diabetes_analysis(inputs.parent / "diabetes_v1_remarks.blanket")
    text = shared_text(analysis)
    assert not any(each in text for each in ("private remark", "secret", "Hidden Person"))
    assert analysis.model.range_of(1) == (18, 48)
    found = patient_risk(analysis.model, {"Glucose": 190, "BMI": 46, "Age": 59, "Comments": "ok"})
    assert found.risk == pytest.approx(0.927704986)
