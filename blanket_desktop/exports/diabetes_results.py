"""What `blanket diabetes` and `blanket risk` write."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from ..arrays import Array, Floats
from ..data.encoding import match
from ..diabetes.analysis import Analysis
from ..diabetes.cohort.check import queried_columns
from ..diabetes.paper.comparison import Compared
from ..diabetes.paper.pipeline import NO_CLUSTER, STEP_OF_FATE, STEPS, Fate
from ..diabetes.performance import Performance
from ..diabetes.risk.calibration import Comparison, RiskCheck
from ..diabetes.risk.effects import Effect, effects
from ..diabetes.risk.model import RiskModel
from ..diabetes.risk.scoring import Scoring
from ..diabetes.wording import FATE_REASONS, approximations, comparison_verdict
from ..documents.html import html_page
from ..numerics.intervals import Estimate
from ..storage.analysis import save_diabetes_analysis
from ..storage.model import save_risk_model
from ..writing.files import Inputs, Location, write_bytes, write_json
from ..writing.folders import output_folder
from .diabetes_report import diabetes_report_html, shareable_columns
from .sheets.columns import Column, beside
from .sheets.own_columns import table_columns
from .sheets.spreadsheets import write_table
from .study.calculator import calculator_page, write_calculator
from .validation_report import validation_document

ANALYSIS_FILES = (
    "metrics.json",
    "patients.csv",
    "model.json",
    "report.html",
    "calculator.html",
    "analysis.blanket",
)
RISK_FILES = ("risks.csv", "validation.json")


def write_diabetes_results(analysis: Analysis, folder: Location, inputs: Inputs = ()) -> None:
    """All of `ANALYSIS_FILES`, or none."""
    with output_folder(folder, "diabetes", [*analysis.cohort.table.origins, *inputs]) as staging:
        metrics, patients, model, report, page, project = (
            staging / name for name in ANALYSIS_FILES
        )
        write_json(metrics, analysis_metrics(analysis))
        write_patients(analysis, patients)
        save_risk_model(analysis.model, model)
        write_bytes(report, diabetes_report_html(analysis).encode())
        write_calculator(analysis, page)
        save_diabetes_analysis(analysis, project)


def risk_files(is_validated: bool, is_recalibrated: bool) -> list[str]:
    updated = ["model.json", "calculator.html"] * is_recalibrated
    return [*RISK_FILES, *["report.html"] * is_validated, *updated]


def write_risk_results(
    scoring: Scoring, folder: Location, inputs: Inputs = (), recalibrated: RiskModel | None = None
) -> None:
    """All of its `risk_files`, or none."""
    check, threshold, overlap = scoring.validation, scoring.model.threshold, scoring.overlap
    summary = {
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
    inputs = [*scoring.table.origins, *scoring.model.origins, *inputs]
    with output_folder(folder, "risk", inputs) as staging:
        write_risks(scoring, staging / RISK_FILES[0])
        if recalibrated:
            save_risk_model(recalibrated, staging / "model.json")
            page = calculator_page(recalibrated, scoring.tested.values if scoring.tested else None)
            write_bytes(staging / "calculator.html", page.encode())
        if check:
            report = html_page(validation_document(scoring, recalibrated))
            write_bytes(staging / "report.html", report.encode())
        write_json(staging / RISK_FILES[1], summary)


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


def write_model(source: RiskModel | Analysis, path: Location) -> None:
    save_risk_model(source if isinstance(source, RiskModel) else source.model, path)


def write_patients(analysis: Analysis, path: Location) -> None:
    """One row per input row: the user's columns, then what the analysis found."""
    cohort, filtering = analysis.cohort, analysis.filtering
    hardness, fates = filtering.hardness, filtering.fates

    def column(name: str, values: Array, set_aside: object = np.nan) -> Column:
        spread = np.full(len(cohort.table), set_aside, object if values.dtype == object else float)
        spread[cohort.rows] = values
        return Column(name, spread)

    with np.errstate(over="ignore", invalid="ignore"):
        own, other = np.exp(hardness.log_cl), np.exp(hardness.log_cl_other)
        measures = {**vars(hardness), "cl": own, "cld": own - other}
    if analysis.learner_hardness is not None:
        measures["learner_hardness"] = analysis.learner_hardness
    steps = np.array([*STEPS, "kept"], dtype=object)[STEP_OF_FATE[fates]]
    reasons = np.array([FATE_REASONS[fate] for fate in Fate], dtype=object)[fates]
    clusters = np.where(filtering.clusters == NO_CLUSTER, np.nan, filtering.clusters + 1)
    added = [
        *(column(name, values) for name, values in measures.items()),
        column("removed_at", steps, "set_aside"),
        column("reason", reasons, "it has no outcome"),
        column("cluster", clusters),
        column("fold", analysis.folds + 1),
        column("risk", _rounded(analysis.risk_check.risks)),
    ]
    used = [cohort.table[name] for name in cohort.roles.inputs]
    theirs = table_columns(cohort.table, cohort.roles.key, used)
    write_table(path, {"Patients": _after(theirs, added)}, cohort.table.origins)


def _risk_columns(scoring: Scoring) -> list[Column]:
    risks = scoring.risks
    has_risk = np.isfinite(risks.risk)
    rows, warnings = range(len(has_risk)), scoring.model.warnings
    is_partial = has_risk & (risks.blanks != "")
    return [
        Column("risk", _rounded(risks.risk)),
        Column("risk_shown", [risks.shown(row) for row in rows]),
        Column("flagged", risks.flags),
        Column("risk_low", _rounded(np.where(is_partial, risks.low, np.nan))),
        Column("risk_high", _rounded(np.where(is_partial, risks.high, np.nan))),
        Column("note", [" ".join([risks.note(row), *warnings]).strip() for row in rows]),
        Column("interval_low", _rounded(risks.interval_low)),
        Column("interval_high", _rounded(risks.interval_high)),
    ]


def write_risks(scoring: Scoring, path: Location) -> None:
    inputs = [*scoring.table.origins, *scoring.model.origins]
    matched = (match(scoring.table, each) for each in scoring.model.predictors)
    own = table_columns(scoring.table, used=filter(None, matched))
    write_table(path, {"Risks": _after(own, _risk_columns(scoring))}, inputs)


def _after(own: list[Column], added: list[Column]) -> list[Column]:
    # Scripts rely on our names, so in a clash it is the user's column that gets a number.
    return beside(added, own)[len(added) :] + added


def _rounded(risks: Floats) -> Floats:
    return risks.round(6)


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
