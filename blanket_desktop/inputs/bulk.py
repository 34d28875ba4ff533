"""The quick way through a large, regular text table: pandas parses slices of it side by side."""

import csv
import io
import re
from functools import partial

import numpy as np
import pandas as pd

from ..arrays import Array, Ints
from ..parallel import map_threads
from .column import Column, Spans, strings
from .layout import Layout
from .records import Records
from .spelling import NO_NUMBER, fold, proven_marks

_SLICE_BYTES = 4_000_000
_NEWLINE, _QUOTE = ord("\n"), ord('"')
_BLANKS = sorted({spell(text) for text in NO_NUMBER for spell in (str.lower, str.upper, str.title)})

_Slice = tuple[Array, Array, list[Array]]


def read_in_bulk(
    text: str, top: Records, start: int, width: int, layout: Layout
) -> tuple[list[Column], Ints] | None:
    """The columns and line numbers from row `start` on; None if any line needs a closer look."""
    separator, sample = str(layout.separator), top.rows[start:]
    if width < 2 or not separator.isascii() or any(len(row) != width for row in sample):
        return None
    proven = proven_marks(cell for row in sample for cell in row[:100])
    decimal = layout.decimal or ("," if proven == {","} else ".")
    plain = re.compile(rf"[-+]?(0|[1-9]\d*|(?=[{decimal}]))([{decimal}]\d+)?([eE][-+]?\d+)?")
    numeric = [
        bool(proven or layout.decimal or separator == "," or all("." not in cell for cell in cells))
        and all(plain.fullmatch(cell) or fold(cell) in NO_NUMBER for cell in cells)
        and any(cell[-1:].isdigit() for cell in cells)
        for cells in zip(*sample, strict=True)
    ]
    data = text.encode() if text.endswith("\n") else (text + "\n").encode()
    first = 0
    for _ in range(top.lines[start] - 1):
        first = data.index(b"\n", first) + 1
    bounds = [first]
    while bounds[-1] < len(data):
        bounds.append(data.find(b"\n", bounds[-1] + _SLICE_BYTES) + 1 or len(data))
    parse = partial(_parse_slice, data, separator, decimal, numeric)
    slices = [
        each for each in map_threads(parse, list(zip(bounds, bounds[1:], strict=False))) if each
    ]
    if len(slices) < len(bounds) - 1:
        return None
    marks = np.concatenate([each[0] for each in slices])
    lines = top.lines[start] + np.flatnonzero(np.concatenate([each[1] for each in slices]))
    columns = []
    for place in range(width):
        parts = [each[2][place] for each in slices]
        spans = Spans(data, marks[:, place], marks[:, place + 1])
        if not numeric[place]:
            columns.append(Column(strings(map(str.strip, np.concatenate(parts).tolist()))))
        elif all(part.dtype.kind in "iuf" for part in parts):
            columns.append(Column(values=np.concatenate(parts, dtype=np.float64), spans=spans))
        else:
            columns.append(Column(spans.texts()))
    return columns, lines


def _parse_slice(
    data: bytes, separator: str, decimal: str, numeric: list[bool], bounds: tuple[int, int]
) -> _Slice | None:
    """Each row's cell boundaries in `data`, which lines are rows, and the columns."""
    chunk = data[slice(*bounds)]
    found = _boundaries(chunk, ord(separator), len(numeric))
    if found is None:
        return None
    marks, filled = found
    frame = pd.read_csv(
        io.BytesIO(chunk),
        sep=separator,
        header=None,
        names=range(len(numeric)),
        decimal=decimal,
        dtype={place: object for place, number in enumerate(numeric) if not number},
        na_values={place: _BLANKS for place, number in enumerate(numeric) if number},
        keep_default_na=False,
        quoting=csv.QUOTE_MINIMAL,
        low_memory=False,
    )
    if len(frame) != len(marks):
        return None
    return marks + bounds[0], filled, [column.to_numpy() for _, column in frame.items()]


def _boundaries(chunk: bytes, separator: int, width: int) -> tuple[Array, Array] | None:
    """None unless each line is empty or has `width` cells, with quotes around whole cells only."""
    codes = np.frombuffer(chunk, dtype=np.uint8)
    marks = np.flatnonzero((codes == separator) | (codes == _NEWLINE))
    if b'"' in chunk:
        quotes = np.flatnonzero(codes == _QUOTE)
        outside = np.concatenate([codes[quotes[::2] - 1], codes[quotes[1::2] + 1]])
        enclosed = np.searchsorted(quotes, marks) % 2 == 1
        if not np.isin(outside, (separator, _NEWLINE, _QUOTE)).all():
            return None
        if (codes[marks[enclosed]] == _NEWLINE).any():
            return None
        marks = marks[~enclosed]
    ends = np.flatnonzero(codes[marks] == _NEWLINE)
    starts = np.concatenate([[-1], marks[ends[:-1]]])
    filled = marks[ends] - starts > 1
    if not filled.any() or (np.diff(ends, prepend=-1)[filled] != width).any():
        return None
    bounded = np.empty((np.count_nonzero(filled), width + 1), dtype=np.int32)
    bounded[:, 0] = starts[filled]
    bounded[:, 1:] = (marks if filled.all() else np.delete(marks, ends[~filled])).reshape(-1, width)
    return bounded, filled
