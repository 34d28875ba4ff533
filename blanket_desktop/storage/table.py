"""The user's table in a project or an analysis."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..data.numbers import Numbers
from ..data.roles import Roles
from ..data.table import Table
from ..data.variable import PAIR_PARTS, Variable
from ..origin import Origin
from .values import plain, require, require_shape


def table_state(table: Table) -> dict[str, Any]:
    """With its numbers as they were read, so that opening it parses none."""
    numbers: dict[str, Numbers] = {
        name: table.numbers_in(each)
        for name, each in table.variables.items()
        if each.kind == "number" and not each.parts
    }
    return {**plain(table), "numbers": plain(numbers)}


def adopt_numbers(state: dict[str, Any]) -> None:
    """Put the saved numbers where a `Table` keeps those that it has read."""
    variables = state["variables"]
    state["_numbers"] = {
        (variables[name]["source"] or name, variables[name]["part"]): numbers
        for name, numbers in state.pop("numbers").items()
    }


def check_table(table: Table, roles: Roles, count: int) -> None:
    grid = table.grid
    require_shape((count,), grid.lines, *(each.values for each in table._numbers.values()))
    for cells in grid.content.values():
        require(cells.typed is not None or cells.stored is not None)
        require_shape((count,), cells.typed, cells.stored)
    require(grid.content.keys() <= table.variables.keys())
    for name, variable in table.variables.items():
        require(variable.name == name and variable.column in grid.content)
        check_variable(variable)
    require({roles.key, roles.text, roles.group, roles.outcome} <= {None, "", *table.variables})


def check_variable(variable: Variable) -> None:
    name = variable.name
    require(variable.pool in ("", *variable.levels), f"the pool of “{name}” is not a level")
    if variable.kind == "number":
        require(variable.part in ("", *PAIR_PARTS) and not variable.levels)


def reopened(saved: Sequence[Origin], own: Origin) -> tuple[Origin, ...]:
    """Whatever a file says, it cannot point at a place on this computer."""
    return (*(replace(each, path=None, group=None) for each in saved), own)
