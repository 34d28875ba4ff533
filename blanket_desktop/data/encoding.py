"""The one encoder: variables to columns of numbers, for the table at hand or for new rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..errors import BlanketError
from ..messages import Notice, counted, listed, quoted
from ..spelling.names import name_key
from ..spelling.numbers import plain_number
from ..spelling.units import split_unit, unit_spelled
from .missing_codes import missing_codes
from .table import Table
from .variable import Variable


def coded_levels(variable: Variable, *, baseline: bool) -> tuple[str, ...]:
    """The levels that get a 0/1 column each. Without any, the variable's value is its one column.

    A regression leaves the first level out as its `baseline`. Distances need every level, or the
    rank alone where the levels have an order.
    """
    if baseline or variable.kind == "ticks":
        return variable.levels[1:]
    return () if variable.ordered else variable.levels


def width(variable: Variable, *, baseline: bool) -> int:
    return len(coded_levels(variable, baseline=baseline)) or 1


def encode(variables: Sequence[Variable], values: Floats, *, baseline: bool) -> Floats:
    """`values` is rows by variables, as `Table.values` gives them. A blank is NaN throughout."""
    blocks = []
    for variable, column in zip(variables, values.T[:, :, None], strict=True):
        coded = len(coded_levels(variable, baseline=baseline))
        places = np.arange(len(variable.levels) - coded, len(variable.levels))
        blocks.append(np.where(np.isnan(column), np.nan, column == places) if coded else column)
    return np.hstack(blocks)


def match(table: Table, earlier: Variable) -> Variable | None:
    """How to read an earlier table's variable from this one; None if no column holds it."""
    if earlier.name in table.variables:
        found = [earlier.name]
    else:
        names = earlier.name, split_unit(earlier.name)[0], earlier.label, *earlier.aliases
        keys = {name_key(f"{name} {unit}") for name in names for unit in ("", earlier.unit)} - {""}
        found = [name for name in table.variables if name_key(name) in keys]
        found = found or [name for name in table.variables if name_key(split_unit(name)[0]) in keys]
    if len(found) > 1:
        raise BlanketError(
            f"{table.source} has two columns for {earlier.label}: {quoted(found[0])} and "
            f"{quoted(found[1])}. Remove or rename one."
        )
    said = table.guidance.columns.get(table[found[0]].column) if found else None
    missing = (*earlier.missing, *table.guidance.missing, *((said and said.missing) or ()))
    if found:
        own = table[found[0]]
        return replace(earlier, name=own.name, source=own.source, part=own.part, missing=missing)
    # A few rows may not show that their cells have parts, or may lack one of the ticks.
    source = earlier.source and table.find(earlier.source)
    return replace(earlier, source=source, missing=missing) if source else None


def names_by_place(table: Table, earlier: Table | None) -> dict[str, str]:
    """Where the earlier table had no column names, those of the new one's in the same places."""
    old, new = () if earlier is None else earlier.grid.columns, table.grid.columns
    is_unnamed = earlier is not None and earlier.grid.layout.header == 0
    return dict(zip(old, new, strict=True)) if is_unnamed and len(old) == len(new) else {}


def with_new_codes(
    table: Table, matched: Variable, reach: tuple[float, float], fewest: int = 1
) -> tuple[Variable, list[Notice]]:
    """A number's missing codes in new rows, given the lowest and highest earlier value.

    A code counts if it fills at least `fewest` cells.
    """
    declared = table.grid.content[matched.column].declared.missing
    values = table.numbers_in(matched).values
    found = missing_codes(matched.name, values, np.linspace(*reach, 50))
    found = [code for code in found if (values == code).sum() >= fewest]
    if (said := table.guidance.columns.get(matched.column)) and said.missing is not None:
        declared, found = (), []
    codes = [code for code in found if table.guidance.may_blank(plain_number(code))]
    spelled = list(map(plain_number, codes))
    cells = counted(int(np.isin(values, codes).sum()), "cell")
    text = f"{quoted(matched.name)} has {cells} of {listed(spelled)}, read as blank."
    notices = [Notice(text, "not_missing", matched.name, private=False)] if codes else []
    return replace(matched, missing=(*matched.missing, *declared, *spelled)), notices


def zero_notices(table: Table, variables: Sequence[Variable]) -> list[Notice]:
    """For a job that reads impossible zeros as blanks."""
    notices = []
    for each in variables:
        if each.zero_is_blank and (count := int((table.numbers_in(each).values == 0).sum())):
            text = f"{quoted(each.name)} has {counted(count, 'cell')} of 0, read as blank."
            notices.append(Notice(text, "numbers", each.name, private=False))
    return notices


def other_unit(table: Table, matched: Variable | None) -> str:
    """The unit that new rows state, if it is not the earlier one."""
    if matched is None or matched.kind != "number" or not unit_spelled(matched.unit):
        return ""
    own = table.variables.get(matched.name, matched).unit
    own = next(iter(table.numbers_in(matched).units), split_unit(matched.name)[1] or own)
    return own if unit_spelled(own) not in ("", unit_spelled(matched.unit)) else ""
