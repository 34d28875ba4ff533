"""What `blanket diabetes` and `blanket risk` write."""

import numpy as np

from ...arrays import Array, Floats
from ...data.encoding import match
from ...diabetes.analysis import Analysis
from ...diabetes.paper.pipeline import NO_CLUSTER, STEP_OF_FATE, STEPS, Fate
from ...diabetes.risk.model import RiskModel
from ...diabetes.risk.scoring import Scoring
from ...diabetes.wording import FATE_REASONS
from ...documents.html import html_page
from ...storage.analysis import save_diabetes_analysis
from ...storage.model import save_risk_model
from ...writing.files import Inputs, Location, write_bytes, write_json
from ...writing.folders import output_folder
from ..sheets.columns import Column, beside
from ..sheets.own_columns import table_columns
from ..sheets.spreadsheets import write_table
from .calculator import calculator_page, write_calculator
from .development import diabetes_report_html
from .metrics import analysis_metrics, scoring_metrics
from .validation import validation_document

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
    inputs = [*scoring.table.origins, *scoring.model.origins, *inputs]
    with output_folder(folder, "risk", inputs) as staging:
        write_risks(scoring, staging / RISK_FILES[0])
        if recalibrated:
            save_risk_model(recalibrated, staging / "model.json")
            page = calculator_page(recalibrated, scoring.tested.values if scoring.tested else None)
            write_bytes(staging / "calculator.html", page.encode())
        if scoring.validation:
            report = html_page(validation_document(scoring, recalibrated))
            write_bytes(staging / "report.html", report.encode())
        write_json(staging / RISK_FILES[1], scoring_metrics(scoring))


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
    if warnings := " ".join(analysis.model.warnings):
        added.append(Column("warning", [warnings] * len(cohort.table)))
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
