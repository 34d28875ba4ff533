"""The outcome: which column it is, which of its answers is positive, and each row's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from ...arrays import Ints
from ...data.guess import as_category
from ...data.levels import level_codes
from ...data.table import Table
from ...data.variable import Variable
from ...errors import BlanketError
from ...messages import listed, quoted
from ...readers.cells import strings
from ...spelling.answers import NO, YES, meaning
from ...spelling.names import name_words, word_set
from .pooling import FEWEST_PATIENTS
from .study import StudyRoles

_DIABETES_WORDS = word_set("diabetes diabetic dm")
_OUTCOME_WORDS = _DIABETES_WORDS | word_set("outcome class target label diagnosis result y")
_TRIMMINGS = word_set(
    "has is type t 2 ii status binary mellitus onset incident diagnosed final variable test flag "
    "gestational developed 0 1 012 yes n"
)
_NEVER_THE_OUTCOME = word_set("sex gender male female smoker smoking smokes history family")
_POSITIVE = {YES, "tested positive", "diabetic", "diabetes", "t2dm", "t2d", "dm", "case", "sick"}
_NEGATIVE = {NO, "-1", "tested negative", "healthy", "normal", "control", "none"}
_NEGATED = re.compile(r"(?:non?|not)[ -]?(.+)")


@dataclass(frozen=True)
class Outcome:
    """`values` are the column's own spellings and `names` are ours, the negative class first.

    It was made from a number if it has a `cutoff`, and from several levels if `merged` lists them.
    """

    column: str
    values: tuple[str, str]
    names: tuple[str, str]
    cutoff: float | None = None
    merged: tuple[tuple[str, ...], tuple[str, ...]] | None = None
    is_diabetes: bool = False
    label: str = ""

    @property
    def definition(self) -> str:
        return f"{self.column} {'=' if self.cutoff is None else 'of'} {self.values[1]}"

    @property
    def event(self) -> str:
        """Completes "the risk of"."""
        name = self.label or self.column
        if self.names[1] == "Diabetic":
            return "diabetes"
        if self.cutoff is not None:
            return f"{name} of {self.values[1]}"
        if meaning(self.values[1]) == YES and not self.merged and not names_an_outcome(name):
            return name
        return f"a positive outcome ({name} = {self.values[1]})"


def two_valued(table: Table) -> list[str]:
    """The variables that could be an outcome."""
    return [
        name
        for name, variable in table.variables.items()
        if len(variable.levels) == 2
        or (
            variable.kind == "number"
            and len(set(table.grid.content[variable.column].sample(50))) <= 2
        )
    ]


def names_an_outcome(name: str) -> bool:
    words = set(name_words(name))
    return bool(words & _OUTCOME_WORDS) and words <= _OUTCOME_WORDS | _TRIMMINGS


def guess_outcome(table: Table) -> str | None:
    named = [
        name
        for name, variable in table.variables.items()
        if names_an_outcome(name) or names_an_outcome(variable.label)
    ]
    named = named or [name for name in table.variables if table[name].purpose == "target"]
    if len(named) == 1:
        return named[0]
    fitting = [name for name in two_valued(table) if name in named or not named]
    if len(fitting) == 1 and _NEVER_THE_OUTCOME.isdisjoint(name_words(table[fitting[0]].label)):
        return fitting[0]
    return None


def polarity(answer: str) -> bool | None:
    """Whether an outcome's value says "has the condition", or None if it does not say."""
    said = meaning(answer)
    negated = _NEGATED.fullmatch(said)
    if said in _NEGATIVE or (negated and negated[1] in _POSITIVE):
        return False
    return True if said in _POSITIVE else None


def guess_positive(levels: Sequence[str]) -> str | None:
    # Studies that code 1 and 2 do so in both directions.
    if len(levels) != 2 or "2" in levels:
        return None
    first, second = ({True: 1, None: 0, False: -1}[polarity(level)] for level in levels)
    return None if first == second else levels[second > first]


def level_meant(variable: Variable, answer: str) -> str | None:
    (code,) = level_codes(variable, strings([answer]))
    return variable.levels[code] if code >= 0 else None


