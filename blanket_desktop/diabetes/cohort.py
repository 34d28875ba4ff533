"""From a table and its roles to the patients that an analysis learns from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import BlanketError
from ..inputs.measurements import levels_of
from ..inputs.table import Table
from . import pima
from .patients import patient_groups
from .plausibility import implausible
from .pooling import FEWEST_PATIENTS, pool_levels, without_cells
from .predictors import Outcome, Predictor, encode, measured, owners
from .roles import DIABETES_WORDS, MOST_CATEGORIES, Roles, Use, guess_positive, two_valued
from .spelling import answer_key, name_key, name_words, read_answers

MOST_COLUMNS = 200
LARGEST_VALUE = 1e15
_DIABETES_NAMES = ("Not diabetic", "Diabetic")


@dataclass(frozen=True, eq=False)
class Cohort:
    """The table's `rows` that have an outcome.

    `values` is patients x predictors, as recorded: NaN is blank, and a category is its level's
    number. Rows with one `group` are one patient, and must share a fold.
    """

    table: Table
    roles: Roles
    outcome: Outcome
    predictors: tuple[Predictor, ...]
    rows: Ints
    values: Floats
    labels: Bools
    groups: Ints
    is_pima: bool
    notices: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def id_column(self) -> str | None:
        return self.roles.id_column

    @property
    def class_sizes(self) -> tuple[int, int]:
        positives = int(self.labels.sum())
        return len(self) - positives, positives

    @cached_property
    def _column_order(self) -> Ints:
        # Trees break ties by column order, which must not depend on the user's file.
        names = [name_key(each.name) for each in self.predictors]
        ranks = np.arange(len(names)) if self.is_pima else np.argsort(np.argsort(names))
        return np.argsort(ranks[owners(self.predictors)], kind="stable")

    def matrix(self) -> Floats:
        """The numbers that the paper's pipeline works on; zeros stay as they are."""
        return encode(self.predictors, self.values)[:, self._column_order]

    @cached_property
    def queried(self) -> Bools:
        """The cells of `values` that are in another unit, or not plausible."""
        return implausible(self.predictors, measured(self.predictors, self.values))

    def risk_inputs(self) -> Floats:
        """The numbers that the risk model works on; impossible zeros and `queried` are blank."""
        values = np.where(self.queried, np.nan, self.values)
        return encode(self.predictors, measured(self.predictors, values))

    def clustered_predictors(self, attributes: tuple[str, ...]) -> Bools:
        """Which predictors mean shift uses: those named, else the paper's six, else all."""
        known = [pima.namesake(each.name) for each in self.predictors]
        if attributes:
            return np.isin(np.arange(len(known)), [self._find(name) for name in attributes])
        if set(known) == set(pima.MEASUREMENTS):
            return np.array([each is not None and each.clustered for each in known])
        return np.ones(len(known), dtype=bool)

    def clustered_columns(self, attributes: tuple[str, ...]) -> Bools:
        """The same for the columns of `matrix`."""
        return self.clustered_predictors(attributes)[owners(self.predictors)][self._column_order]

    def _find(self, name: str) -> int:
        for place, each in enumerate(self.predictors):
            if name_key(name) in map(name_key, (each.name, *each.aliases)):
                return place
        listed = ", ".join(each.name for each in self.predictors)
        raise BlanketError(f"Cannot cluster on “{name}”. The predictors are: {listed}.")


def build_cohort(table: Table, roles: Roles) -> Cohort:
    outcome, codes = _read_outcome(table, roles)
    rows = np.flatnonzero(codes >= 0)
    notices = without_cells(table.notices, table.columns)
    if missing := len(table) - len(rows):
        notices.append(f"Rows set aside because they have no outcome: {missing:,}.")
    for column in roles.columns(Use.LEFT_OUT):
        notices.append(f"“{column}” is left out: {roles.reasons.get(column, 'as you chose')}.")

    columns: dict[str, Floats] = {}
    levels: dict[str, tuple[str, ...]] = {}
    for column in roles.columns(Use.NUMBER, Use.NONZERO, Use.CATEGORY):
        if roles.uses[column] is Use.CATEGORY:
            values, levels[column] = _read_category(table.select([column]).take(rows), column)
        else:
            values = _read_numbers(table, column)[rows]
        present = values[~np.isnan(values)]
        if roles.uses[column] is Use.NONZERO:
            present = present[present != 0]
        if len(present) and np.ptp(present) > 0:
            columns[column] = values
        else:
            cause = "it is constant (one value for everyone)" if len(present) else "it is empty"
            notices.append(f"“{column}” is left out: {cause}.")

    known = pima.recognise({name: each for name, each in columns.items() if name not in levels})
    order = {measurement: place for place, measurement in enumerate(pima.MEASUREMENTS)}
    names = sorted(columns, key=lambda name: order[known[name]] if name in known else len(order))
    predictors = tuple(
        _describe(name, known.get(name), levels.get(name, ()), roles.uses[name]) for name in names
    )
    labels = codes[rows] == 1
    groups = np.arange(len(rows))
    if names:
        values = np.column_stack([columns[name] for name in names])
        groups = patient_groups(values, labels, patient_ids(table, roles, rows))
    predictors = _pool(predictors, columns, groups, notices)
    _check_width(table, predictors, notices)
    if known and outcome.values[1] == guess_positive(read_answers(table, outcome.column)):
        outcome = Outcome(outcome.column, outcome.values, _DIABETES_NAMES)
    values = np.column_stack([columns[each.name] for each in predictors])
    return Cohort(
        table, roles, outcome, predictors, rows, values, labels, groups, bool(known), tuple(notices)
    )


