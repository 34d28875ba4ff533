"""From a table and its roles to the patients that an analysis learns from."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...data.kinds import FEW_LEVELS
from ...data.roles import Roles
from ...data.table import Table
from ...data.variable import Variable
from ...errors import BlanketError
from ...messages import Notice, quoted
from ...spelling.answers import answer_key, is_blank
from ...spelling.names import name_key
from .. import pima
from .body import BMI_VARIABLE, Body, body_mass_index
from .outcome import Outcome
from .patients import patient_groups
from .plausibility import implausible
from .pooling import FEWEST_PATIENTS, pool_levels
from .predictors import measured, owners, terms_of
from .roles import study_outcome
from .study import BMI, StudyRoles

MOST_TERMS = 200


@dataclass(frozen=True, eq=False)
class Cohort:
    """The table's `rows` that have an outcome.

    `values` is patients x predictors, as recorded: NaN is blank, and a category is its level's
    number. Rows with one `group` are one patient, and must share a fold. With a `body`, the
    last predictor is computed from it and is no column of the table.
    """

    table: Table
    roles: StudyRoles
    outcome: Outcome
    predictors: tuple[Variable, ...]
    rows: Ints
    values: Floats
    labels: Bools
    groups: Ints
    notices: tuple[Notice, ...]
    body: Body | None = None

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def patients(self) -> int:
        return int(self.groups.max()) + 1

    @property
    def noun(self) -> str:
        """What its rows are."""
        return "patients" if self.patients == len(self) else "visits" if self.roles.key else "rows"

    @property
    def size_text(self) -> str:
        whose = f" of {self.patients:,} patients" * (self.patients < len(self))
        return f"{len(self):,} {self.noun}{whose}"

    @property
    def class_sizes(self) -> tuple[int, int]:
        positives = int(self.labels.sum())
        return len(self) - positives, positives

    @cached_property
    def _column_order(self) -> Ints:
        # Trees break ties by column order, which must not depend on the user's file.
        names = [name_key(each.name) for each in self.predictors]
        ranks = np.array(pima.places_in_paper(names) or np.argsort(np.argsort(names)))
        return np.argsort(ranks[owners(self.predictors)], kind="stable")

    def matrix(self) -> Floats:
        """The numbers that the paper's pipeline works on; zeros stay as they are."""
        return terms_of(self.predictors, self.values)[:, self._column_order]

    @cached_property
    def queried(self) -> Bools:
        """The cells of `values` that are in another unit, or not plausible."""
        return implausible(self.predictors, measured(self.predictors, self.values))

    def risk_inputs(self) -> Floats:
        """The numbers that the risk model works on; impossible zeros and `queried` are blank."""
        values = np.where(self.queried, np.nan, self.values)
        return terms_of(self.predictors, measured(self.predictors, values))

    def clustered_predictors(self, attributes: tuple[str, ...]) -> Bools:
        """Which predictors mean shift uses: those named, else the paper's six, else all."""
        names = [each.name for each in self.predictors]
        if attributes:
            return np.isin(np.arange(len(names)), [self._find(name) for name in attributes])
        return ~np.isin(pima.places_in_paper(names) or [-1] * len(names), pima.UNCLUSTERED)

    def clustered_columns(self, attributes: tuple[str, ...]) -> Bools:
        """The same for the columns of `matrix`."""
        return self.clustered_predictors(attributes)[owners(self.predictors)][self._column_order]

    def _find(self, name: str) -> int:
        for place, each in enumerate(self.predictors):
            if name_key(name) in map(name_key, (each.name, *each.aliases)):
                return place
        listed = ", ".join(each.name for each in self.predictors)
        raise BlanketError(f"Cannot cluster on “{name}”. The predictors are: {listed}.")


