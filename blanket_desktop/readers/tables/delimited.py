"""Tables in text: CSV and its dialects, one item a line, and a code followed by a description."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from statistics import mode
from typing import Any

import numpy as np

from ...arrays import Ints
from ...errors import BlanketError
from ...messages import Notice
from ...spelling.names import names_key
from ...spelling.numbers import is_code, is_number, proven_marks
from .. import limits
from ..cells import Cells, strings
from .body import assemble
from .grid import Grid
from .header import HEAD_ROWS, Header, find_header
from .layout import Layout
from .records import UNUSED_MARK, Record, mended, records, rejoined
from .separators import find_separator, is_spaced

_HEAD_BYTES = 200_000
_WIDE_COLUMNS, _WIDE_BYTES = 30, 2_000_000
_QUOTE, _NEWLINE = b'"\n'


def parse_delimited(text: str, source: str, layout: Layout) -> Grid:
    """`text` is tidy. Its layout is judged from the first lines."""
    if stated := re.match(r'"?sep=([^"\n])"?[,;\t]*(?=\n)', text, re.IGNORECASE):
        text = text[stated.end() :]
    head, skipped = _first_lines(text), set(layout.skip_lines)
    separator = layout.separator or (stated[1] if stated else find_separator(head))
    layout = replace(layout, sheet=None, separator=separator)
    spaced = len(separator) == 1 and is_spaced(head, separator)
    top = [record for record in records(head, separator, spaced) if record.line not in skipped]
    header, width = _header_and_width(top[:HEAD_ROWS], source, layout, spaced)
    first, sample = top[header.start].line, [row.cells for row in top[header.start : HEAD_ROWS]]
    mark = UNUSED_MARK if separator == "none" else separator
    body = text.encode().split(b"\n", first - 1)[-1]
    body += b"" if body.endswith(b"\n") else b"\n"
    notices: list[Notice] = []
    is_plain = len(mark.encode()) == 1 and mark != " " and not spaced
    if is_plain and (starts := _row_starts(body, mark, width)) is not None:
        lines = starts + first
    else:
        all_lines = text.split("\n")
        rows = records(all_lines, separator, spaced)
        rows = (row for row in rows if row.line >= first and row.line not in skipped)
        if spaced and width == 2 and not any(len(r) == 2 and is_number(r[1]) for r in sample):
            rows = _split_once(rows, all_lines, separator)
        body, numbers, notices = mended(source, rows, sample, width, separator + " " * spaced)
        mark, lines = UNUSED_MARK, np.array(numbers)
        is_odd = any(notice.lines == (len(all_lines),) for notice in notices) and len(lines) > 1
        last = all_lines[-1]
        if is_odd and width > 1 and (last.count('"') % 2 or last.count(separator) < width - 1):
            raise BlanketError(
                f"{source} stops in the middle of line {len(all_lines)}, so it seems cut off. "
                "Copy it again, or complete or remove that line."
            )
    columns = _parsed(body, mark, width, _fractions(header, sample, width, len(body), layout))
    line_count = text.count("\n") + (not text.endswith("\n"))
    _check_merged_lines(source, text, np.append(lines, line_count + 1), separator, width)
    step = limits.MAX_TEXT_LENGTH // 2
    may_be_long = len(lines) <= line_count - first or any(
        body.find(b"\n", start, start + step) < 0 for start in range(0, len(body), step)
    )
    grid = assemble(source, header, columns, lines, layout, may_be_long=may_be_long)
    return replace(grid.noting(*notices), line_count=line_count)


def _first_lines(text: str) -> list[str]:
    start = end = found.start() if (found := re.search(r"[^\s,;]", text)) else 0
    for count in range(5 * HEAD_ROWS):
        end = text.find("\n", end) + 1 or len(text)
        if count > 5 and end > start + _HEAD_BYTES:
            break
    return text[:end].split("\n")


def _row_starts(body: bytes, mark: str, width: int) -> Ints | None:
    """Each row's first line, from 0. None if pandas would misread a quote or an uneven row."""
    codes, special = np.frombuffer(body, np.uint8), b'"\n' + mark.encode()
    quotes = np.flatnonzero(codes == _QUOTE)
    beside = codes[np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])]
    if len(quotes) % 2 or not np.isin(beside, list(special)).all():
        return None
    marks = np.frombuffer(body.translate(None, bytes(set(range(256)) - set(special))), np.uint8)
    outside = ~np.logical_xor.accumulate(marks == _QUOTE) & (marks != _QUOTE)
    widths = np.diff(np.flatnonzero(marks[outside] == _NEWLINE), prepend=-1)
    starts = np.flatnonzero(np.append(True, outside[marks == _NEWLINE][:-1]))
    if (odd := widths != width).any():
        lengths = np.diff(np.flatnonzero(codes == _NEWLINE), prepend=-1)
        return None if (lengths[starts[odd]] > 1).any() else starts[~odd]
    return starts


