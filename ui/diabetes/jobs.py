"""The Diabetes tab's work that runs outside the window's thread, so: no Qt."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from pathlib import Path

from blanket_desktop.diabetes.spelling import read_answers

from blanket_desktop.data.roles import Roles
from blanket_desktop.data.table import Table
from blanket_desktop.diabetes.analysis import Analysis, add_extras, analyse
from blanket_desktop.diabetes.cohort.build import Cohort, build_cohort
from blanket_desktop.diabetes.cohort.check import DataCheck, check_data
from blanket_desktop.diabetes.cohort.roles import (
    choose_roles,
    glance_at,
    guess_positive,
    two_valued,
)
from blanket_desktop.diabetes.risk.model import RiskModel
from blanket_desktop.diabetes.risk.scoring import Scoring, score_table
from blanket_desktop.diabetes.settings import DiabetesSettings
from blanket_desktop.diabetes.wording import scoring_summary
from blanket_desktop.errors import BlanketError
from blanket_desktop.progress import Progress
from blanket_desktop.storage.analysis import open_diabetes_analysis


@dataclass(frozen=True)
class OutcomeOffer:
    """The columns that could be the outcome, the chosen one's values, and the positive of those."""

    columns: list[str]
    values: list[str]
    positive: str | None


@dataclass(frozen=True, eq=False)
class Prepared:
    """A table as understood so far. While there is a `problem`, there is no cohort or check."""

    table: Table
    roles: Roles
    offer: OutcomeOffer
    cohort: Cohort | None = None
    check: DataCheck | None = None
    problem: str = ""


def prepare(table: Table, roles: Roles | None = None, cohort: Cohort | None = None) -> Prepared:
    roles = roles or choose_roles(table)
    offer = _outcome_offer(table, roles.outcome, roles.positive)
    roles = replace(roles, positive=offer.positive)
    try:
        cohort = cohort or build_cohort(table, roles)
    except BlanketError as problem:
        return Prepared(table, roles, offer, problem=str(problem))
    return Prepared(table, roles, offer, cohort, check_data(cohort))


def reopen(path: Path) -> tuple[Prepared, Analysis]:
    analysis = open_diabetes_analysis(path)
    cohort = analysis.cohort
    return prepare(cohort.table, cohort.roles, cohort), analysis


def run(
    cohort: Cohort, settings: DiabetesSettings, progress: Progress
) -> Generator[Analysis, None, Analysis]:
    """The main results show at once; the comparison table follows."""
    analysis = analyse(cohort, settings, progress)
    yield analysis
    return add_extras(analysis, progress)


def score(
    model: RiskModel, table: Table, outcome: str | None, positive: str | None
) -> tuple[Scoring, OutcomeOffer, list[str]]:
    scoring = score_table(model, table, outcome, positive)
    offer = _outcome_offer(table, scoring.outcome, scoring.positive)
    columns = [column for column in offer.columns if column in scoring.others]
    return scoring, replace(offer, columns=columns), scoring_summary(scoring)


def _outcome_offer(table: Table, outcome: str | None, positive: str | None) -> OutcomeOffer:
    fitting = {*two_valued(glance_at(table)), outcome}
    columns = [column for column in table.columns if column in fitting]
    if outcome is None:
        return OutcomeOffer(columns, [], None)
    answers = read_answers(table, outcome)
    values = answers.spellings if len(answers.keys) == 2 else []
    return OutcomeOffer(columns, values, answers.spelling_of(positive) or guess_positive(answers))