def patient_ids(table: Table, roles: Roles, rows: Ints) -> Ints | None:
    return levels_of(table.texts(roles.id_column))[0][rows] if roles.id_column else None


def _read_outcome(table: Table, roles: Roles) -> tuple[Outcome, Ints]:
    """The outcome, and for each row 1 (positive), 0 or -1 (blank)."""
    if roles.outcome is None:
        fitting = ", ".join(two_valued(table)) or "none"
        raise BlanketError(
            f"Which column of {table.source} is the outcome? Choose it (--outcome-column). "
            f"Columns with two values: {fitting}."
        )
    answers = read_answers(table, roles.outcome)
    where = f"The outcome “{roles.outcome}” in {table.source}"
    if len(answers.keys) < 2:
        holds = f"only one class, {answers.listed}" if answers.keys else "no values"
        raise BlanketError(f"{where} has {holds}. Patients with both outcomes are needed.")
    if len(answers.keys) > 2:
        rarest = int(answers.counts.argmin())
        cell = table.locate(int(np.argmax(answers.codes == rarest)), roles.outcome)
        raise BlanketError(
            f"{where} has {len(answers.keys):,} values ({answers.listed}) but needs exactly "
            f"two. The rarest is “{answers.spellings[rarest]}” at {cell}. Correct or blank the "
            "others, or choose another column (--outcome-column)."
        )
    if roles.positive is None or answer_key(roles.positive) not in answers.keys:
        raise BlanketError(
            f"{where} has the values {answers.listed}. Choose the one that means a patient "
            "has the condition (--positive)."
        )
    positive = answers.keys.index(answer_key(roles.positive))
    values = answers.spellings[1 - positive], answers.spellings[positive]
    is_diabetes = DIABETES_WORDS & {*name_words(roles.outcome), *name_words(values[1])}
    is_plain = is_diabetes and values[1] == guess_positive(answers)
    outcome = Outcome(
        roles.outcome, values, _DIABETES_NAMES if is_plain else ("Negative", "Positive")
    )
    return outcome, np.where(answers.codes < 0, -1, answers.codes == positive)


def _read_numbers(table: Table, column: str) -> Floats:
    values = table.numbers(column)
    if (absurd := np.abs(values) > LARGEST_VALUE).any():
        raise BlanketError(
            f"{table.locate(int(absurd.argmax()), column)}: this number is too large to be a "
            "measurement. Correct it, or leave the column out (--ignore)."
        )
    return values


def _read_category(table: Table, column: str) -> tuple[Floats, tuple[str, ...]]:
    answers = read_answers(table, column)
    if len(answers.keys) > MOST_CATEGORIES:
        raise BlanketError(
            f"“{column}” in {table.source} has {len(answers.keys):,} different values, and a "
            f"category may have {MOST_CATEGORIES}. Leave the column out (--ignore)."
        )
    # The first level is the baseline. Taking the commonest keeps results apart from spellings.
    order = (
        np.argsort(-answers.counts, kind="stable")
        if answers.keys[2:]
        else np.arange(len(answers.keys))
    )
    numbers = np.append(np.argsort(order), np.nan)
    return numbers[answers.codes], tuple(answers.spellings[code] for code in order)


def _describe(
    name: str, known: pima.Measurement | None, levels: tuple[str, ...], use: Use
) -> Predictor:
    if known is None:
        return Predictor(name, name, levels=levels, zero_is_blank=use is Use.NONZERO)
    return Predictor(
        name, known.label, known.unit, known.caution, known.names, (), use is Use.NONZERO
    )


def _check_width(table: Table, predictors: tuple[Predictor, ...], notices: list[str]) -> None:
    if not predictors:
        raise BlanketError(" ".join([f"{table.source} has no column to predict from.", *notices]))
    if (width := sum(each.width for each in predictors)) > MOST_COLUMNS:
        raise BlanketError(
            f"{table.source} has {width:,} predictors, counting each value of a category; the "
            f"limit is {MOST_COLUMNS}. Leave some columns out (--ignore)."
        )


def _pool(
    predictors: tuple[Predictor, ...], columns: dict[str, Floats], groups: Ints, notices: list[str]
) -> tuple[Predictor, ...]:
    """The predictors that are left once rare levels are pooled, in `columns` too."""
    kept, rare = [], f"values that fewer than {FEWEST_PATIENTS} patients have"
    for each in predictors:
        if each.levels:
            each, columns[each.name] = pool_levels(each, columns[each.name], groups)
        if len(each.levels) == 1:
            notices.append(f"“{each.name}” is left out: it varies only by {rare}.")
            continue
        if each.pool:
            notices.append(f"In “{each.name}”, {rare} count as “{each.pool}”.")
        kept.append(each)
    return tuple(kept)
