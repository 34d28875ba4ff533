"""The user's own columns in an export: every value as its source had it."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Strings
from ...data.table import Table
from ...data.variable import Variable
from ...readers.cells import strings
from ...spelling.answers import answer_key
from ...spelling.non_answers import lacks_number
from .columns import Column, beside
from .number_formats import day_number, exact_text, is_shown_whole

# Excel would drop the zero or plus of `007` and `+4420`, and keeps only 15 digits.
_CODE = re.compile(r"^\s*(?:\+\d|-?0\d|\d{16})", re.MULTILINE)
_PADDED = re.compile(r"0\d")
_MONTH = re.compile(r"\d{4}[-/ ](?:\d\d?|\D+)|(?:\d\d?/|\D+)'?\d{2,4}")


def table_columns(
    table: Table, key: str | None = None, used: Iterable[Variable] = ()
) -> list[Column]:
    """Cell for cell, with any labels of codes beside them, and last what was derived and `used`.

    The `key` is never a number or a date.
    """
    own = {name: _column(table, table[name], name == key) for name in table.grid.columns}
    labels = {name: column for name in own if (column := _labels(table, table[name])) is not None}
    derived = [Column(each.name, table.values(each)) for each in used if each.source]
    added = beside(list(own.values()), [*labels.values(), *derived])[len(own) :]
    labels = dict(zip(labels, added, strict=False))
    paired = [part[name] for name in own for part in (own, labels) if name in part]
    return [*paired, *added[len(labels) :]]


def _column(table: Table, variable: Variable, is_key: bool) -> Column:
    grid, name = table.grid, variable.name
    shown = grid.texts(name)
    # A workbook or DataFrame holds numbers, which its texts may round. Other files hold texts.
    held = None if grid.layout.separator else grid.content[name].stored
    texts = shown if held is None else _exact_texts(shown, held)
    if is_key:
        return Column(name, texts)
    looks = None if held is None else np.where(np.isfinite(held), shown, np.array(None))
    column = Column(name, texts, _numbers(table, variable, texts, held), looks)
    return _with_dates(column, table, variable) if variable.kind == "date" else column


def _exact_texts(shown: Strings, held: Floats) -> Strings:
    """If any cell's look hides a part of its number, the column's numbers are all spelled out."""
    rows = np.flatnonzero(np.isfinite(held))
    cells = list(zip(shown[rows].tolist(), held[rows].tolist(), strict=True))
    if all(is_shown_whole(*cell) for cell in set(cells)):
        return shown
    texts = shown.copy()
    texts[rows] = [exact_text(*cell) for cell in cells]
    return texts


def _numbers(
    table: Table, variable: Variable, texts: Strings, held: Floats | None
) -> Floats | None:
    """What each cell spells, be it a missing code, or NaN if it is to stay text."""
    if table.grid.letters:
        # A workbook says which cells are numbers, and its texts stay texts.
        numbers = np.array([day_number(text) if len(text) > 7 else np.nan for text in texts])
        if held is not None:
            is_number = np.isfinite(held) & [not _PADDED.match(text) for text in texts]
            numbers[is_number] = held[is_number]
        return numbers
    if not variable.is_measurable or _CODE.search("\n".join(texts)):
        return held
    found = table.numbers_in(variable)
    # A few remarks should not turn amounts into text. Among names, though, ward 2E1 is no number.
    if variable.kind != "number" and not _are_all_missing(found.others, variable):
        return held
    return found.values


def _are_all_missing(cells: Collection[str], variable: Variable) -> bool:
    missing = set(map(answer_key, variable.missing))
    return all(lacks_number(cell) or answer_key(cell) in missing for cell in cells)


def _with_dates(column: Column, table: Table, variable: Variable) -> Column:
    """Each cell that is one certain date is spelt year first; the others stay as they are."""
    dates, typed = table.dates(variable), table.texts(variable.name)
    missing = set(map(answer_key, variable.missing))
    rows = np.flatnonzero(~np.isnat(dates) & [answer_key(text) not in missing for text in typed])
    if not len(rows):
        return column
    seconds = dates[rows].astype(np.int64)
    length = 19 if (seconds % 60).any() else 16 if (seconds % 86_400).any() else 10
    spelled = [
        # "March 2024" names no day, and is given none.
        moment[: 7 if _MONTH.fullmatch(text) else length].replace("T", " ")
        for moment, text in zip(
            np.datetime_as_string(dates[rows]).tolist(), typed[rows], strict=True
        )
    ]
    texts = strings(column.values)
    numbers = np.full(len(texts), np.nan) if column.numbers is None else column.numbers.copy()
    shown = None if column.shown is None else column.shown.copy()
    texts[rows], numbers[rows] = spelled, list(map(day_number, spelled))
    if shown is not None:
        shown[rows] = None
    return replace(column, values=texts, numbers=numbers, shown=shown)


def _labels(table: Table, variable: Variable) -> Column | None:
    """What the file or the user calls each cell's code; None if that is never anything else."""
    declared = table.grid.content[variable.name].declared.levels
    label_of = {answer_key(cell): label for cell, label in declared if cell != label}
    choice = table.guidance.columns.get(variable.name)
    if not label_of and not (choice and choice.renamed and variable.kind == "category"):
        return None
    labels = strings(label_of.get(answer_key(text), "") for text in table.texts(variable.name))
    if variable.kind == "category":
        codes = table.codes(variable)
        labels[codes >= 0] = strings(variable.levels)[codes[codes >= 0]]
    return Column(f"{variable.name} (label)", labels)
