"""A diabetes analysis in a `.blanket` file: it reopens without its source and without computing."""

from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Array
from ..data.roles import Roles
from ..diabetes.analysis import METHODS, Analysis, Validation
from ..diabetes.cohort.build import Cohort, patient_ids
from ..diabetes.cohort.patients import patient_groups
from ..diabetes.cohort.pooling import FEWEST_PATIENTS, shared_range, withhold_levels, without_cells
from ..diabetes.cohort.roles import Use
from ..diabetes.folds import UNSCORED, Predictions
from ..diabetes.paper.comparison import Compared
from ..diabetes.paper.hardness import Hardness
from ..diabetes.paper.pipeline import NO_CLUSTER, Fate, Filtering
from ..diabetes.performance import Estimate, Performance
from ..diabetes.risk.model import RiskModel
from ..diabetes.risk.model_file import model_state, restore_model
from ..diabetes.settings import DiabetesSettings
from .archive import Saved, prefixed, read_archive, require, write_archive
from .files import Inputs, Location, is_unchanged_output, was_opened_from
from .state import restore_table, table_state

KIND = "diabetes"


def save_diabetes_analysis(analysis: Analysis, path: Location, inputs: Inputs = ()) -> None:
    cohort, filtering = analysis.cohort, analysis.filtering
    table_meta, table_arrays = table_state(cohort.table)
    meta = {
        "table": table_meta,
        "roles": asdict(cohort.roles),
        "is_pima": cohort.is_pima,
        "notices": cohort.notices,
        "settings": analysis.settings.values(),
        "model": model_state(analysis.model),
        "control": asdict(analysis.control),
        "comparison": [asdict(row) for row in analysis.comparison],
    }
    arrays: dict[str, Array] = {
        **prefixed("table", table_arrays),
        **{name: getattr(cohort, name) for name in ("rows", "values", "labels", "groups")},
        **prefixed("hardness", vars(filtering.hardness)),
        "fates": filtering.fates,
        "clusters": filtering.clusters,
    }
    for method, predictions in analysis.predictions.items():
        arrays |= prefixed(method, {"scores": predictions.scores, "folds": predictions.folds})
    if analysis.learner_hardness is not None:
        arrays["learner_hardness"] = analysis.learner_hardness
    inputs = [*cohort.table.origins, *inputs]

    def may_replace(old: Path) -> bool:
        return was_opened_from(old, inputs) or is_unchanged_output(old)

    write_archive(path, KIND, meta, arrays, inputs, rule=may_replace, record=True)


def open_diabetes_analysis(path: Location) -> Analysis:
    with read_archive(path, KIND) as saved:
        model = restore_model(saved.meta["model"])
        cohort = _restore_cohort(saved, model)
        model = replace(model, origins=cohort.table.origins)
        if saved.meta["model"]["version"] == 1:
            cohort, model = _without_single_patients(cohort, model)
        size = (len(cohort),)
        hardness = (saved.array(f"hardness/{each.name}", float, size) for each in fields(Hardness))
        filtering = Filtering(
            Hardness(*hardness),
            _within(saved, "fates", size, 0, len(Fate)),
            _within(saved, "clusters", size, NO_CLUSTER, len(cohort)),
        )
        predictions = {}
        for method in METHODS:
            lowest = UNSCORED if method == "pipeline_paper_protocol" else 0
            folds = _within(saved, f"{method}/folds", size, lowest, len(cohort))
            scores = saved.array(f"{method}/scores", float, size)
            require(not np.isnan(scores[folds != UNSCORED]).any())
            predictions[method] = Predictions(cohort.labels, scores, folds)
        has_learners = "learner_hardness" in saved.arrays
        return Analysis(
            cohort,
            DiabetesSettings.from_values(saved.meta["settings"]),
            filtering,
            Validation.of(predictions, cohort.groups),
            _restore_compared(saved.meta["control"]),
            model,
            tuple(map(_restore_compared, saved.meta["comparison"])),
            saved.array("learner_hardness", float, size) if has_learners else None,
        )


def _restore_cohort(saved: Saved, model: RiskModel) -> Cohort:
    table = restore_table(saved.meta["table"], saved.under("table"))
    table = replace(table, origins=(*table.origins, saved.origin))
    stated = saved.meta["roles"]
    uses = {column: Use(stated["uses"][column]) for column in table.columns}
    roles = Roles(stated["outcome"], str(stated["positive"]), uses, dict(stated["reasons"]))
    rows = _within(saved, "rows", (None,), 0, len(table))
    labels = saved.array("labels", bool, rows.shape)
    values = saved.array("values", float, (len(rows), len(model.predictors)))
    require(roles.outcome in uses and 0 < labels.sum() < len(labels))
    require(np.isfinite(values).any(axis=0).all() and not np.isinf(values).any())
    return Cohort(
        table,
        roles,
        model.outcome,
        model.predictors,
        rows,
        values,
        labels,
        _within(saved, "groups", rows.shape, 0, len(rows)),
        bool(saved.meta["is_pima"]),
        tuple(map(str, saved.meta["notices"])),
    )


def _without_single_patients(cohort: Cohort, model: RiskModel) -> tuple[Cohort, RiskModel]:
    """Version 1 named rare levels and held each column's extremes. Its equation stays."""
    ids = patient_ids(cohort.table, cohort.roles, cohort.rows)
    groups = patient_groups(cohort.values, cohort.labels, ids)
    predictors = tuple(
        withhold_levels(each, codes, groups) if each.levels else each
        for each, codes in zip(cohort.predictors, cohort.values.T, strict=True)
    )
    # A narrower range would change the risks that a curved term gives near its ends.
    rank = 1 if model.equation.quadratic.any() else FEWEST_PATIENTS
    low, high = np.array([shared_range(column, rank) for column in cohort.risk_inputs().T]).T
    equation = replace(model.equation, low=low, high=high)
    notices = (
        *without_cells(cohort.table.notices, cohort.table.columns),
        *cohort.notices[len(cohort.table.notices) :],
    )
    return (
        replace(cohort, predictors=predictors, notices=notices),
        replace(model, predictors=predictors, equation=equation),
    )


def _within(saved: Saved, name: str, shape: tuple[int | None, ...], low: int, end: int) -> Array:
    numbers = saved.array(name, np.intp, shape)
    require(low <= numbers.min() and numbers.max() < end)
    return numbers


def _restore_compared(state: Any) -> Compared:
    protocols = (_restore_performance(state[key]) for key in ("all_patients", "paper_protocol"))
    return Compared(str(state["name"]), *protocols)


def _restore_performance(state: Any) -> Performance:
    tp, fp, tn, fn, fewest = (int(state[key]) for key in ("tp", "fp", "tn", "fn", "fewest"))
    require(min(tp, fp, tn, fn) >= 0 and 0 < state["independent"] <= 1)
    auc = Estimate(*map(float, state["auc"])) if state["auc"] else None
    return Performance(tp, fp, tn, fn, auc, state["independent"], fewest)
