"""The Diabetes tab's work that runs outside the window's thread, so: no Qt."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from pathlib import Path

from blanket_desktop.data.guess import as_category
from blanket_desktop.data.kinds import FEW_LEVELS
from blanket_desktop.data.roles import BY_CHOICE, Role
from blanket_desktop.data.table import Table
from blanket_desktop.diabetes.analysis import Analysis, add_extras, analyse
from blanket_desktop.diabetes.cohort.build import Cohort, build_cohort
from blanket_desktop.diabetes.cohort.check import DataCheck, check_data
from blanket_desktop.diabetes.cohort.later_events import LATER_EVENT, is_later_event
from blanket_desktop.diabetes.cohort.outcome import two_valued
from blanket_desktop.diabetes.cohort.roles import find_key, find_roles
from blanket_desktop.diabetes.cohort.study import BMI, Study, StudyRoles
from blanket_desktop.diabetes.risk.model import RiskModel
from blanket_desktop.diabetes.risk.scoring import score_table
from blanket_desktop.diabetes.settings import DiabetesSettings
from blanket_desktop.errors import BlanketError
from blanket_desktop.messages import Notice, counted
from blanket_desktop.progress import Progress
from blanket_desktop.storage.analysis import open_diabetes_analysis

from ..inputs.reading import MOST_GRADES, Reading, Request, read_table, stored_reading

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

    @property
    def alerts(self) -> list[str]:
        """Without the model's own warnings, which stand above every page."""
        found = (*self.check.warnings, *self.check.queries)
        return [text for text in found if text not in self.cohort.roles.warnings]


def read_patients(request: Request, earlier: Reading | None, _: None) -> Reading:
    reading = read_table(request, earlier)
    if (table := reading.table) is None:
        return reading
    choices = reading.request.choices
    roles = StudyRoles(choices.key, outcome=choices.outcome, study=Study.of(choices))
    try:
        roles = find_roles(table, choices)
        if roles.outcome in (*choices.added, *choices.ignored):
            roles = replace(roles, outcome=None, positive=None)
        if reading.problem is None:
            return _with_patients(reading, build_cohort(table, roles))
    except BlanketError as error:
        problem = error
        if error.option == "outcome_cutoff" and roles.study.cutoff is None:
            question = (
                f"The outcome “{error.column}” holds measurements. Type the cut-off from which a "
                "patient is positive, or choose another column."
            )
            problem = BlanketError(question, option=error.option, column=error.column)
        reading = replace(reading, problem=reading.problem or problem)
    return _offering(reading, table, roles)


def read_new_patients(
    request: Request, earlier: Reading | None, model: RiskModel | None
) -> Reading:
    """Its result is a `Scoring`."""
    reading = replace(read_table(request, earlier), follows=True, uses=_USES)
    table, choices = reading.table, reading.request.choices
    if table is None or model is None or reading.problem:
        return reading
    study = Study.of(choices)
    try:
        scoring = score_table(model, table, study.outcome, study.positive, study)
    except BlanketError as error:
        roles, others = StudyRoles(outcome=study.outcome, study=study), set(table.variables)
        reading = replace(reading, problem=error)
    else:
        others, merged = set(scoring.others), model.outcome.merged
        inputs = tuple(name for name in table.variables if name not in others)
        positive = scoring.positive
        # The boxes show how the outcome was read, also where the model's own rule decided it.
        if positive and scoring.outcome and study.positive is None and study.cutoff is None:
            if merged and positive in merged[1]:
                study = replace(study, also_positive=merged[1])
            elif _is_measured(reading, scoring.outcome):
                study = replace(study, cutoff=model.outcome.cutoff)
        positive = positive if study.cutoff is None else None
        key = find_key(table, study)
        roles = StudyRoles(key, None, None, scoring.outcome, positive, inputs, study=study)
        summary = counted(len(table), "row")
        reading = replace(reading, result=scoring, notices=scoring.notices, summary=summary)
    reading = _offering(reading, table, roles)
    outcomes = [name for name in reading.candidates["outcome_column"] if name in others]
    return replace(reading, candidates={**reading.candidates, "outcome_column": ["", *outcomes]})


