"""Tables in text: CSV and its dialects, one item a line, and a code followed by a description."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from ...errors import BlanketError
from ...messages import Notice, places
from ...spelling.answers import is_blank
from ...spelling.numbers import is_code, is_number
from .. import limits
from ..cells import Cells, strings
from ..files import tidy_text
from .body import assemble, check_text_lengths, no_rows
from .grid import Grid
from .header import HEAD_ROWS, Header, find_header
from .layout import Layout
from .records import Records, rejoined, split_records
from .separators import find_separator, is_spaced

_HEAD_LINES = 2 * HEAD_ROWS
_HEAD_BYTES = 150_000


def parse_delimited(data: bytes, source: str, layout: Layout) -> Grid:
    """`data` is UTF-8. Its layout is judged from the first lines."""
    start = data[: _end_of_head(data)]
    head, stated = _lines_of(start)
    head = head[: next((n for n, line in enumerate(head) if line.strip()), 0) + 2 * _HEAD_LINES]
    separator = layout.separator or stated or find_separator(head)
    layout = replace(layout, sheet=None, separator=separator)
    spaced = len(separator) == 1 and is_spaced(head, separator)
    top = split_records(head, separator, spaced)
    if not top.rows:
        raise no_rows(source)
    limits.check_count(source, max(map(len, top.rows)), limits.MAX_COLUMNS, "columns")
    header, width = _header_and_width(top, source, layout, spaced)
    lines, _ = _lines_of(data)
    records = split_records(lines, separator, spaced)
    rows, numbers = records.rows[header.start :], records.lines[header.start :]
    if not rows:
        raise no_rows(source)
    _check_quotes(records, lines, source, separator, width)
    notices = _quote_notices(records)
    if spaced and width == 2:
        _split_once(rows, [lines[number - 1] for number in numbers], separator)
    notices += _fit_rows(rows, numbers, width, source, separator + " " * spaced, len(lines))
    columns = [Cells(strings([row[place].strip() for row in rows])) for place in range(width)]
    table = assemble(source, header, columns, np.array(numbers), layout).noting(
        *map(Notice, notices)
    )
    check_text_lengths(table)
    return replace(table, line_count=len(lines) - (not lines[-1]))


def _lines_of(data: bytes) -> tuple[list[str], str | None]:
    """The lines, with a Markdown fence and Excel's "sep=;" blanked, and the separator so stated."""
    text = tidy_text(data.decode())
    if fence := re.match(r"\s*```\w*(?=\n)", text):
        text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    if stated := re.match(r'"?sep=([^"\n])"?[,;\t]*(?=\n)', text, re.IGNORECASE):
        return text[stated.end() :].split("\n"), stated[1]
    return text.split("\n"), None


def _end_of_head(data: bytes) -> int:
    first = re.search(rb"[^\s,;]", data)
    end = first.start() if first else 0
    for line in range(_HEAD_LINES):
        end = data.find(b"\n", end) + 1 or len(data)
        if line >= 3 and end > _HEAD_BYTES:
            break
    return end


def _header_and_width(
    top: Records, source: str, layout: Layout, spaced: bool
) -> tuple[Header, int]:
    separator, raw = str(layout.separator), top.rows[:HEAD_ROWS]
    usual = Counter(map(len, raw)).most_common(1)[0][0]
    if separator in ",;":
        joined = [rejoined(row, separator) for row in raw]
        usual = Counter(map(len, joined)).most_common(1)[0][0]
        raw = [row if len(row) <= usual else fewer for row, fewer in zip(raw, joined, strict=True)]
    rows = [[cell.strip() for cell in row] for row in raw]
    header = find_header(source, rows, top.lines[:HEAD_ROWS], layout.header, "line")
    body = rows[header.start :]
    if not header.line:
        widths = [len(row) for row in body if len(row) > 1] or [1]
        if spaced and _are_codes_with_sentences(body):
            return header, 2
        return header, min(widths) if spaced or usual == 1 else usual
    if _has_row_names(body, len(header.names)):
        header = replace(header, names=["", *header.names])
    return header, len(header.names)


def _are_codes_with_sentences(body: list[list[str]]) -> bool:
    """In "001, Cholera, unspecified" only the first comma separates."""
    rests = [cell for row in body for cell in row[1:] if cell]
    worded = 2 * sum(map(is_number, rests)) < len(body) and any(" " in cell for cell in rests)
    lasts = {row[-1] for row in body}
    has_groups = len({len(row) for row in body}) == 1 and 4 * len(lasts) <= len(body)
    return worded and not has_groups and all(is_code(row[0]) for row in body)


