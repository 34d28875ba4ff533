"""The columns of an exported table: ours, and the user's own as they were typed."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Array, Floats, Strings
from ...data.table import Table
from .number_formats import day_number, exact_text, is_shown_whole

# Excel would drop the zero or plus of `007` and `+4420`, and keeps only 15 digits.
_CODE = re.compile(r"^\s*(?:\+\d|-?0\d|\d{16})", re.MULTILINE)
_PADDED = re.compile(r"0\d")


@dataclass(frozen=True, eq=False)
class Column:
    """`values` is texts, or an array of numbers (NaN is blank) or of yes/no.

    For texts that spell numbers or dates, `numbers` has their values, NaN where a text stays one.
    Where the source held a number and not a text, `shown` has how it looked there; otherwise None.
    """

    name: str
    values: Array | Sequence[str]
    numbers: Floats | None = None
    shown: Strings | None = None
    wraps: bool = False

    def __len__(self) -> int:
        return len(self.values)

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.values, np.ndarray) and self.values.dtype.kind in "iuf"

    def take(self, rows: slice) -> "Column":
        numbers = None if self.numbers is None else self.numbers[rows]
        shown = None if self.shown is None else self.shown[rows]
        return replace(self, values=self.values[rows], numbers=numbers, shown=shown)

    def texts(self, rows: slice = slice(None)) -> list[str]:
        values = self.values[rows]
        if not isinstance(values, np.ndarray):
            return list(values)
        if values.dtype.kind == "b":
            return ["yes" if value else "no" for value in values.tolist()]
        if not self.is_numeric:
            return list(values.tolist())
        distinct, which = np.unique(values, return_inverse=True)
        spelled = [text.removesuffix(".0") for text in distinct.astype(str).tolist()]
        return list(np.where(np.isfinite(distinct), np.array(spelled, object), "")[which].tolist())


def table_columns(table: Table, as_text: Collection[str | None] = ()) -> list[Column]:
    """The user's columns, cell for cell. Those in `as_text`, such as the key, are never numbers."""
    columns = []
    for name in table.grid.columns:
        shown, held = table.texts(name), table.grid.content[name].stored
        # A workbook or DataFrame holds numbers, which its texts may round. Other files hold texts.
        held = None if table.grid.layout.separator else held
        texts = shown if held is None else _exact_texts(shown, held)
        numbers = None if name in as_text else _numbers(table, name, texts, held)
        looks = None if held is None else np.where(np.isfinite(held), shown, np.array(None))
        columns.append(Column(name, texts, numbers, looks))
    return columns


def beside(first: Sequence[Column], second: Sequence[Column]) -> list[Column]:
    """Both sets of columns, with a name in `second` numbered if `first` already has it."""
    columns = list(first)
    taken = {column.name.casefold() for column in first}
    for column in second:
        name, copy = column.name, 1
        while name.casefold() in taken:
            copy += 1
            name = f"{column.name} ({copy})"
        taken.add(name.casefold())
        columns.append(replace(column, name=name))
    return columns


def _exact_texts(shown: Strings, held: Floats) -> Strings:
    """If any cell's look hides a part of its number, the column's numbers are all spelled out."""
    rows = np.flatnonzero(np.isfinite(held))
    cells = list(zip(shown[rows].tolist(), held[rows].tolist(), strict=True))
    if all(is_shown_whole(*cell) for cell in set(cells)):
        return shown
    texts = shown.copy()
    texts[rows] = [exact_text(*cell) for cell in cells]
    return texts


def _numbers(table: Table, name: str, texts: Strings, held: Floats | None) -> Floats | None:
    """What each cell spells, or NaN if it is to stay text."""
    if table.grid.letters:
        # A workbook says which cells are numbers, and its texts stay texts.
        numbers = np.array([day_number(text) for text in texts])
        if held is not None:
            is_number = np.isfinite(held) & [not _PADDED.match(text) for text in texts]
            numbers[is_number] = held[is_number]
        return numbers
    if not table[name].is_numeric:
        has_dates = not np.isnan(
            [day_number(text) for text in table.grid.content[name].sample()]
        ).all()
        return np.array([day_number(text) for text in texts]) if has_dates else None
    if _CODE.search("\n".join(texts)):
        return None
    return table.numbers_in(table[name]).values
