"""The quick way through a large, regular text table: pandas parses slices of it side by side."""

import io
import re
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Array, Ints
from ..parallel import map_threads
from .column import Column, Spans
from .files import tidy_text
from .layout import Layout
from .records import Records
from .spelling import NO_NUMBER, fold, proven_marks

_SLICE_BYTES = 2_000_000
_NEWLINE, _RETURN, _QUOTE, _SPACE = b'\n\r" '
# Rarer spellings are read too, by way of their text.
_BLANKS = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?")


class Bulk(NamedTuple):
    columns: list[Column]
    lines: Ints
    longest_cell: int


def read_in_bulk(data: bytes, top: Records, start: int, width: int, layout: Layout) -> Bulk | None:
    """The columns and line numbers from row `start` on; None if any line needs a closer look."""
    separator, sample = str(layout.separator), top.rows[start:]
    if width < 2 or not separator.isascii() or any(len(row) != width for row in sample):
        return None
    data = data if data.endswith(b"\n") else data + b"\n"
    first = 0
    for _ in range(top.lines[start] - 1):
        first = data.index(b"\n", first) + 1
    # pandas has a cost for each column of each slice, so wide tables get longer slices.
    bounds, step = [first], _SLICE_BYTES * min(1 + width // 40, 16)
    while bounds[-1] < len(data):
        bounds.append(data.find(b"\n", bounds[-1] + step) + 1 or len(data))
    codes = np.frombuffer(data, dtype=np.uint8)
    counts = [int(np.count_nonzero(codes[a:b] == _NEWLINE)) for a, b in pairwise(bounds)]
    if sum(counts) * width > len(data):
        return None
    parser = _Parser(data, separator, *_numeric_columns(sample, layout), sum(counts))
    slices = zip(bounds, bounds[1:], accumulate(counts, initial=0), strict=False)
    if not all(map_threads(parser.parse, slices)):
        return None
    lines = top.lines[start] + np.flatnonzero(parser.filled)
    return Bulk(parser.columns(), lines, max(parser.longest_cells, default=0))


def _numeric_columns(sample: list[list[str]], layout: Layout) -> tuple[str, list[bool]]:
    """The decimal mark, and which columns hold numbers that pandas reads as `Table` would."""
    proven = proven_marks(cell for row in sample for cell in row[:100])
    decimal = layout.decimal or ("," if proven == {","} else ".")
    is_sure = bool(proven or layout.decimal or layout.separator != ";")
    plain = re.compile(rf"[-+]?(0|[1-9]\d*|(?=[{decimal}]))([{decimal}]\d+)?([eE][-+]?\d+)?")
    return decimal, [
        (is_sure or all("." not in cell for cell in cells))
        and all(plain.fullmatch(cell) or fold(cell) in NO_NUMBER for cell in cells)
        and any(cell[-1:].isdigit() for cell in cells)
        for cells in zip(*sample, strict=True)
    ]


class _Parser:
    """Each slice writes its own lines of the shared arrays, so nothing is copied afterwards."""

    def __init__(
        self, data: bytes, separator: str, decimal: str, numeric: list[bool], lines: int
    ) -> None:
        self._data, self._separator, self._decimal, self._numeric = (
            data,
            separator,
            decimal,
            numeric,
        )
        self._marks = np.empty((lines, len(numeric) + 1), dtype=np.int32)
        self._cells = [np.empty(lines, np.float64 if each else object) for each in numeric]
        self._not_all_numbers: set[int] = set()
        self.longest_cells: list[int] = []
        self.filled = np.empty(lines, dtype=bool)

    def parse(self, task: tuple[int, int, int]) -> bool:
        """From one byte to another, whose first line has the given index. False if irregular."""
        start, stop, line = task
        chunk = self._data[start:stop]
        found = _boundaries(chunk, ord(self._separator), len(self._numeric))
        if found is None or b"\0" in chunk:
            return False
        starts, marks, filled = found
        frame = self._frame(chunk)
        if len(frame) != len(marks):
            return False
        self.filled[line : line + len(filled)] = filled
        rows = slice(line, line + len(filled)) if filled.all() else line + np.flatnonzero(filled)
        codes = np.frombuffer(chunk, dtype=np.uint8)
        unusual = _unusual_bytes(chunk)
        for place, (_, column) in enumerate(frame.items()):
            before, after = marks[:, place - 1] if place else starts, marks[:, place]
            if self._numeric[place] and column.dtype.kind in "iuf":
                self._cells[place][rows] = column.to_numpy()
                continue
            self.longest_cells.append(int((after - before).max()))
            if self._numeric[place]:
                self._not_all_numbers.add(place)
            else:
                self._cells[place][rows] = texts = column.to_numpy()
                rough = _rough_cells(codes, before, after, unusual)
                tidied = [tidy_text(text).strip() for text in texts[rough]]
                self._cells[place][line + np.flatnonzero(filled)[rough]] = tidied
        marks += start
        self._marks[rows, 0], self._marks[rows, 1:] = starts + start, marks
        return True

    def columns(self) -> list[Column]:
        rows = slice(None) if self.filled.all() else self.filled
        marks, columns = self._marks[rows], []
        for place, cells in enumerate(self._cells):
            spans = Spans(self._data, marks[:, place], marks[:, place + 1])
            if place in self._not_all_numbers:
                columns.append(Column(spans.texts()))
            elif self._numeric[place]:
                columns.append(Column(values=cells[rows], spans=spans))
            else:
                columns.append(Column(cells[rows]))
        return columns

    def _frame(self, chunk: bytes) -> pd.DataFrame:
        places = range(len(self._numeric))
        blanks: Any = {place: _BLANKS for place in places if self._numeric[place]}
        return pd.read_csv(
            io.BytesIO(chunk),
            sep=self._separator,
            header=None,
            names=places,
            decimal=self._decimal,
            dtype={place: object for place in places if not self._numeric[place]},
            na_values=blanks,
            na_filter=any(self._numeric),
            keep_default_na=False,
            low_memory=False,
        )


def _unusual_bytes(chunk: bytes) -> Array:
    """Where the bytes are that `tidy_text` may change."""
    codes = np.frombuffer(chunk, dtype=np.uint8)
    if b"\x1a" in chunk or b"\x1b" in chunk:
        return np.flatnonzero(codes.view(np.int8) < _SPACE)
    return np.empty(0, np.intp) if chunk.isascii() else np.flatnonzero(codes > 127)


def _rough_cells(codes: Array, before: Array, after: Array, unusual: Array) -> Array:
    """Only cells with a space at an end, or with `unusual` bytes, need tidying one by one."""
    first, last = before + 1, after - 1
    first += codes[first] == _QUOTE
    last -= codes[last] == _RETURN
    last -= codes[last] == _QUOTE
    padded: Array = (codes[first] <= _SPACE) | (codes[last] <= _SPACE)
    rows = np.minimum(np.searchsorted(after, unusual), len(after) - 1)
    padded[rows[unusual > before[rows]]] = True
    return padded


def _boundaries(chunk: bytes, separator: int, width: int) -> tuple[Array, Array, Array] | None:
    """The byte before each row, the byte after each of its cells, and which lines are rows.

    None unless each line is empty or has `width` cells, with quotes around whole cells only.
    """
    codes = np.frombuffer(chunk, dtype=np.uint8)
    is_mark = codes == _NEWLINE
    ends = np.flatnonzero(is_mark)
    starts = np.concatenate([[-1], ends[:-1]])
    returns = codes[ends - 1] == _RETURN
    if b"\r" in chunk and np.count_nonzero(codes == _RETURN) != np.count_nonzero(returns):
        return None
    filled = ends - starts - returns > 1
    is_mark[ends[~filled]] = False
    is_mark |= codes == separator
    marks = np.flatnonzero(is_mark)
    if b'"' in chunk:
        quotes = np.flatnonzero(codes == _QUOTE)
        outside = np.concatenate([codes[quotes[::2] - 1], codes[quotes[1::2] + 1]])
        if not np.isin(outside, (separator, _NEWLINE, _RETURN, _QUOTE)).all():
            return None
        marks = marks[~_between_quotes(marks, quotes)]
    if not filled.any() or not np.array_equal(marks[width - 1 :: width], ends[filled]):
        return None
    return starts[filled], marks.reshape(-1, width), filled


def _between_quotes(marks: Array, quotes: Array) -> Array:
    passed = np.bincount(np.searchsorted(marks, quotes), minlength=len(marks))
    return (np.cumsum(passed) & 1).astype(bool)
