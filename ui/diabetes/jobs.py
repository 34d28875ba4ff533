"""The Diabetes tab's work that runs outside the window's thread, so: no Qt."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from pathlib import Path

from blanket_desktop.data.guess import as_category
from blanket_desktop.data.kinds import FEW_LEVELS
from blanket_desktop.data.roles import Role, Roles
from blanket_desktop.data.table import Table
from blanket_desktop.diabetes.analysis import Analysis, add_extras, analyse
from blanket_desktop.diabetes.cohort.build import Cohort, build_cohort
from blanket_desktop.diabetes.cohort.check import DataCheck, check_data
from blanket_desktop.diabetes.cohort.outcome import two_valued
from blanket_desktop.diabetes.cohort.roles import find_roles
from blanket_desktop.diabetes.risk.model import RiskModel
from blanket_desktop.diabetes.risk.scoring import score_table
from blanket_desktop.diabetes.settings import DiabetesSettings
from blanket_desktop.errors import BlanketError
from blanket_desktop.messages import Notice, counted
from blanket_desktop.progress import Progress
from blanket_desktop.storage.analysis import open_diabetes_analysis

from ..inputs.reading import Reading, Request, read_table, stored_reading

_USES: dict[Role, str] = {
    "input": "Predictor",
    "outcome": "Outcome",
    "key": "Patient ID",
    "unused": "Not used",
}


@dataclass(frozen=True, eq=False)
class Patients:
    cohort: Cohort
    check: DataCheck


def read_patients(request: Request, earlier: Reading | None, _: None) -> Reading:
    reading = read_table(request, earlier)
    if (table := reading.table) is None:
        return reading
    choices = reading.request.choices
    roles = Roles(choices.key, outcome=choices.outcome)
    try:
        roles = find_roles(table, choices)
        if roles.outcome in (*choices.added, *choices.ignored):
            roles = replace(roles, outcome=None, positive=None)
        if reading.problem is None:
            return _with_patients(reading, build_cohort(table, roles))
    except BlanketError as error:
        reading = replace(reading, problem=reading.problem or error)
    return _offering(reading, table, roles)


def read_new_patients(
    request: Request, earlier: Reading | None, model: RiskModel | None
) -> Reading:
    """Its result is a `Scoring`."""
    reading = replace(read_table(request, earlier), follows=True, uses=_USES)
    table, choices = reading.table, reading.request.choices
    if table is None or model is None or reading.problem:
        return reading
    try:
        scoring = score_table(model, table, choices.outcome, choices.positive)
    except BlanketError as error:
        roles, others = Roles(outcome=choices.outcome), set(table.variables)
        reading = replace(reading, problem=error)
    else:
        others = set(scoring.others)
        inputs = tuple(name for name in table.variables if name not in others)
        roles = Roles(outcome=scoring.outcome, positive=scoring.positive, inputs=inputs)
        summary = counted(len(table), "row")
        reading = replace(reading, result=scoring, notices=scoring.notices, summary=summary)
    candidates = {
        "outcome_column": ["", *(name for name in two_valued(table) if name in others)],
        "positive": _answers(table, roles.outcome),
    }
    return replace(reading, roles=roles, candidates=candidates)


def reopen(path: Path) -> tuple[Reading, Analysis]:
    analysis = open_diabetes_analysis(path)
    cohort = analysis.cohort
    reading, study = stored_reading(cohort.table, cohort.roles), cohort.roles.study
    found = reading.request.choices
    added = tuple(dict.fromkeys((*study.added, *found.added)))
    study = replace(study, key=found.key, outcome=found.outcome, positive=found.positive)
    request = replace(reading.request, choices=replace(study, added=added, ignored=found.ignored))
    return _with_patients(replace(reading, request=request), cohort), analysis


def run(
    cohort: Cohort, settings: DiabetesSettings, progress: Progress
) -> Generator[Analysis, None, Analysis]:
    """The main results show at once; the comparison table follows."""
    analysis = analyse(cohort, settings, progress)
    yield analysis
    return add_extras(analysis, progress)


def _with_patients(reading: Reading, cohort: Cohort) -> Reading:
    summary = f"{counted(len(cohort), 'row')}, {counted(len(cohort.predictors), 'predictor')}"
    patients = Patients(cohort, check_data(cohort))
    alerts = (Notice(f"⚠ {text}") for text in (*patients.check.warnings, *patients.check.queries))
    reading = replace(reading, result=patients, notices=(*alerts, *cohort.notices), summary=summary)
    return _offering(reading, cohort.table, cohort.roles)


def _offering(reading: Reading, table: Table, roles: Roles) -> Reading:
    # A category of more levels can be the outcome once some are merged.
    graded = [
        name
        for name, each in table.variables.items()
        if each.kind == "category" or reading.is_graded(name)
    ]
    candidates = {
        "outcome_column": list(dict.fromkeys([*two_valued(table), *graded]))
        or list(table.variables),
        "positive": _answers(table, roles.outcome),
        "id_column": ["", *(name for name in table.grid.columns if name != roles.outcome)],
    }
    return replace(reading, roles=roles, uses=_USES, candidates=candidates)


def _answers(table: Table, outcome: str | None) -> tuple[str, ...]:
    levels = as_category(table, outcome).levels if outcome else ()
    return levels if len(levels) <= FEW_LEVELS else ()
