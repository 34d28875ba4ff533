"""A diabetes analysis in a `.blanket` file: it reopens without its source and without computing."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..diabetes.analysis import METHODS, Analysis
from ..diabetes.cohort.build import Cohort
from ..diabetes.folds import UNSCORED
from ..diabetes.paper.pipeline import NO_CLUSTER, Fate
from ..writing.files import Inputs, Location, is_unchanged_output, was_opened_from
from .archive import read_archive, write_archive
from .model import check_model
from .table import adopt_numbers, check_table, reopened, table_state
from .values import plain, require, require_shape, require_within, validated

KIND = "diabetes"


def save_diabetes_analysis(analysis: Analysis, path: Location, inputs: Inputs = ()) -> None:
    table = analysis.cohort.table
    cohort = plain(analysis.cohort, "table") | {"table": table_state(table)}
    inputs = [*table.origins, *inputs]

    def may_replace(old: Path) -> bool:
        return was_opened_from(old, inputs) or is_unchanged_output(old)

    state = plain(analysis, "cohort") | {"cohort": cohort}
    write_archive(path, KIND, state, inputs, rule=may_replace, record=True)


def open_diabetes_analysis(path: Location) -> Analysis:
    with read_archive(path, KIND) as (state, origin):
        adopt_numbers(state["cohort"]["table"])
        analysis = validated(Analysis, state, path)
        cohort, model = analysis.cohort, analysis.model
        check_model(model)
        require(cohort.predictors == model.predictors)
        _check_cohort(cohort)
        _check_results(analysis)
    table = replace(cohort.table, origins=reopened(cohort.table.origins, origin))
    model = replace(model, origins=table.origins)
    return replace(analysis, cohort=replace(cohort, table=table), model=model)


def _check_cohort(cohort: Cohort) -> None:
    count, values = len(cohort), cohort.values
    check_table(cohort.table, cohort.roles, len(cohort.table))
    require_shape((count,), cohort.rows, cohort.labels, cohort.groups)
    require_shape((count, len(cohort.predictors)), values)
    require_within(0, len(cohort.table), cohort.rows)
    require_within(0, count, cohort.groups)
    require(cohort.roles.outcome and 0 < cohort.labels.sum() < count)
    require(np.isfinite(values).any(axis=0).all() and not np.isinf(values).any())


def _check_results(analysis: Analysis) -> None:
    count, filtering, check = len(analysis.cohort), analysis.filtering, analysis.risk_check
    require_shape((count,), filtering.fates, filtering.clusters, *vars(filtering.hardness).values())
    require_shape((count,), check.labels, check.risks, analysis.learner_hardness)
    for own in filter(None, [check, analysis.validation.by_site]):
        require_shape((count,), own.labels, own.risks, *(each.codes for each in own.groupings))
        for rival in own.rivals:
            require_shape((count,), rival.scores, rival.risks)
    require_within(0, len(Fate), filtering.fates)
    require_within(NO_CLUSTER, count, filtering.clusters)
    for method in METHODS:
        each = analysis.predictions[method]
        require_shape((count,), each.labels, each.scores, each.folds)
        require_within(UNSCORED if method == "pipeline_paper_protocol" else 0, count, each.folds)
        require(not np.isnan(each.scores[each.folds != UNSCORED]).any())
    performances = [analysis.results[method] for method in METHODS]
    for row in (analysis.control, *analysis.comparison):
        performances += [row.all_patients, row.paper_protocol]
    require(all(min(p.tp, p.fp, p.tn, p.fn) >= 0 and 0 < p.independent <= 1 for p in performances))
