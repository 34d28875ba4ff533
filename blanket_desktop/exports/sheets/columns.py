"""The columns of an exported table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Array, Floats, Strings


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
