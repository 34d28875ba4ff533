"""What is known about the built-in examples, for any table that is a copy of one.

A codebook lies beside its example in resources/samples. Each of its variables has `aliases`, of
which the first is the example's own name for the column.
"""

import json
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ..locations import resource
from ..readers.tables.read import read_grid
from ..spelling.names import name_key
from .guidance import ColumnChoice
from .table import Table
from .variable import Variable

_FEWEST_NAMESAKES = 3
_COMPARED_ROWS = 2_000


def with_codebook(table: Table) -> Table:
    """Names settle what a zero means. Labels and units take the example's rows as well.

    A clinic's own "Glucose" is usually a fasting value, whatever an example means by it.
    """
    for book in _codebooks():
        entries = {
            name_key(alias): entry for entry in book["variables"] for alias in entry["aliases"]
        }
        found = {
            name: entries[name_key(name)]
            for name, variable in table.variables.items()
            if name_key(name) in entries and variable.kind == "number" and not variable.parts
        }
        if len({entry["label"] for entry in found.values()}) < max(len(found), _FEWEST_NAMESAKES):
            continue
        is_copy = _has_rows_of(table, book["table"], found)
        known = {name: _described(table, name, entry, is_copy) for name, entry in found.items()}
        targets = filter(None, map(table.find, book["target"]["aliases"] if is_copy else ()))
        known |= {name: replace(table[name], label=book["target"]["label"]) for name in targets}
        population = book["population"] if is_copy else ""
        return replace(table, variables={**table.variables, **known}, population=population)
    return table


def aliases_in(example: str) -> list[list[str]]:
    """The names of each of an example's variables."""
    book = next(book for book in _codebooks() if book["table"] == example)
    return [entry["aliases"] for entry in book["variables"]]


@cache
def _codebooks() -> list[Any]:
    paths = sorted(resource("samples").glob("*.codebook.json"))
    return [json.loads(path.read_bytes()) for path in paths]


def _described(table: Table, name: str, entry: dict[str, Any], is_copy: bool) -> Variable:
    facts: dict[str, Any] = entry | {"aliases": tuple(entry["aliases"])} if is_copy else {}
    facts["zero_is_blank"] = entry.get("zero_is_blank", False) and table.guidance.may_blank("0")
    said = vars(table.guidance.columns.get(name, ColumnChoice()))
    return replace(table[name], **{key: facts[key] for key in facts if said.get(key) is None})


def _has_rows_of(table: Table, example: str, entries: dict[str, Any]) -> bool:
    published = Table(read_grid(resource("samples", example)))
    known = set(_rows(published, [entry["aliases"][0] for entry in entries.values()]))
    ours = _rows(table, list(entries))
    return sum(row in known for row in ours) >= 0.8 * len(ours)


def _rows(table: Table, names: list[str]) -> list[tuple[float, ...]]:
    step = len(table) // _COMPARED_ROWS + 1
    columns = [table.numbers_in(Variable(name, "number")).values[::step] for name in names]
    return list(map(tuple, np.nan_to_num(np.column_stack(columns).round(3)).tolist()))
