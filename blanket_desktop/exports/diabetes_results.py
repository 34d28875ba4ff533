"""What `blanket diabetes` and `blanket risk` write."""

from itertools import compress
from typing import Any

import numpy as np

from ..arrays import Array, Floats
from ..data.encoding import match
from ..data.roles import column_figures
from ..data.variable import TICK_LEVELS
from ..diabetes.analysis import Analysis
from ..diabetes.cohort.build import Cohort
from ..diabetes.cohort.check import queried_columns
from ..diabetes.cohort.pooling import FEWEST_PATIENTS, patients_per_level
from ..diabetes.paper.comparison import Compared
from ..diabetes.paper.pipeline import NO_CLUSTER, STEP_OF_FATE, STEPS, Fate
from ..diabetes.performance import Estimate, Performance
from ..diabetes.risk.calibration import RiskCheck
from ..diabetes.risk.scoring import Scoring
from ..diabetes.wording import FATE_REASONS, approximations
from ..storage.analysis import save_diabetes_analysis
from ..storage.model import save_risk_model
from ..writing.files import Inputs, Location, write_bytes, write_json
from ..writing.folders import output_folder
from .diabetes_report import diabetes_report_html
from .sheets.columns import Column, beside
from .sheets.own_columns import table_columns
from .sheets.spreadsheets import write_table

ANALYSIS_FILES = ("metrics.json", "patients.csv", "model.json", "report.html", "analysis.blanket")
RISK_FILES = ("risks.csv", "validation.json")


def write_diabetes_results(analysis: Analysis, folder: Location, inputs: Inputs = ()) -> None:
    """All of `ANALYSIS_FILES`, or none."""
    with output_folder(folder, "diabetes", [*analysis.cohort.table.origins, *inputs]) as staging:
        metrics, patients, model, report, project = (staging / name for name in ANALYSIS_FILES)
        write_json(metrics, analysis_metrics(analysis))
        write_patients(analysis, patients)
        save_risk_model(analysis.model, model)
        write_bytes(report, diabetes_report_html(analysis).encode())
        save_diabetes_analysis(analysis, project)


def write_risk_results(scoring: Scoring, folder: Location, inputs: Inputs = ()) -> None:
    """`risks.csv`, and `validation.json` with the counts and any external validation."""
    check, threshold = scoring.validation, scoring.model.threshold
    summary = {
        "rows": len(scoring.table),
        "scored": scoring.scored,
        "flagged": scoring.flagged,
        "training_patients": scoring.is_training,
        "validation": check and _risk_figures(check, threshold),
        "notices": [str(each) for each in scoring.notices if not each.private],
    }
    inputs = [*scoring.table.origins, *scoring.model.origins, *inputs]
    with output_folder(folder, "risk", inputs) as staging:
        write_risks(scoring, staging / RISK_FILES[0])
        write_json(staging / RISK_FILES[1], summary)


def analysis_metrics(analysis: Analysis) -> dict[str, Any]:
    cohort = analysis.cohort
    survivors = analysis.filtering.survivors(cohort.labels)[1:]
    results = {name: _figures(result) for name, result in analysis.results.items()}
    results["risk_model"] = _risk_figures(analysis.risk_check, analysis.model.threshold)
    for name, figures in results.items():
        figures["folds"] = [_figures(fold, intervals=False) for fold in analysis.by_fold(name)]
    return {
        "rows": len(cohort),
        "set_aside": len(cohort.table) - len(cohort),
        "positives": cohort.class_sizes[1],
        "outcome": {"column": cohort.outcome.column, "positive": cohort.outcome.values[1]},
        "predictors": [predictor.name for predictor in cohort.predictors],
        "columns": _columns(cohort),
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


def _columns(cohort: Cohort) -> list[dict[str, Any]]:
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


def write_model(analysis: Analysis, path: Location) -> None:
    save_risk_model(analysis.model, path)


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
    is_partial = has_risk & (risks.blanks != "")
    return [
        Column("risk", _rounded(risks.risk)),
        Column("risk_shown", [risks.shown(row) for row in range(len(has_risk))]),
        Column("flagged", risks.flags),
        Column("risk_low", _rounded(np.where(is_partial, risks.low, np.nan))),
        Column("risk_high", _rounded(np.where(is_partial, risks.high, np.nan))),
        Column("note", [risks.note(row) for row in range(len(has_risk))]),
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
    result = check.at(threshold)
    estimates = result.rates() | {"brier": check.brier, "calibration_slope": check.slope}
    others = {"threshold": threshold, "observed_over_expected": check.observed_over_expected}
    return _figures(result, intervals=False) | others | _estimates(estimates, intervals=True)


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
