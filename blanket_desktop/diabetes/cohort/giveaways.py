"""Columns that give the answer away, so that a model would only repeat what is already known."""

import re

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...data.table import Table
from ...data.variable import Variable
from ...errors import BlanketError
from ...spelling.names import name_words
from ..performance import area_under_roc
from .diagnostic import in_diagnostic_range, is_diagnostic_test, names_diabetes
from .measures import HBA1C, measure_named
from .outcome import Outcome

COPY = "all but a copy of the outcome"
TREATMENT = "a treatment for diabetes"
TEST = "the test by which diabetes is diagnosed"
DIAGNOSIS = "part of the diagnosis of diabetes"

_FEWEST_TO_JUDGE = 30
_MOST_ROWS = 20_000
_DRUG = re.compile(
    r"\b(metformin\w*|\w+(gliptin|gliflozin|glitazone|glinide|glutide)s?|exenatide|tirzepatide"
    r"|gli(pizide|clazide|mepiride|benclamide)|glyburide|tol(but|az)amide|chlorpropamide|acarbose"
    r"|miglitol|sul(f|ph)onylureas?|biguanides?|sglt|glp 1 (ra|agonists?)|dpp 4|anti ?diabet\w+"
    r"|(glucose|sugar) lowering|hypoglyca?emics|oral hypoglyca?emic|oha|oad"
    r"|(diab\w*|dm) (med\w*|drugs?|pills?|tablets?|treat\w*|therapy|rx)"
    r"|(med\w*|drugs?|pills?|treat\w*) (for )?(diab\w*|dm)"
    r"|(on|takes?|taking|uses?|using) insulin"
    r"|insulin (use\w*|dose|therapy|treat\w*|pump|inject\w*))\b"
)
_SINCE_DIAGNOSIS = re.compile(
    r"\b((diab\w*|dm) (duration|type|years)|(duration|type|years) (of |with )?(diab\w*|dm)"
    r"|diabetic \w+pathy)\b"
)
_SOMEONE_ELSE = re.compile(
    r"\b(family|mother|father|parent\w*|sibling\w*|relatives?|gestational)\b"
)
_LATER = re.compile(r"\b(incident|future|develop\w*|follow ?up|\d+ (y|yrs?|years?))\b")


def giveaway(table: Table, variable: Variable, outcome: Outcome, codes: Ints) -> str:
    """Why the column gives the answer away, or the empty text. `codes` are 1, 0 or -1 (blank)."""
    words = " ".join(name_words(variable.label))
    if outcome.is_diabetes and not _SOMEONE_ELSE.search(words):
        # A measured insulin is a number, and a prescribed one is an answer.
        if _DRUG.search(words) or (words == "insulin" and variable.levels):
            return TREATMENT
        is_status = (
            outcome.cutoff is not None and variable.levels and names_diabetes(variable.label)
        )
        if is_status or _SINCE_DIAGNOSIS.search(words):
            return DIAGNOSIS
    try:
        values = table.values(variable)
    except BlanketError:  # Building the cohort says what is wrong with the cell.
        return ""
    rows = np.flatnonzero(codes >= 0)
    rows = rows[:: len(rows) // _MOST_ROWS + 1]
    values, labels = values[rows], codes[rows] == 1
    is_tested = outcome.is_diabetes and is_diagnostic_test(variable.title) and not variable.levels
    if is_tested and _is_the_test(variable, values, labels, outcome):
        return TEST
    return COPY if _is_a_copy(variable, values, labels) else ""


def _is_the_test(variable: Variable, values: Floats, labels: Bools, outcome: Outcome) -> bool:
    """An HbA1c is, unless it was taken before the diagnosis. A glucose is if it all but decides."""
    is_high = in_diagnostic_range(variable.title, values)
    found, cases = (is_high & labels).sum(), (labels & ~np.isnan(values)).sum()
    is_later = _LATER.search(" ".join(name_words(outcome.column)))
    if measure_named(variable.title) is HBA1C and not is_later:
        return bool(found > 0.1 * cases)
    return bool(found > 0.9 * max(cases, is_high.sum()))


def _is_a_copy(variable: Variable, values: Floats, labels: Bools) -> bool:
    present = ~np.isnan(values)
    if len(labels) < _FEWEST_TO_JUDGE or min(labels.sum(), (~labels).sum()) < 5:
        return False
    # Such as an age at diagnosis, which only the cases have.
    if abs(present[labels].mean() - present[~labels].mean()) > 0.95:
        return True
    values, labels = values[present], labels[present]
    if len(labels) < _FEWEST_TO_JUDGE or min(labels.sum(), (~labels).sum()) < 5:
        return False
    if variable.levels:
        codes = values.astype(np.intp)
        sizes = np.bincount(codes)[codes]
        values = np.where(sizes < 5, labels.mean(), np.bincount(codes, labels)[codes] / sizes)
    area = area_under_roc(labels, values)
    return area is not None and abs(area.value - 0.5) > (0.48 if variable.levels else 0.495)