def above_cutoff(table: Table, column: str, cutoff: float) -> Ints:
    """For each row 1, 0 or -1 (blank)."""
    variable = table[column]
    if not variable.is_numeric:
        raise BlanketError(
            f"A cut-off needs numbers, and {quoted(column)} in {table.source} has none.",
            option="outcome_cutoff",
            column=column,
        )
    values = table.values(replace(variable, kind="number", levels=()))
    return np.where(np.isnan(values), -1, values >= cutoff - 1e-9 * abs(cutoff))


def read_outcome(table: Table, roles: StudyRoles) -> tuple[Outcome, Ints]:
    """The outcome, and for each row 1 (positive), 0 or -1 (blank)."""
    if roles.outcome is None:
        raise BlanketError(
            f"Which column of {table.source} is the outcome? Columns with two values: "
            f"{listed(two_valued(table), 30) or 'none'}. Choose it.",
            option="outcome_column",
        )
    where = f"The outcome {quoted(roles.outcome)} in {table.source}"
    if (cutoff := roles.study.cutoff) is not None:
        codes = above_cutoff(table, roles.outcome, cutoff)
        if not ((codes == 0).any() and (codes == 1).any()):
            raise BlanketError(
                f"{where} needs values on both sides of {cutoff:g}. Check it and its unit.",
                option="outcome_cutoff",
                column=roles.outcome,
            )
        values = f"under {cutoff:g}", f"{cutoff:g} or more"
        return Outcome(roles.outcome, values, ("Negative", "Positive"), cutoff), codes
    variable = as_category(table, roles.outcome)
    levels, codes = variable.levels, np.nan_to_num(table.values(variable), nan=-1).astype(np.intp)
    if len(levels) < 2:
        holds = f"only one class, {listed(levels)}" if levels else "no values"
        raise BlanketError(f"{where} has {holds}. Patients with both outcomes are needed.")
    said = {roles.positive, *(level_meant(variable, each) for each in roles.study.also_positive)}
    is_positive = np.array([level in said for level in levels])
    sizes = np.bincount(codes[codes >= 0], minlength=len(levels))
    # A stray answer, such as a typing slip, must not count as negative unasked.
    strays = np.where(is_positive, len(codes), sizes)
    is_stray = (~is_positive).sum() > 1 and strays.min() < FEWEST_PATIENTS
    if len(levels) > 2 and (is_stray or not is_positive.any()):
        rarest = int(strays.argmin())
        cell = table.grid.locate(int(np.argmax(codes == rarest)), variable.column)
        is_number = table[roles.outcome].kind == "number" and len(levels) > 6
        if not (is_stray or is_number):
            raise BlanketError(
                f"{where} has {len(levels):,} values ({listed(levels)}) but needs exactly two. "
                "To merge them, choose each value that means a patient has the condition.",
                option="positive",
                column=roles.outcome,
            )
        raise BlanketError(
            f"{where} has {len(levels):,} values ({listed(levels)}) but needs exactly two. The "
            f"rarest is {quoted(levels[rarest])} at {cell}. Correct or blank the others, choose "
            f"another column, or {'give a cut-off' if is_number else 'name each positive value'}.",
            option="outcome_cutoff" if is_number else "positive",
            column=roles.outcome,
        )
    if None in said or is_positive.all():
        raise BlanketError(
            f"{where} has the values {listed(levels)}. Choose the one that means a patient has "
            "the condition.",
            option="positive",
            column=roles.outcome,
        )
    no, yes = (tuple(compress(levels, is_positive == side)) for side in (False, True))
    words = name_words(f"{variable.name} {variable.label} {roles.positive}")
    is_plain = _DIABETES_WORDS.intersection(words) and roles.positive == guess_positive(levels)
    names = ("Not diabetic", "Diabetic") if is_plain else ("Negative", "Positive")
    merged = (no, yes) if len(levels) > 2 else None
    outcome = Outcome(roles.outcome, (" or ".join(no), " or ".join(yes)), names, merged=merged)
    return outcome, np.where(codes < 0, -1, is_positive[codes])