def _fractions(
    header: Header, sample: list[list[str]], width: int, size: int, layout: Layout
) -> dict[int, str]:
    """The columns of long fractions in a large, wide table, which would fill memory as texts."""
    found = {}
    if width > _WIDE_COLUMNS and size > _WIDE_BYTES:
        even = islice((row for row in sample if len(row) >= width), 20)
        for place, cells in enumerate(islice(zip(*even, strict=False), 1, width), 1):
            long = [cell for cell in cells if re.match(r"-?(0|[1-9]\d*)?[.,]\d{3}", cell)]
            marks = {layout.decimal} if layout.decimal else proven_marks(long[:5])
            is_key = any(map(names_key, header.names[place : place + 1]))
            if 2 * len(long) > len(cells) and len(marks) == 1 and not is_key:
                found[place] = marks.pop()
    return found


def _parsed(body: bytes, mark: str, width: int, fractions: dict[int, str]) -> list[Cells]:
    """Every cell as text, but for the columns in `fractions`, which gives their decimal marks."""
    import pandas as pd

    options: dict[str, Any] = {"sep": mark, "header": None, "names": range(width)}
    options |= {"skip_blank_lines": width > 1, "keep_default_na": False}
    frame = None
    with suppress(ValueError):
        if fractions:
            types: Any = {place: float if place in fractions else object for place in range(width)}
            blanks: Any = dict.fromkeys(fractions, ("", "NA", "NaN", "nan"))
            point = mode(fractions.values())
            frame = pd.read_csv(
                io.BytesIO(body), dtype=types, na_values=blanks, decimal=point, **options
            )
    if frame is None:
        frame = pd.read_csv(io.BytesIO(body), dtype=object, na_filter=False, **options)
    is_bare = body.isascii() and not any(c.encode() in body for c in ' \t"' if c != mark)
    return [
        Cells(stored=cells)
        if cells.dtype != object
        else Cells(cells if is_bare else strings(map(str.strip, cells)))
        for cells in (column.to_numpy() for _, column in frame.items())
    ]


def _header_and_width(
    top: list[Record], source: str, layout: Layout, spaced: bool
) -> tuple[Header, int]:
    separator, raw = str(layout.separator), [record.cells for record in top]
    limits.check_count(source, max(map(len, raw), default=0), limits.MAX_COLUMNS, "columns")
    joined = [rejoined(row, separator) for row in raw] if separator in ",;" else raw
    usual = mode(map(len, joined)) if raw else 0
    raw = [row if len(row) <= usual else fewer for row, fewer in zip(raw, joined, strict=True)]
    rows = [[cell.strip() for cell in row] for row in raw]
    header = find_header(source, rows, [record.line for record in top], layout.header, "line")
    body = rows[header.start :]
    if not header.line:
        narrowest = min((len(row) for row in body if len(row) > 1), default=1)
        if spaced and _are_codes_with_sentences(body):
            return header, 2
        return header, narrowest if spaced or usual == 1 else usual
    if _has_row_names(body, len(header.names)):
        header = replace(header, names=["", *header.names], declared=())
    return header, len(header.names)


def _are_codes_with_sentences(body: list[list[str]]) -> bool:
    """In "001, Cholera, unspecified" only the first comma separates."""
    rests = [cell for row in body for cell in row[1:] if cell]
    worded = 2 * sum(map(is_number, rests)) < len(body) and any(" " in cell for cell in rests)
    has_groups = len(set(map(len, body))) == 1 and 4 * len({row[-1] for row in body}) <= len(body)
    return worded and not has_groups and all(is_code(row[0]) for row in body)


def _has_row_names(body: list[list[str]], named: int) -> bool:
    """R writes no name above its row names."""
    if len(body) < 2 or any(len(row) != named + 1 or not row[-1] for row in body):
        return False
    if all(row[0] == str(number) for number, row in enumerate(body, 1)):
        return named > 2 or all(is_number(row[-1]) for row in body)
    return all(is_number(row[1]) and not is_number(row[0]) for row in body)


def _split_once(rows: Iterator[Record], lines: list[str], separator: str) -> Iterator[Record]:
    """After "001, " the rest of the line is the text, with its own separators and spaces."""
    for row in rows:
        line = lines[row.line - 1].rstrip(f"{separator} ")
        is_bare = len(row.cells) > 2 and f'{separator} "' not in line
        yield Record(row.line, line.split(separator, 1)) if is_bare else row


def _check_merged_lines(source: str, text: str, starts: Ints, separator: str, width: int) -> None:
    """Two stray quotes can pair up, and make one cell of the rows between them."""
    long = np.flatnonzero(np.diff(starts) > 1) if width > 1 and '"' in text else ()
    lines = text.split("\n") if len(long) else []
    for index in long:
        first, last = starts[index], starts[index + 1] - 1
        rows = [line.split(separator) for line in lines[first - 1 : last] if line.strip()]
        is_open = len(rows) > 1 and lines[first - 1].count('"') % 2
        if is_open and all(len(row) >= width and is_code(row[0]) for row in rows):
            raise BlanketError(
                f"{source}: a quote opens on line {first} and closes on line {last}, which would "
                "make one row of lines that look like separate rows. Remove these quotes, or "
                "save the table as an Excel workbook."
            )