def build_cohort(table: Table, roles: StudyRoles) -> Cohort:
    outcome, codes = study_outcome(table, roles)
    rows = np.flatnonzero(codes >= 0)
    labels = codes[rows] == 1
    columns = [_recorded(table, table[name], rows) for name in roles.inputs]
    body = None
    if roles.study.bmi_from:
        index, body = body_mass_index(table, Body(*roles.study.bmi_from))
        _check_bmi(index[rows], body)
        columns = [each for each in columns if name_key(each[0].name) != name_key(BMI)]
        columns.append((BMI_VARIABLE, index[rows]))
    groups = np.arange(len(rows))
    if columns:
        values = np.column_stack([column for _, column in columns])
        groups = patient_groups(values, labels, patient_ids(table, roles, rows))

    kept, left_out, pools = [], dict(roles.left_out), []
    rare = f"values that fewer than {FEWEST_PATIENTS} patients have"
    for predictor, column in columns:
        is_constant = _is_constant(predictor, column)
        if predictor.levels and not is_constant:
            predictor, column = pool_levels(predictor, column, groups)
        if is_constant or len(predictor.levels) == 1:
            # A tick that next to nobody gave goes unnamed, like any rare value.
            name = predictor.column if predictor.kind == "ticks" else predictor.name
            reason = "constant" if is_constant else f"it varies only by {rare}"
            left_out[name] = reason if name == predictor.name else "its rarest ticks"
            continue
        if predictor.pool:
            text = f"In {quoted(predictor.name)}, {rare} count as {quoted(predictor.pool)}."
            pools.append(Notice(text, column=predictor.name, private=False))
        kept.append((predictor, column))
    predictors = tuple(predictor for predictor, _ in kept)
    inputs = tuple(each.name for each in predictors if each is not BMI_VARIABLE)
    roles = replace(roles, inputs=inputs, left_out=left_out)

    missing = len(table) - len(rows)
    own = [f"Rows set aside because they have no outcome: {missing:,}."] * bool(missing)
    if outcome.merged:
        own.append(f"{quoted(outcome.column)} counts as negative if it is {outcome.values[0]}.")
    if body:
        own.append(
            f"BMI is computed from {quoted(body.height)} and {quoted(body.weight)}, which is read "
            f"in {body.weight_unit}."
        )
    notices = (
        *table.notices_about(roles.named),
        *(Notice(text, private=False) for text in own),
        *pools,
        *roles.notices(),
    )
    _check_width(table, predictors, roles)
    values = np.column_stack([column for _, column in kept])
    return Cohort(table, roles, outcome, predictors, rows, values, labels, groups, notices, body)


def patient_ids(table: Table, roles: Roles, rows: Ints) -> Ints | None:
    if roles.key is None:
        return None
    numbers: dict[str, int] = {}
    cells = table.texts(roles.key)[rows].tolist()
    return np.array(
        [-1 if is_blank(id) else numbers.setdefault(answer_key(id), len(numbers)) for id in cells]
    )


def _recorded(table: Table, variable: Variable, rows: Ints) -> tuple[Variable, Floats]:
    """The variable as these rows have it. Its zeros stay, for the paper's pipeline."""
    column = table.values(replace(variable, zero_is_blank=False))[rows]
    if variable.kind != "category":
        return variable, column
    codes = np.nan_to_num(column, nan=-1).astype(np.intp)
    counts = np.bincount(codes[codes >= 0], minlength=len(variable.levels))
    order = np.flatnonzero(counts)
    if len(order) > FEW_LEVELS:
        raise BlanketError(
            f"{quoted(variable.name)} in {table.source} has {len(order):,} different values, and "
            f"a category may have {FEW_LEVELS}. Merge some, or leave the column out.",
            option="ignore",
            column=variable.name,
        )
    if len(order) > 2 and not variable.ordered:
        # The first level is the baseline. Taking the commonest keeps results apart from spellings.
        order = order[np.argsort(-counts[order], kind="stable")]
    places = np.full(len(counts) + 1, np.nan)
    places[order] = np.arange(len(order))
    # What the user merged into a level may itself be rare.
    cells = Counter(map(answer_key, table.texts(variable.name) if variable.recodes else ()))
    recodes = tuple(
        (cell, level)
        for cell, level in variable.recodes
        if cell.isdecimal() or cells[cell] >= FEWEST_PATIENTS
    )
    levels = tuple(variable.levels[place] for place in order)
    return replace(variable, levels=levels, recodes=recodes), places[codes]


def _check_bmi(index: Floats, body: Body) -> None:
    known = index[~np.isnan(index)]
    if len(np.unique(known)) < 2 or not 12 < np.median(known) < 60:
        raise BlanketError(
            f"{quoted(body.height)} and {quoted(body.weight)} give no plausible BMI. Name the "
            "height first, in cm, m or inches, and then the weight, in kg or lb.",
            option="bmi_from",
        )


def _is_constant(predictor: Variable, column: Floats) -> bool:
    present = measured([predictor], column[:, None])
    return len(np.unique(present[~np.isnan(present)])) < 2


def _check_width(table: Table, predictors: tuple[Variable, ...], roles: StudyRoles) -> None:
    if not predictors:
        reasons = (notice.text for notice in roles.notices())
        raise BlanketError(" ".join([f"{table.source} has no column to predict from.", *reasons]))
    if (terms := len(owners(predictors))) > MOST_TERMS:
        raise BlanketError(
            f"{table.source} has {terms:,} predictors, counting each value of a category; the "
            f"limit is {MOST_TERMS}. Leave some columns out.",
            option="ignore",
        )
