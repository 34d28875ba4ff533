"""The data check: what a clinician should know about the table before trusting any figure."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...data.summary import bin_edges
from ...data.variable import Variable
from ...messages import Notice
from ..performance import area_under_roc
from .build import Cohort
from .patients import has_copies, repeats
from .plausibility import Limits
from .predictors import measured, owners

_BINS = 20
_MOST_QUERIES = 5


@dataclass(frozen=True, eq=False)
class Summary:
    """One predictor. `counts` is classes x bins (or levels); `quartiles` is classes x 3."""

    predictor: Variable
    blanks: int
    impossible_zeros: int
    extremes: tuple[float, float]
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
    repeated_rows: int
    findings: tuple[Notice, ...]
    warnings: tuple[str, ...]
    queries: tuple[str, ...]


def check_data(cohort: Cohort) -> DataCheck:
    values = measured(cohort.predictors, cohort.values)
    summaries = tuple(
        _summarise(predictor, recorded, column, cohort.labels)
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
    warnings = _warnings(cohort, values)
    if cohort.roles.key and repeated > len(cohort) - distinct:
        firsts = np.unique(cohort.groups, return_index=True)[1]
        if has_copies(cohort.values[firsts], cohort.labels[firsts]):
            warnings.append(
                f"Rows that differ in “{cohort.roles.key}” are equal more often than chance "
                "explains. If it only numbers the rows, leave it out, so that copies count once."
            )
    notices = (*cohort.notices, *(Notice(text, private=False) for text in findings))
    return DataCheck(summaries, repeated, notices, tuple(warnings), _queries(cohort, values))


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
        cell = cohort.table.grid.locate(cohort.rows[row], predictor.column)
        queries.append(f"{cell}: {value:g} {objection}")
    return tuple(queries)


def _summarise(predictor: Variable, recorded: Floats, values: Floats, labels: Bools) -> Summary:
    present = ~np.isnan(values)
    by_class = [values[present & (labels == label)] for label in (False, True)]
    low, high = values[present].min(), values[present].max()
    edges = bin_edges(values[present], max(len(predictor.levels), _BINS))
    blanks = int(np.isnan(recorded).sum())
    return Summary(
        predictor,
        blanks,
        int((~present).sum()) - blanks,
        (float(low), float(high)),
        np.array([np.histogram(each, edges)[0] for each in by_class]),
        np.array([np.percentile(each if len(each) else np.nan, [25, 50, 75]) for each in by_class]),
    )


def _warnings(cohort: Cohort, values: Floats) -> list[str]:
    warnings = []
    step = len(cohort) // 20_000 + 1
    for predictor, column in zip(cohort.predictors, values[::step].T, strict=True):
        present = ~np.isnan(column)
        area = area_under_roc(cohort.labels[::step][present], column[present])
        if area is not None and present.sum() >= 30 and abs(area.value - 0.5) > 0.49:
            warnings.append(
                f"“{predictor.name}” alone gives the outcome almost perfectly. If it was used to "
                "make the diagnosis, or recorded after it, leave it out."
            )
    width, rarer = len(owners(cohort.predictors)), min(cohort.class_sizes)
    if rarer < 10 * width:
        warnings.append(
            f"The smaller class has {rarer:,} patients for {width} model terms. With fewer than "
            "ten per term, expect the model to vary from sample to sample."
        )
    return warnings


def _short(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
