"""New patients' cells as a model's inputs, and the risks that they give."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Strings
from ...data.encoding import match, other_unit
from ...data.levels import UNSEEN
from ...data.table import Table, blank_numbers
from ...data.variable import Variable
from ..cohort.body import body_columns, with_bmi
from ..cohort.diagnostic import diagnostic_notes, is_diagnostic_test, predicts_diabetes
from ..cohort.measures import BODY_MASS, is_two_hour_glucose, is_untimed_glucose, measure_named
from .model import RiskModel, Risks, predict

WRONG_GLUCOSE = (
    "The model needs the glucose from two hours into a glucose tolerance test. A fasting or random "
    "value is usually lower, so it gives no risk."
)
Matched = list[Variable | None]
"""For each of a model's predictors, how to read it from a table, if that has it."""


def bmi_of(model: RiskModel) -> Variable | None:
    numbers = (each for each in model.predictors if not each.levels)
    return next((each for each in numbers if measure_named(each.label) is BODY_MASS), None)


def completed(model: RiskModel, table: Table) -> Table:
    """With the BMI that the model needs, if the table has only a height and a weight."""
    if (index := bmi_of(model)) is None or (body := body_columns(table, model.body)) is None:
        return table
    own = match(table, index)
    if own and table.grid.texts(own.column).any():
        return table
    return with_bmi(table, own or index, body)


def read_risks(model: RiskModel, table: Table, matched: Matched) -> tuple[Floats, Risks]:
    values, refusals, pooled = _read_inputs(table, matched)
    diagnostic = np.full(len(table), "", dtype=object)
    places = {own.name: place for place, own in enumerate(matched) if own and not own.levels}
    for name, variable in table.variables.items():
        if not predicts_diabetes(model.outcome, model.predictors):
            break
        if (place := places.get(name)) is not None and not other_unit(table, matched[place]):
            limits, results = model.limits_of(place), values[:, place]
            units = [unit for unit in (limits.other_unit_of(results), limits.unit) if unit]
            notes = diagnostic_notes(model.predictors[place].label, results, units)
        elif is_diagnostic_test(variable.title) and not variable.parts:
            # Whatever else the column holds, such as "pending" or a second unit, is passed over.
            results = table.numbers_in(variable).values
            is_blank = np.isin(results, blank_numbers(variable))
            notes = diagnostic_notes(variable.title, np.where(is_blank, np.nan, results))
        else:
            continue
        diagnostic[notes != ""] += " " + notes[notes != ""]
    return values, predict(model, values, refusals, pooled, diagnostic)


def glucose_objection(model: RiskModel, table: Table, matched: Matched) -> str:
    """The objection to a fasting or random glucose in place of the model's two-hour one."""
    pairs = zip(model.predictors, matched, strict=True)
    is_lacking = any(own is None and is_two_hour_glucose(each.label) for each, own in pairs)
    used = {own.name for own in matched if own}
    offered = (name for name in table.variables if name not in used and table.texts(name).any())
    if is_lacking and any(map(is_untimed_glucose, offered)):
        return WRONG_GLUCOSE
    return ""


def _read_inputs(table: Table, matched: Matched) -> tuple[Floats, Strings, Strings]:
    """The values, then for each row what is refused and what is pooled."""
    values = np.full((len(table), len(matched)), np.nan)
    refusals, pooled = np.full((2, len(table)), "", dtype=object)
    for place, own in enumerate(matched):
        if own is None:
            continue
        values[:, place] = table.values(replace(own, zero_is_blank=False))
        if unit := other_unit(table, own):
            objection = f" {own.label} is in {unit}, but the model needs {own.unit}. Convert it."
            refusals[~np.isnan(values[:, place])] += objection
        unseen = np.flatnonzero(table.codes(own) == UNSEEN) if own.kind == "category" else ()
        for row, cell in zip(unseen, table.grid.texts(own.column)[list(unseen)], strict=True):
            unknown = f" {own.label} “{cell}”"
            if own.pool:
                values[row, place] = own.levels.index(own.pool)
                pooled[row] += f"{unknown} is rare or unknown, and counts as “{own.pool}”."
            else:
                refusals[row] += (
                    f"{unknown} is not among the values that the model learnt from "
                    f"({', '.join(own.levels)})."
                )
    return values, refusals, pooled
