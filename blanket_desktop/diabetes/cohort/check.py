"""The data check: what a clinician should know about the table before trusting any figure."""

import re
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...data.summary import bin_edges
from ...data.variable import Variable
from ...messages import Notice, quoted
from ...spelling.answers import answer_key, is_blank
from .build import Cohort
from .patients import has_copies, repeats
from .plausibility import Limits
from .predictors import measured, owners
from .sample_size import SampleSize
from .subgroups import SEX, is_named

_BINS = 20
_BIRTH = re.compile(r"dob|(date |year )?(of )?(birth|born) ?(date|year|day)?|yob")
_MOST_QUERIES = 5


@dataclass(frozen=True, eq=False)
class Summary:
    """One predictor. `counts` is classes x bins (or levels); `quartiles` is classes x 3."""

    predictor: Variable
    blanks: int
    impossible_zeros: int
    edges: Floats
    counts: Ints
    quartiles: Floats

    def baseline(self) -> list[tuple[str, str, str]]:
        """Rows of a baseline table: what is described, then a cell for each class."""
        if not self.predictor.levels:
            negative, positive = (
                "–" if np.isnan(median) else f"{_short(median)} ({_short(low)}–{_short(high)})"
                for low, median, high in self.quartiles
            )
            return [(self.predictor.title, negative, positive)]
        shares = self.counts / np.maximum(self.counts.sum(axis=1, keepdims=True), 1)
        rows = [
            (
                f"{self.predictor.label}: {level}",
                f"{self.counts[0, place]:,} ({shares[0, place]:.0%})",
                f"{self.counts[1, place]:,} ({shares[1, place]:.0%})",
            )
            for place, level in enumerate(self.predictor.levels)
        ]
        return rows[1:] if len(rows) == 2 else rows


@dataclass(frozen=True, eq=False)
class DataCheck:
    """`queries` quote single cells, so they are for the screen and never for a report."""

    summaries: tuple[Summary, ...]
    findings: tuple[Notice, ...]
    warnings: tuple[str, ...]
    queries: tuple[str, ...]
    sample_size: SampleSize


def check_data(cohort: Cohort, size: SampleSize | None = None) -> DataCheck:
    """`size` is an analysis's; before there is one, it rests on an assumed fit."""
    size = size or SampleSize.of(
        cohort.patients, len(owners(cohort.predictors)), float(cohort.labels.mean())
    )
    values = measured(cohort.predictors, cohort.values)
    summaries = tuple(
        summarise(predictor, recorded, column, cohort.labels)
        for predictor, recorded, column in zip(
            cohort.predictors, cohort.values.T, values.T, strict=True
        )
    )
    repeated = len(cohort) - int(repeats(cohort.values).max()) - 1
    findings = queried_columns(cohort)
    if zeros := sum(summary.impossible_zeros for summary in summaries):
        findings.append(
            f"Zeros that no living patient could have: {zeros:,}. The risk model treats them as "
            "not measured; the paper's pipeline keeps them, as the paper does."
        )
    if blanks := sum(summary.blanks for summary in summaries):
        findings.append(f"Blank values: {blanks:,}. No patient is dropped for a blank.")
    if repeated:
        findings.append(f"Rows whose predictors all repeat an earlier row: {repeated:,}.")
    if (distinct := int(cohort.groups.max()) + 1) < len(cohort):
        findings.append(
            f"Rows with one patient ID, or equal more often than chance explains, stay in one "
            f"fold; the intervals count {distinct:,} distinct patients."
        )
    elif repeated:
        why = "their IDs differ" if cohort.roles.key else "chance explains that many"
        findings.append(f"Equal rows count as different patients: {why}.")
    warnings = [*cohort.roles.warnings, *_mixed_identities(cohort)]
    (findings if size.is_enough else warnings).append(size.text)
    if cohort.roles.key and repeated > len(cohort) - distinct:
        firsts = np.unique(cohort.groups, return_index=True)[1]
        if has_copies(cohort.values[firsts], cohort.labels[firsts]):
            warnings.append(
                f"Rows that differ in “{cohort.roles.key}” are equal more often than chance "
                "explains. If it only numbers the rows, leave it out, so that copies count once."
            )
    notices = (*cohort.notices, *(Notice(text, private=False) for text in findings))
    return DataCheck(summaries, notices, tuple(warnings), _queries(cohort, values), size)


def queried_columns(cohort: Cohort) -> list[str]:
    return [
        f"Values of “{predictor.name}” in another unit, or not plausible: {count:,}. Check them; "
        "the risk model treats them as not measured."
        for predictor, count in zip(cohort.predictors, cohort.queried.sum(axis=0), strict=True)
        if count
    ]


def _queries(cohort: Cohort, values: Floats) -> tuple[str, ...]:
    queries = []
    for row, place in np.argwhere(cohort.queried)[:_MOST_QUERIES]:
        predictor, value = cohort.predictors[place], values[row, place]
        objection = Limits.of_column(predictor, values[:, place]).objection(value)
        is_computed = cohort.body and place == len(cohort.predictors) - 1
        column = cohort.body.weight if cohort.body and is_computed else predictor.column
        cell = cohort.table.grid.locate(cohort.rows[row], column) + ", as a BMI" * bool(is_computed)
        queries.append(f"{cell}: {value:g} {objection}")
    return tuple(queries)


def summarise(predictor: Variable, recorded: Floats, values: Floats, labels: Bools) -> Summary:
    present = ~np.isnan(values)
    by_class = [values[present & (labels == label)] for label in (False, True)]
    count = len(predictor.levels)
    edges = np.arange(-0.5, count) if count else bin_edges(values[present], _BINS)
    blanks = int(np.isnan(recorded).sum())
    return Summary(
        predictor,
        blanks,
        int((~present).sum()) - blanks,
        edges,
        np.array([np.histogram(each, edges)[0] for each in by_class]),
        np.array([np.percentile(each if len(each) else np.nan, [25, 50, 75]) for each in by_class]),
    )


def _mixed_identities(cohort: Cohort) -> list[str]:
    """One person has one sex and one date of birth."""
    table, key, warnings = cohort.table, cohort.roles.key, []
    for name, variable in table.variables.items() if key and cohort.patients < len(cohort) else ():
        if not (is_named(variable, SEX) or is_named(variable, _BIRTH)):
            continue
        cells = table.texts(name)[cohort.rows]
        if variable.kind == "category":
            cells = np.array(["", *variable.levels])[np.maximum(table.codes(variable), -1) + 1]
            cells = cells[cohort.rows]
        pairs = zip(cohort.groups.tolist(), cells.tolist(), strict=True)
        said = {(group, answer_key(cell)) for group, cell in pairs if not is_blank(cell)}
        if count := int((np.bincount([group for group, _ in said], minlength=1) > 1).sum()):
            warnings.append(
                f"Values of {quoted(key)} whose rows differ in {quoted(name)}: {count:,}. Check "
                "that it identifies a patient; if it does not, choose another ID, or none."
            )
    return warnings


def _short(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
