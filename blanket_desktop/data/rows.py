"""Keeping only the rows that meet the user's conditions."""

import operator
from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Array, Bools
from ..errors import BlanketError
from ..messages import Notice, listed, quoted
from ..readers.cells import strings
from ..spelling.answers import answer_key
from ..spelling.dates import moments
from ..spelling.numbers import quantity
from .guidance import Condition
from .levels import UNSEEN, level_codes
from .table import Table
from .ticks import tick_values
from .variable import Variable

_TESTS = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def only_where(table: Table) -> Table:
    """The table's rows that meet `table.guidance.where`, with a notice."""
    tests: dict[object, Bools] = {}
    pending = [each for each in table.guidance.where if str(each) not in table.grid.conditions]
    if not pending:
        return table
    for condition in pending:
        variable = table[table.require(condition.column, "where")]
        key = variable.name if condition.relation == "=" else condition
        tests[key] = tests.get(key, False) | _meets(table, variable, condition)
    kept, conditions = (
        np.all(list(tests.values()), axis=0),
        "; ".join(map(str, table.guidance.where)),
    )
    if not kept.any():
        raise BlanketError(f"No row of {table.source} has {conditions}.", option="where")
    is_private = any(
        table[table.require(each.column)].kind in ("key", "text") for each in table.guidance.where
    )
    notice = Notice(
        f"Using {kept.sum():,} of {len(table):,} rows: {conditions}.", private=is_private
    )
    grid = replace(table.grid.take(kept), conditions=tuple(map(str, table.guidance.where)))
    return replace(table.take(kept), grid=grid.noting(notice))


def _meets(table: Table, variable: Variable, condition: Condition) -> Bools:
    if condition.relation == "!=":
        return ~_meets(table, variable, replace(condition, relation="="))
    is_ranked = variable.kind in ("number", "date") or variable.ordered or variable.is_numeric
    if condition.relation != "=" and (variable.parts or not is_ranked):
        raise _unclear(variable, "has no order, so it can only be compared with = or !=")
    if variable.kind == "ticks" and variable.parts and condition.value:
        option = replace(variable, source=variable.name, part=condition.value)
        return np.asarray(tick_values(option, table.texts(variable.name)) == 1)
    if variable.kind == "date":
        cells: Array = table.dates(variable).astype("datetime64[D]")
    elif variable.is_measurable:
        cells = table.values(variable)
    else:
        wanted = answer_key(condition.value)
        return np.array([answer_key(text) == wanted for text in table.texts(variable.name)])
    if not condition.value:
        return np.asarray(np.isnan(cells))
    return np.asarray(_TESTS[condition.relation](cells, _value(table, variable, condition.value)))


def _value(table: Table, variable: Variable, text: str) -> Any:
    if variable.kind == "date":
        orders = table.date_orders(table.grid.content[variable.column].sample())
        (day,) = moments([text], orders.pop() if len(orders) == 1 else None)
        if np.isnat(day):
            raise _unclear(variable, f"holds dates. Write {quoted(text)} year first, as 2024-01-31")
        return day.astype("datetime64[D]")
    if variable.kind == "number":
        if (number := quantity(text)) is None:
            raise _unclear(variable, f"holds numbers, and {quoted(text)} is none")
        return next(iter(number.readings.values()))
    (code,) = level_codes(variable, strings([text]))
    if code == UNSEEN:
        raise _unclear(variable, f"has no {quoted(text)}, but {listed(variable.levels, 20)}")
    return code


def _unclear(variable: Variable, cause: str) -> BlanketError:
    return BlanketError(f"{quoted(variable.name)} {cause}.", option="where", column=variable.name)
