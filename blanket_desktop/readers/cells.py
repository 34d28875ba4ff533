"""One column's cells, and what its file declares about them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Literal

import numpy as np

from ..arrays import Array, Bools, Floats, Strings
from ..spelling.numbers import plain_number

Kind = Literal["number", "category", "ticks", "text", "date", "key"]
Purpose = Literal["", "target", "bookkeeping"]
_PACKED_ROWS = 50_000


@dataclass(frozen=True)
class Declared:
    """What the file itself says of a column; whatever it leaves open is guessed from the cells.

    `levels` pairs a cell with its label, in the file's order, and `missing` lists the cells that
    stand for no value. A `target` is a class column, as in WEKA and Orange; `bookkeeping` is what
    the exporting program recorded, such as a survey's duration.
    """

    kind: Kind | None = None
    label: str = ""
    unit: str = ""
    levels: tuple[tuple[str, str], ...] = ()
    ordered: bool = False
    missing: tuple[str, ...] = ()
    purpose: Purpose = ""


@dataclass(eq=False)
class Cells:
    """`typed` is each cell as typed or shown, stripped, with "" for a blank and dates year first.

    `stored` is the exact number of each cell that its file holds as one, and NaN for the others.
    A column of only such numbers and blanks needs no `typed`.
    """

    typed: Strings | None = None
    stored: Floats | None = None
    declared: Declared = field(default_factory=Declared)

    def __len__(self) -> int:
        return len(self.texts() if self.stored is None else self.stored)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"typed": None if self.typed is None else packed(self.typed)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, typed=None if state["typed"] is None else unpacked(state["typed"]))

    def texts(self) -> Strings:
        if self.typed is not None:
            return self.typed
        assert self.stored is not None
        distinct, which = np.unique(self.stored, return_inverse=True)
        return strings(map(plain_number, distinct.tolist()))[which]

    def take(self, rows: Array | slice) -> "Cells":
        typed = None if self.typed is None else self.typed[rows]
        stored = None if self.stored is None else self.stored[rows]
        return Cells(typed, stored, self.declared)

    def blanks(self) -> Bools:
        if self.typed is None and self.stored is not None:
            return np.isnan(self.stored)
        return ~self.texts().astype(bool)

    def sample(self, most: int = 500) -> list[str]:
        """Filled cells from all over the column."""
        count = len(self)
        rows = np.linspace(0, count - 1, min(count, most)).astype(np.intp)
        texts = [text for text in self.take(rows).texts() if text]
        if len(texts) * 10 < len(rows) < count:
            return self.take(~self.blanks()).sample(most)
        return texts


def strings(texts: Iterable[str]) -> Strings:
    return np.fromiter(texts, dtype=object)


def packed(texts: Strings) -> list[str | list[str]]:
    """Long texts pickle faster than millions of short ones; several let other threads run."""
    parts: list[str | list[str]] = []
    for start in range(0, len(texts), _PACKED_ROWS):
        part = texts[start : start + _PACKED_ROWS].tolist()
        joined = "\0".join(part)
        parts.append(joined if joined.count("\0") == len(part) - 1 else part)
    return parts


def unpacked(parts: list[str | list[str]]) -> Strings:
    split = (part.split("\0") if isinstance(part, str) else part for part in parts)
    return strings(chain.from_iterable(split))
