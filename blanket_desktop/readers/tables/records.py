"""The careful way through a text table, for stray quotes and rows of the wrong length."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...errors import BlanketError
from ...messages import Notice, places
from ...spelling.answers import is_blank
from ...spelling.numbers import is_code, is_number
from .. import limits

UNUSED_MARK = "\x1f"


class Record(NamedTuple):
    line: int
    cells: list[str]
    has_stray_quote: bool = False


def records(lines: list[str], separator: str, spaced: bool = False) -> Iterator[Record]:
    """Cells keep their surrounding spaces, unless a space follows every separator (`spaced`)."""
    if separator == " ":
        lines, spaced = [line.replace("\t", " ").strip() for line in lines], True
    found = _split(lines, UNUSED_MARK if separator == "none" else separator, spaced)
    if separator == "code":
        found = (Record(n, [*line.split(None, 1), "", ""][:2]) for n, line in enumerate(lines, 1))
    return (record for record in found if "".join(record.cells).strip())


def _split(lines: list[str], separator: str, spaced: bool) -> Iterator[Record]:
    """Where quotes do not pair up, only those that enclose a whole cell of one line count."""
    mark, done = re.escape(separator), 0
    cell = rf'{mark}(?: *"((?:[^"]|""|"(?! *(?:{mark}|$)))*+)" *(?={mark}|$)|([^{mark}]*))'
    while (start := done) < len(lines):
        rest = (lines[index] + "\n" for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=spaced, strict=True)
        try:
            for cells in reader:
                yield Record(done + 1, cells)
                done = start + reader.line_num
        except csv.Error:
            found = re.findall(cell, separator + lines[done])
            cells = [bare or inner.replace('""', '"') for inner, bare in found]
            done += 1
            yield Record(done, cells, any(text.lstrip().startswith('"') for text in cells))


def rejoined(row: list[str], separator: str) -> list[str]:
    """The row as if a separator followed by a space were punctuation, as in "Cholera, other"."""
    cells = row[:1]
    for cell in row[1:]:
        if cell.startswith(" ") and cell.strip():
            cells[-1] += separator + cell
        else:
            cells.append(cell)
    return cells


def mended(
    source: str, rows: Iterator[Record], sample: Sequence[list[str]], width: int, joint: str
) -> tuple[bytes, list[int], list[Notice]]:
    """The rows as a regular table split by `UNUSED_MARK`, their lines, and what was changed."""
    even = [row for row in sample if len(row) == width]
    worded = [p for p in range(width) if _is_worded([row[p].strip() for row in even], p, width)]
    # Separators at the ends of some lines make no column that the others could lack.
    needed = max(
        (p for row in even for p, cell in enumerate(row, 1) if cell.strip()), default=width
    )
    text = io.StringIO()
    writer = csv.writer(text, delimiter=UNUSED_MARK, lineterminator="\n")
    lines, stray, short, joined, padding = [], [], [], [], 0
    for line, row, has_stray_quote in rows:
        lines.append(line)
        if has_stray_quote:
            stray.append(line)
        if len(row) < width:
            padding += width
            limits.check_count(source, padding, limits.MAX_PADDED_CELLS, "cells in uneven rows")
            if len(row) < needed and (len(row) > 1 or is_code(row[0].strip())):
                short.append(line)
        elif "".join(row[width:]).strip():
            joined.append(line)
            row = _joined_to_width(row, width, joint, worded, f"{source}, line {line}")
        writer.writerow(row[:width] + [""] * (width - len(row)))
    changes = {
        "Kept unpaired quotes as text": stray,
        "Read missing cells as blank": short,
        f"Kept “{joint.strip()}” as part of the text": joined,
    }
    notices = [
        Notice(f"{change} on {places('line', where)}.", lines=tuple(where), private=False)
        for change, where in changes.items()
        if where
    ]
    return text.getvalue().encode(), lines, notices


def _is_worded(cells: list[str], place: int, width: int) -> bool:
    filled = [cell for cell in cells if not is_blank(cell)]
    if not filled:
        return place == 1 and width == 2
    return 2 * sum(is_code(cell) or is_number(cell) for cell in filled) < len(filled)


def _joined_to_width(
    row: list[str], width: int, joint: str, worded: list[int], place: str
) -> list[str]:
    """The row with its surplus separators put back into a text, if only one text can own them."""
    fewer = rejoined(row, joint)
    if len(fewer) >= width and not "".join(fewer[width:]).strip():
        return fewer
    if len(worded) == 1:
        while worded[0] == width - 1 and not row[-1].strip():
            row = row[:-1]
        start, stop = worded[0], worded[0] + len(row) - width + 1
        # Beside columns of numbers, a surplus number may as well be half of a decimal comma.
        if not (is_number(row[start].strip()) or (width > 2 and is_number(row[stop - 1].strip()))):
            return [*row[:start], joint.join(row[start:stop]), *row[stop:]]
    raise BlanketError(
        f"{place} has {len(row)} cells where the table has {width}. "
        f"Put quotes around any text or number that contains “{joint.strip()}”."
    )
