"""One column's cells, as text and, where the file holds them so, as numbers."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal

import numpy as np

from ..arrays import Array, Bools, Floats, Strings
from .files import tidy_text

Declared = Literal["numbers", "categories", "texts"]
_SAMPLE_ROWS = 500
_PACKED_ROWS = 50_000


def strings(texts: Iterable[str]) -> Strings:
    return np.fromiter(texts, dtype=object)


def row_numbers(count: int) -> Strings:
    return strings(map(str, range(1, count + 1)))


def plain_number(value: float) -> str:
    """As a spreadsheet shows an unformatted number."""
    if value != value:
        return ""
    return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"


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


@dataclass(frozen=True)
class Spans:
    """Where cells lie in a file's UTF-8 bytes: each is between two separators or line ends."""

    data: bytes
    before: Array
    after: Array

    def texts(self) -> Strings:
        """The cells' bytes are gathered into one text, which splits faster than any loop."""
        sizes = (self.after - self.before).astype(np.intp)
        ends = np.cumsum(sizes)
        places = np.repeat(self.after - ends + 1, sizes) + np.arange(sizes.sum())
        gathered = np.frombuffer(self.data, dtype=np.uint8)[places]
        gathered[ends - 1] = ord("\n")
        text = tidy_text(gathered.tobytes().decode())
        cells = map(str.strip, text.split("\n")[:-1])
        if '"' not in text:
            return strings(cells)
        return strings(c[1:-1].replace('""', '"').strip() if c[:1] == '"' else c for c in cells)


@dataclass(eq=False)
class Column:
    """`values` is NaN where a cell is not known to be a number.

    A column without `cells` holds only numbers and blanks. Its texts are made when asked for,
    from `spans` or else from `values`, since most columns of numbers are never needed as text.
    """

    cells: Strings | None = None
    values: Floats | None = None
    spans: Spans | None = None
    declared: Declared | None = None

    def __len__(self) -> int:
        return len(self.texts() if self.values is None else self.values)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"cells": None if self.cells is None else packed(self.cells)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, cells=None if state["cells"] is None else unpacked(state["cells"]))

    def texts(self) -> Strings:
        if self.cells is None:
            assert self.values is not None
            made = map(plain_number, self.values.tolist())
            self.cells = self.spans.texts() if self.spans else strings(made)
            self.spans = None
        return self.cells

    def take(self, rows: Array | slice) -> "Column":
        spans = self.spans
        return Column(
            None if self.cells is None else self.cells[rows],
            None if self.values is None else self.values[rows],
            spans and Spans(spans.data, spans.before[rows], spans.after[rows]),
            self.declared,
        )

    def blanks(self) -> Bools:
        if self.cells is None and self.spans is None and self.values is not None:
            return np.isnan(self.values)
        if self.cells is None and self.values is not None:
            blank = np.isnan(self.values)
            blank[blank] = self.take(blank).texts() == ""
            return blank
        return ~self.texts().astype(bool)

    def sample(self, most: int = _SAMPLE_ROWS) -> list[str]:
        """Filled cells from all over the column."""
        count = len(self)
        rows = np.linspace(0, count - 1, min(count, most)).astype(np.intp)
        texts = [text for text in self.take(rows).texts() if text]
        if len(texts) * 10 < len(rows) < count:
            return self.take(~self.blanks()).sample(most)
        return texts
