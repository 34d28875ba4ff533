"""The figures of metrics.json and validation.json."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from itertools import compress
from typing import Any

import numpy as np

from ...arrays import Array
from ...data.roles import column_figures
from ...data.variable import TICK_LEVELS
from ...diabetes.analysis import Analysis
from ...diabetes.cohort.build import Cohort
from ...diabetes.cohort.check import queried_columns
from ...diabetes.cohort.pooling import FEWEST_PATIENTS, patients_per_level
from ...diabetes.paper.comparison import Compared
from ...diabetes.performance import Performance
from ...diabetes.risk.calibration import Comparison, RiskCheck
from ...diabetes.risk.effects import Effect, effects
from ...diabetes.risk.scoring import Scoring
from ...diabetes.wording import approximations, comparison_verdict
from ...numerics.intervals import Estimate


def analysis_metrics(analysis: Analysis) -> dict[str, Any]:
    cohort, size, by_site = analysis.cohort, analysis.sample_size, analysis.validation.by_site
    study = cohort.roles.study
    survivors = analysis.filtering.survivors(cohort.labels)[1:]
    results = {name: _figures(result) for name, result in analysis.results.items()}
    results["risk_model"] = _risk_figures(analysis.risk_check, analysis.model.threshold)
    for name, figures in results.items():
        figures["folds"] = [_figures(fold, intervals=False) for fold in analysis.by_fold(name)]
    columns = shareable_columns(cohort)
    shown = {each["name"] for each in columns}
    return {
        "rows": len(cohort),
        "patients": cohort.patients,
        "set_aside": len(cohort.table) - len(cohort),
        "positives": cohort.class_sizes[1],
        "outcome": {"column": cohort.outcome.column, "positive": cohort.outcome.values[1]},
        "predictors": [predictor.name for predictor in cohort.predictors],
        "columns": columns,
        "left_out": {name: why for name, why in cohort.roles.left_out.items() if name in shown},
        "warnings": analysis.model.warnings,
        "study": {name: getattr(study, name) for name in ("setting", "eligibility", "dates")},
        "sample_size": asdict(size)
        | {"criteria": size.criteria, "needed": size.needed, "enough": size.is_enough},
        "effects": list(map(_effect, effects(analysis.model))),
        "leave_one_site_out": by_site and _risk_figures(by_site, analysis.model.threshold),
        "kept": survivors.sum(axis=1).tolist(),
        "kept_positives": survivors[:, 1].tolist(),
        "results": results,
        "shuffled_control": _both(analysis.control),
        "comparison": {row.name: _both(row) for row in analysis.comparison},
        "settings": analysis.settings.values(),
        "notices": [
            *(str(each) for each in cohort.notices if not each.private),
            *queried_columns(cohort),
            *approximations(analysis),
        ],
    }


def scoring_metrics(scoring: Scoring) -> dict[str, Any]:
    check, threshold, overlap = scoring.validation, scoring.model.threshold, scoring.overlap
    return {
        "rows": len(scoring.table),
        "scored": scoring.scored,
        "flagged": scoring.flagged,
        "training_patients": scoring.is_training,
        "overlap": overlap and overlap.share.value,
        "overlap_interval": overlap and overlap.share[1:],
        "warnings": scoring.model.warnings,
        "validation": check and _risk_figures(check, threshold),
        "notices": [str(each) for each in scoring.notices if not each.private],
    }


def shareable_columns(cohort: Cohort) -> list[dict[str, Any]]:
    """Without any tick or level that so few patients have that it could identify them."""
    table, shared = cohort.table, []
    for figures in column_figures(table, cohort.roles, cohort.roles.inputs):
        variable = table[figures["name"]]
        is_tick = variable.kind == "ticks" and bool(variable.source)
        if is_tick or "levels" in figures:
            sizes = patients_per_level(variable, table.values(variable)[cohort.rows], cohort.groups)
            common = list(compress(variable.levels, sizes >= FEWEST_PATIENTS))
            if is_tick and TICK_LEVELS[1] not in common:
                continue
            if "levels" in figures:
                figures["levels"] = common
        shared.append(figures)
    return shared


def _figures(result: Performance, intervals: bool = True) -> dict[str, Any]:
    counts = {name: getattr(result, name) for name in ("scored", "tp", "fp", "tn", "fn")}
    baseline = {"always_no_accuracy": result.always_no, "beats_guessing": result.beats_guessing}
    cases = {"cases_found": result.tp, "cases_missed": result.fn}
    return counts | cases | baseline | _estimates(result.rates(), intervals)


def _risk_figures(check: RiskCheck, threshold: float) -> dict[str, Any]:
    """The same for cross-validation, sites left out and external validation."""
    edges, counts = check.histogram
    curve = dict(zip(("risk", "observed", "low", "high"), check.smooth.T, strict=True))
    decisions = dict(zip(("threshold", "model", "flag_all"), check.net_benefit, strict=True))
    return _main_figures(check, threshold) | {
        "patients": check.patients,
        "miscalibrated": check.faults,
        "calibration_curve": _lists(curve),
        "risk_histogram": _lists({"edges": edges, "counts": counts}),
        "decision_curve": _lists(decisions),
        "subgroups": [
            {"column": each.column, "value": each.level, "rows": each.rows}
            | (_main_figures(each.check, threshold) if each.check else {"auc": None})
            for each in check.subgroups
        ],
        "against": [_comparison(each, threshold) for each in check.comparisons],
    }


def _main_figures(check: RiskCheck, threshold: float) -> dict[str, Any]:
    result = check.at(threshold)
    estimates = result.rates() | {
        "brier": check.brier,
        "calibration_slope": check.slope,
        "calibration_intercept": check.intercept,
        "observed_over_expected": check.observed_ratio,
    }
    others = {"threshold": threshold, "observed_over_expected": check.observed_over_expected}
    return _figures(result, intervals=False) | _estimates(estimates, intervals=True) | others


def _comparison(comparison: Comparison, threshold: float) -> dict[str, Any]:
    estimates = {
        "auc": comparison.auc,
        "auc_difference": comparison.auc_gain,
        "net_benefit_difference": comparison.benefit_gain(threshold),
    }
    return {
        "kind": comparison.rival.kind,
        "name": comparison.rival.name,
        "rows": len(comparison.ours.labels),
        **_estimates(estimates, intervals=True),
        **_lists({"decision_curve": comparison.theirs.net_benefit[1]}),
        "verdict": comparison_verdict(comparison, threshold),
    }


def _effect(effect: Effect) -> dict[str, Any]:
    curve = dict(zip(("odds_ratio", "low", "high"), effect.curve.T, strict=True))
    ratios = np.array([*effect.odds_ratios.values()]).T
    return {
        "predictor": effect.predictor.name,
        "shape": effect.shape,
        "contrasts": list(effect.odds_ratios),
        **_lists(dict(zip(curve, ratios, strict=True))),
        "reference": effect.reference,
        "curve": _lists({"value": effect.values, **curve}),
    }


def _lists(arrays: Mapping[str, Array]) -> dict[str, list[float | None]]:
    return {
        name: [None if math.isnan(each) else round(each, 6) for each in array.tolist()]
        for name, array in arrays.items()
    }


def _estimates(estimates: dict[str, Estimate | None], intervals: bool) -> dict[str, Any]:
    values: dict[str, Any] = {name: each and each.value for name, each in estimates.items()}
    if intervals:
        values["intervals"] = {name: each and each[1:] for name, each in estimates.items()}
    return values


def _both(compared: Compared) -> dict[str, Any]:
    return {
        "all_patients": _figures(compared.all_patients),
        "paper_protocol": _figures(compared.paper_protocol),
    }