def _has_row_names(body: list[list[str]], named: int) -> bool:
    """R writes no name above its row names."""
    if len(body) < 2 or any(len(row) != named + 1 or not row[-1] for row in body):
        return False
    firsts = [row[0] for row in body]
    if firsts == [str(number) for number in range(1, len(body) + 1)]:
        return named > 2 or all(is_number(row[-1]) for row in body)
    return not any(map(is_number, firsts)) and all(is_number(row[1]) for row in body)


def _check_quotes(
    records: Records, lines: list[str], source: str, separator: str, width: int
) -> None:
    if len(lines) in records.stray_quotes and lines[-1].count('"') % 2 and width > 1:
        raise _cut_off(source, len(lines))
    for first, last in records.spanning.items():
        cells = [line.split(separator) for line in lines[first - 1 : last] if line.strip()]
        if width > 1 and all(len(row) >= width and is_code(row[0]) for row in cells):
            raise BlanketError(
                f"{source}: a quote opens on line {first} and closes on line {last}, which would "
                "make one row of lines that look like separate rows. Remove these quotes, or "
                "save the table as an Excel workbook."
            )


def _quote_notices(records: Records) -> list[str]:
    notices = []
    if records.stray_quotes:
        notices.append(f"Kept unpaired quotes as text on {places('line', records.stray_quotes)}.")
    if records.spanning:
        where = places("line", list(records.spanning))
        notices.append(f"A quoted text goes on over several lines from {where}.")
    return notices


def _split_once(rows: list[list[str]], lines: list[str], separator: str) -> None:
    """After "001, " the rest of the line is the text, with its own separators and spaces."""
    if any(len(row) == 2 and is_number(row[1].strip()) for row in rows[:HEAD_ROWS]):
        return
    for index, line in enumerate(lines):
        if len(rows[index]) > 2 and f'{separator} "' not in line:
            rows[index] = line.rstrip(f"{separator} ").split(separator, 1)


def _fit_rows(
    rows: list[list[str]], lines: list[int], width: int, source: str, joint: str, last_line: int
) -> list[str]:
    """Brings every row to `width` cells, in place, and says how."""
    odd = [index for index, row in enumerate(rows) if len(row) != width]
    limits.check_count(source, len(odd) * width, limits.MAX_PADDED_CELLS, "cells in uneven rows")
    even = [row for row in rows[:HEAD_ROWS] if len(row) == width]
    worded = [p for p in range(width) if _is_worded([row[p].strip() for row in even], p, width)]
    short, joined = [], []
    for index in odd:
        row, line = rows[index], lines[index]
        if len(row) < width:
            if line == last_line and len(odd) == 1 < len(rows) and _could_be_data(row):
                raise _cut_off(source, line)
            if _could_be_data(row):
                short.append(line)
        elif "".join(row[width:]).strip():
            fitted = _joined_to_width(row, width, joint, worded)
            if fitted is None:
                raise BlanketError(
                    f"{source}, line {line} has {len(row)} cells where the table has {width}. "
                    f"Put quotes around any text or number that contains “{joint.strip()}”."
                )
            row = fitted
            joined.append(line)
        rows[index] = row[:width] + [""] * (width - len(row))
    notices = [f"Read missing cells as blank on {places('line', short)}."] if short else []
    if joined:
        notices.append(f"Kept “{joint.strip()}” as part of the text on {places('line', joined)}.")
    return notices


def _is_worded(cells: list[str], place: int, width: int) -> bool:
    filled = [cell for cell in cells if not is_blank(cell)]
    if not filled:
        return place == 1 and width == 2
    return 2 * sum(is_code(cell) or is_number(cell) for cell in filled) < len(filled)


def _could_be_data(row: list[str]) -> bool:
    return len(row) > 1 or is_code(row[0].strip())


def _joined_to_width(row: list[str], width: int, joint: str, worded: list[int]) -> list[str] | None:
    """The row with its surplus separators put back into a text, if only one text can own them."""
    fewer = rejoined(row, joint)
    if len(fewer) >= width and not "".join(fewer[width:]).strip():
        return fewer
    if len(worded) != 1:
        return None
    while worded[0] == width - 1 and not row[-1].strip():
        row = row[:-1]
    start, stop = worded[0], worded[0] + len(row) - width + 1
    # Beside columns of numbers, a surplus number may as well be half of a decimal comma.
    if is_number(row[start].strip()) or (width > 2 and is_number(row[stop - 1].strip())):
        return None
    return [*row[:start], joint.join(row[start:stop]), *row[stop:]]


def _cut_off(source: str, line: int) -> BlanketError:
    return BlanketError(
        f"{source} stops in the middle of line {line}, so it seems cut off. "
        "Copy it again, or complete or remove that line."
    )