def reopen(path: Path) -> tuple[Reading, Analysis]:
    analysis = open_diabetes_analysis(path)
    cohort, roles = analysis.cohort, analysis.cohort.roles
    reading, study = stored_reading(cohort.table, roles), roles.study
    found = reading.request.choices
    # What the study itself leaves out must come back if that part of it is changed.
    ruled = {*roles.giveaways, *study.against, *(study.bmi_from or ()), study.site}
    ruled |= {name for name, reason in roles.left_out.items() if reason == LATER_EVENT}
    ruled |= {cohort.table.find(BMI)} if study.bmi_from else set()
    # Whatever the rules are today, it keeps the predictors that it was saved with.
    table = cohort.table
    later = [
        name for name in roles.inputs if name in table.variables and is_later_event(table[name])
    ]
    study = replace(
        study,
        key=found.key,
        outcome=found.outcome,
        positive=found.positive,
        added=tuple(dict.fromkeys((*study.added, *found.added, *later))),
        ignored=tuple(n for n in found.ignored if n not in ruled or roles.left_out[n] == BY_CHOICE),
        setting="",  # The session holds these three, as they need no run.
        eligibility="",
        dates="",
    )
    request = replace(reading.request, choices=study)
    return _with_patients(replace(reading, request=request), cohort), _ready_to_show(analysis)


def run(
    cohort: Cohort, settings: DiabetesSettings, progress: Progress
) -> Generator[Analysis, None, Analysis]:
    """The main results show at once; the comparison table follows."""
    analysis = analyse(cohort, settings, progress)
    yield _ready_to_show(analysis)
    return add_extras(analysis, progress)


def _ready_to_show(analysis: Analysis) -> Analysis:
    """Works out the figures that the pages will ask for, each a pass over all the patients."""
    check = analysis.risk_check
    _ = check.bins, check.smooth, check.histogram, check.net_benefit
    parts = [group.check for group in check.subgroups]
    parts += [part for each in check.comparisons for part in (each.ours, each.theirs)]
    for part in filter(None, [check, *parts]):
        _ = part.line, part.intercept, part.brier
    return analysis


def _with_patients(reading: Reading, cohort: Cohort) -> Reading:
    summary = f"{cohort.size_text}, {counted(len(cohort.predictors), 'predictor')}"
    patients, roles = Patients(cohort, check_data(cohort)), cohort.roles
    giveaways = (
        Notice(f"“{name}” is left out. It gives the answer away: it is {reason}.", "keep", name)
        for name, reason in roles.giveaways.items()
        if name not in roles.inputs
    )
    notices = (*giveaways, *(Notice(f"⚠ {text}") for text in patients.alerts), *cohort.notices)
    reading = replace(reading, result=patients, notices=notices, summary=summary)
    return _offering(reading, cohort.table, roles)


def _offering(reading: Reading, table: Table, roles: StudyRoles) -> Reading:
    # More levels can be merged, and a number can be cut.
    levels = [name for name, each in table.variables.items() if each.kind == "category"]
    numbers = [name for name, each in table.variables.items() if each.is_numeric]
    outcome, answers = roles.outcome, _answers(table, roles.outcome)
    can_cut = outcome and (roles.study.cutoff is not None or _is_measured(reading, outcome))
    candidates = {
        "outcome_column": list(dict.fromkeys([*two_valued(table), *levels, *numbers]))
        or list(table.variables),
        "positive": () if can_cut and len(answers) > MOST_GRADES else answers,
        "outcome_cutoff": [outcome] if outcome and can_cut else [],
        "id_column": ["", *(name for name in table.grid.columns if name != outcome)],
    }
    return replace(reading, roles=roles, uses=_USES, candidates=candidates)


def _is_measured(reading: Reading, name: str) -> bool:
    """Whether it holds more than two different numbers."""
    table = reading.table
    return table is not None and table[name].is_numeric and name not in two_valued(table)


def _answers(table: Table, outcome: str | None) -> tuple[str, ...]:
    levels = as_category(table, outcome).levels if outcome else ()
    return levels if len(levels) <= FEW_LEVELS else ()
