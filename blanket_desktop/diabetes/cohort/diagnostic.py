"""Values that are in the diagnostic range for diabetes, whatever a model makes of them."""

import re
from collections.abc import Sequence

import numpy as np

from ...arrays import Bools, Floats, Strings
from ...data.variable import Variable
from ...spelling.answers import YES, meaning
from ...spelling.names import name_words
from ...spelling.units import split_unit
from .measures import GLUCOSE, HBA1C, Unit, is_fasting_glucose, measure_named
from .outcome import Outcome, names_an_outcome

# The WHO's and the ADA's limits.
_HBA1C = {"%": 6.5, "mmol/mol": 48, "parts of 1": 0.065}
_FASTING = {"mg/dL": 126, "mmol/L": 7.0, "g/L": 1.26}
_ANY_GLUCOSE = {"mg/dL": 200, "mmol/L": 11.1, "g/L": 2.0}
DIAGNOSTIC_RULE = (
    f"a patient is flagged by an HbA1c from {_HBA1C['%']}% or {_HBA1C['mmol/mol']} mmol/mol, a "
    f"fasting glucose from {_FASTING['mg/dL']} mg/dL or {_FASTING['mmol/L']} mmol/L, or any "
    f"glucose from {_ANY_GLUCOSE['mg/dL']} mg/dL or {_ANY_GLUCOSE['mmol/L']} mmol/L"
)

_DIABETES = re.compile(r"\b(diab(et\w*)?|g?dm|t [12] dm?|n?iddm)\b")
_ANOTHER_EVENT = re.compile(
    r"pathy|\b(pre|no|non|not|free|foot|ulcer|kidney|eye|keto\w*|complications?|family|remission"
    r"|control\w*|death|died|readmi\w*|insipidus)\b"
)
_UNNAMED = {"outcome", "class", "target", "label", "diagnosis", "result"}


def is_diagnostic_test(name: str) -> bool:
    return measure_named(name) in (GLUCOSE, HBA1C)


def names_diabetes(name: str) -> bool:
    return names_an_outcome(name) and bool(_DIABETES.search(" ".join(name_words(name))))


def predicts_diabetes(outcome: Outcome, predictors: Sequence[Variable]) -> bool:
    """Also for a bare "Outcome" that is predicted from glucose or HbA1c."""
    if outcome.is_diabetes:
        return True
    if outcome.cutoff is not None:
        # The diagnostic limit itself, and not one for prediabetes or for poor control.
        near = in_diagnostic_range(outcome.column, outcome.cutoff * np.array([0.96, 1.01]))
        return bool(near[1] and not near[0])
    column, positive = (" ".join(name_words(each)) for each in (outcome.column, outcome.values[1]))
    if _ANOTHER_EVENT.search(f"{column} {positive}"):
        return False
    if outcome.names[1] == "Diabetic" or _DIABETES.search(positive):
        return True
    if _DIABETES.search(column):
        return meaning(positive) != "0" and meaning(outcome.values[0]) not in (YES, "2")
    is_tested = any(is_diagnostic_test(each.label) and not each.levels for each in predictors)
    return column in _UNNAMED and meaning(outcome.values[1]) == YES and is_tested


def in_diagnostic_range(name: str, values: Floats) -> Bools:
    distinct, places = np.unique(values, return_inverse=True)
    return np.asarray(diagnostic_notes(name, distinct) != "")[places]


def diagnostic_limits(name: str) -> dict[Unit, float]:
    """Where the range starts, in each unit; empty unless the name is a diagnostic test's."""
    measure = measure_named(name)
    if measure is None or measure not in (GLUCOSE, HBA1C):
        return {}
    limits = _HBA1C if measure is HBA1C else _FASTING if is_fasting_glucose(name) else _ANY_GLUCOSE
    return {unit: limits[unit.name] for unit in measure.units}


def diagnostic_notes(name: str, values: Floats, units: Sequence[Unit] = ()) -> Strings:
    """For each value a sentence, or the empty text. `units` are the column's, if known."""
    notes = np.full(len(values), "", dtype=object)
    measure, limits = measure_named(name), diagnostic_limits(name)
    if measure is None or not limits:
        return notes
    # Each value is read in the first unit in which it is plausible.
    stated = measure.stated_unit(name)
    units = units or [*filter(None, [stated]), *(u for u in measure.units if u.usual)]
    unjudged = np.ones(len(values), dtype=bool)
    for each in units:
        suits = unjudged & each.allows(values)
        unjudged &= ~suits
        for row in np.flatnonzero(suits & (values >= limits[each] - 1e-9)):
            notes[row] = (
                f"{split_unit(name)[0]} {values[row]:g} is in the diagnostic range for diabetes "
                f"({limits[each]:g}{' ' * (each.name != '%')}{each.name} or more)."
            )
    return notes
