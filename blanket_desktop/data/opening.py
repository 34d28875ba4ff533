"""From a file, pasted cells or a DataFrame to a `Table`. Every tab and command comes this way."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

from ..errors import BlanketError
from ..origin import Origin
from ..readers.files import reading
from ..readers.tables.grid import Grid
from ..readers.tables.layout import Layout
from ..readers.tables.read import Pasted, grid_from, read_grid
from ..spelling.dates import DateOrder
from .codebook import with_codebook
from .guess import Guess
from .guidance import ColumnChoice, Condition, Guidance
from .rows import only_where
from .table import Table
from .variable import Variable

_LAYOUT_OPTIONS = tuple(each.name for each in fields(Layout))
_COLUMN_OPTIONS = {
    "categories": ColumnChoice("category"),
    "numbers": ColumnChoice("number", zero_is_blank=False),
    "zero_is_blank": ColumnChoice("number", zero_is_blank=True),
}
_GUIDANCE_OPTIONS = ("missing", "not_missing", "where", "date_order", *_COLUMN_OPTIONS)
TABLE_OPTIONS = (*_LAYOUT_OPTIONS, *_GUIDANCE_OPTIONS)
"""The keywords of everything that reads a table."""


def open_table(source: Any, **options: Any) -> Table:
    """`source` is a path, `Pasted` cells, a DataFrame, a mapping of columns, or a `Table`."""
    return table_of(source, *parse_table_options(options))


def parse_table_options(options: Mapping[str, Any]) -> tuple[Layout, Guidance]:
    if unknown := options.keys() - TABLE_OPTIONS:
        raise BlanketError(f"There is no option “{min(unknown)}”.")
    given = {name: value for name, value in options.items() if value is not None}
    layout = {name: given.pop(name) for name in _LAYOUT_OPTIONS if name in given}
    for name, kind in (("sheet", str), ("skip_lines", tuple)):
        if name in layout:
            layout[name] = kind(layout[name])
    return Layout(**layout), _guidance(**given)


def table_of(source: Any, layout: Layout, guidance: Guidance) -> Table:
    if isinstance(source, Table):
        return (
            source if guidance == Guidance() else understand(source.grid, guidance, source.origins)
        )
    if isinstance(source, str | PathLike):
        with reading(path := Path(source)):
            origin = Origin.of(path)
        return understand(read_grid(path, layout), guidance, (origin,))
    grid = read_grid(source, layout) if isinstance(source, Pasted) else grid_from(source, "data")
    return understand(grid, guidance)


def understand(grid: Grid, guidance: Guidance, origins: tuple[Origin, ...] = ()) -> Table:
    """The variables are guessed from the rows that are kept, as if the file held no others."""
    table = _guessed(Table(grid, guidance=_resolved(grid, guidance), origins=origins))
    if guidance.where:
        table = _guessed(only_where(table))
    for name in guidance.columns:
        table.require(name)
    return table


def corrected(table: Table, grid: Grid, guidance: Guidance) -> Table:
    """As `understand`, for the grid that `table` came from, but only guessing what has changed."""
    before = table.guidance
    named = {*before.columns, *guidance.columns}
    names = {name for name in named if before.columns.get(name) != guidance.columns.get(name)}
    is_local = replace(guidance, columns=before.columns) == before and names <= {*table.variables}
    changed = {table[name].column for name in names} if is_local else set()
    if not is_local or any(
        table[table.require(it.column)].column in changed for it in before.where
    ):
        return understand(grid, guidance, table.origins)
    table = replace(table, guidance=guidance)
    guesses = {column: Guess(table, column) for column in changed}
    variables = {
        each.name: each
        for old in table.variables.values()
        for each in (guesses[old.column].variables if old.column in changed else [old])
    }
    stale = {name for name, each in table.variables.items() if each.column in changed}
    assumed = [notice for notice in table.assumed if notice.column not in stale]
    assumed += [notice for column in sorted(changed) for notice in guesses[column].notices]
    return with_codebook(replace(table, variables=variables, assumed=tuple(assumed)))


def _guessed(table: Table) -> Table:
    guesses = [Guess(table, column) for column in table.grid.columns]
    variables = {each.name: each for guess in guesses for each in guess.variables}
    assumed = tuple(notice for guess in guesses for notice in guess.notices)
    return with_codebook(replace(table, variables=variables, assumed=assumed))


def _resolved(grid: Grid, guidance: Guidance) -> Guidance:
    """With the columns named as the file spells them."""
    names = Table(grid, {name: Variable(name, "text") for name in grid.columns})
    columns = {names.find(name) or name: choice for name, choice in guidance.columns.items()}
    return replace(guidance, columns=columns)


def _guidance(
    missing: Any = (),
    not_missing: Any = (),
    where: Any = (),
    date_order: DateOrder | None = None,
    **columns: Any,
) -> Guidance:
    if date_order not in (None, "dmy", "mdy"):
        raise BlanketError("The order of dates must be dmy or mdy.", option="date_order")
    if isinstance(where, Mapping):
        conditions = [
            Condition(name, "=", each) for name in where for each in as_texts(where[name])
        ]
    else:
        conditions = [Condition.parse(text) for text in as_texts(where)]
    return Guidance(
        {name: _COLUMN_OPTIONS[option] for option in columns for name in as_texts(columns[option])},
        as_texts(missing),
        as_texts(not_missing),
        tuple(conditions),
        date_order,
    )


def as_texts(given: Any) -> tuple[str, ...]:
    """A script may give one value where several are allowed."""
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    return tuple(map(str, given if is_several else [given]))
