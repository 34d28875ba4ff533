"""Body mass index from a height and a weight, in any usual units."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...data.table import Table, blank_numbers
from ...data.variable import Variable
from ...errors import BlanketError
from ...messages import quoted
from ...readers.cells import Cells
from .measures import HEIGHT, WEIGHT, Measure, Unit, measure_named
from .study import BMI

BMI_VARIABLE = Variable(BMI, "number", unit="kg/m²")
_FEET = re.compile(r"([3-7]) ?(?:['′’]|ft|feet) ?(?:(\d\d?(?:\.\d+)?) ?(?:[\"″”]|''|in\w*)?)?")
_STONES = re.compile(r"(\d\d?(?:\.\d+)?) ?st(?:ones?)? ?(?:(\d\d?) ?(?:lbs?)?)?")
_KG, _LB = WEIGHT.units


@dataclass(frozen=True)
class Body:
    """The columns that a BMI was computed from, and the unit of a weight that states none."""

    height: str
    weight: str
    weight_unit: str = ""


def body_columns(table: Table, earlier: Body | None = None) -> Body | None:
    """The table's one height and one weight, if it has them."""
    if (
        earlier
        and (height := table.find(earlier.height))
        and (weight := table.find(earlier.weight))
    ):
        return Body(height, weight, earlier.weight_unit)
    heights, weights = (
        [name for name, each in table.variables.items() if measure_named(each.label) is measure]
        for measure in (HEIGHT, WEIGHT)
    )
    if len(heights) != 1 or len(weights) != 1:
        return None
    return Body(heights[0], weights[0], earlier.weight_unit if earlier else "")


def body_mass_index(table: Table, body: Body) -> tuple[Floats, Body]:
    """NaN where either is blank; and `body` with the unit that the weights were read in."""
    heights = _numbers(table, body.height, _FEET, 12)[0]
    # No height is plausible in two units, so each cell speaks for itself.
    suits = [unit.allows(heights) for unit in HEIGHT.units]
    metres = heights * np.select(suits, [unit.size or 1 for unit in HEIGHT.units], 1) / 100
    weights, is_stones = _numbers(table, body.weight, _STONES, 14)
    squares = metres**2
    unit = _LB if is_stones else _stated(table, body.weight, WEIGHT)
    if unit is None:
        is_imperial = suits[-1].sum() > len(heights[heights > 0]) / 2
        unit = (
            _LB if body.weight_unit == _LB.name or (is_imperial and not body.weight_unit) else _KG
        )
        ratios = (weights / squares)[~np.isnan(weights / squares)]
        # One heavy patient must not pass for a light one in pounds, so it takes a column.
        if len(ratios) >= 10:
            unit = _LB if np.median(ratios) > 47 else _KG if np.median(ratios) < 38 else unit
    return (weights * (unit.size or 1) / squares).round(2), replace(body, weight_unit=unit.name)


def with_bmi(table: Table, variable: Variable, body: Body) -> Table:
    """The table with one more column, for a model that needs it."""
    cells = Cells(None, body_mass_index(table, body)[0])
    grid = replace(table.grid, content={**table.grid.content, variable.name: cells})
    return replace(table, grid=grid, variables={**table.variables, variable.name: variable})


def _stated(table: Table, name: str, measure: Measure) -> Unit | None:
    in_cells = table.numbers_in(table[name]).units
    if len(in_cells) > 1:
        raise BlanketError(
            f"{quoted(name)} in {table.source} is in several units. Convert it to one.", column=name
        )
    title = re.sub(r"(?i)lbs|pounds?", " lb", " ".join([table[name].title, *in_cells]))
    return measure.stated_unit(re.sub(r"(?i)kgs|kilo\w*", " kg", title))


def _numbers(table: Table, name: str, compound: re.Pattern[str], parts: int) -> tuple[Floats, bool]:
    """With 5'10" as inches, or 11 st 4 as pounds; and whether any cell was written so."""
    variable = table[name]
    found = table.numbers_in(variable)
    values, is_compound = found.values.copy(), False
    if found.others or found.units:
        for row, text in enumerate(table.texts(name)):
            if both := compound.fullmatch(text.strip().casefold()):
                values[row], is_compound = float(both[1]) * parts + float(both[2] or 0), True
    values[np.isin(values, blank_numbers(variable)) | (values <= 0)] = np.nan
    return values, is_compound
