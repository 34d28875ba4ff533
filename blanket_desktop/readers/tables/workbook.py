"""From a workbook's sheet to a `Grid`, whichever Excel format it came in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from ...errors import BlanketError
from ...messages import Notice, listed, quoted
from ...spelling.answers import fold
from ..cells import Cells, strings
from .body import assemble
from .cell_format import scale_of, shown
from .grid import Grid
from .header import HEAD_ROWS, find_header, no_rows
from .layout import Layout

_CELLS_OF_A_REAL_TABLE = 100


@dataclass(frozen=True)
class Sheet:
    """`rows` start at cell A1 and are equally long. Rows and columns count from 0.

    `formats` maps a column and a row to the number format there. `merged` holds the first row,
    last row and first column of each merged block. `names` lists the workbook's sheets.
    """

    name: str
    names: tuple[str, ...]
    rows: list[list[Any]]
    formats: Mapping[int, Mapping[int, str]]
    merged: Sequence[tuple[int, int, int]]


def column_letters(place: int) -> str:
    return (column_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def named_sheet(source: str, wanted: str, names: Sequence[str]) -> str:
    """The sheet of this name or, failing that, at this place."""
    by_name = {str(place): name for place, name in enumerate(names, 1)}
    by_name |= {fold(name): name for name in names}
    if fold(wanted) not in by_name:
        raise BlanketError(
            f"{source} has no sheet {quoted(wanted)}. Its sheets are {listed(names, 30)}."
        )
    return by_name[fold(wanted)]


def likely_sheet(source: str, cells: Mapping[str, int]) -> str:
    """The first sheet that is more than a cover note, given the visible sheets' cell counts."""
    if not any(cells.values()):
        raise no_rows(source)
    enough = min(_CELLS_OF_A_REAL_TABLE, max(cells.values()) / 2)
    return next(name for name, count in cells.items() if count >= enough)


def sheet_table(sheet: Sheet, source: str, layout: Layout) -> Grid:
    rows = sheet.rows
    filled = (index for index, row in enumerate(rows) if any(map(shown, row)))
    filled = (index for index in filled if index + 1 not in layout.skip_lines)
    top = list(islice(filled, HEAD_ROWS))
    if not top:
        raise no_rows(f"{source}, sheet {quoted(sheet.name)},")
    formats = [sheet.formats.get(place, {}) for place in range(len(rows[0]))]
    head = [
        [
            shown(value, codes.get(index, ""))
            for value, codes in zip(rows[index], formats, strict=True)
        ]
        for index in top
    ]
    header = find_header(source, head, [index + 1 for index in top], layout.header, "row")
    start = top[header.start]
    for first, last, place in sheet.merged:
        if start <= first < len(rows) and place < len(formats):
            for row in rows[first + 1 : last + 1]:
                row[place] = rows[first][place]
    columns = [
        _column([row[place] for row in rows[start:]], codes, start)
        for place, codes in enumerate(formats)
    ]
    letters = [column_letters(place) for place in range(len(columns))]
    found = replace(layout, sheet=sheet.name, separator=None)
    table = assemble(source, header, columns, np.arange(start, len(rows)) + 1, found, letters)
    if layout.sheet is None and len(sheet.names) > 1:
        others = listed([name for name in sheet.names if name != sheet.name])
        table = table.noting(
            Notice(f"Read the sheet {quoted(sheet.name)}, and not {others}.", "sheet")
        )
    return replace(table, sheets=sheet.names)


def _column(cells: list[Any], codes: Mapping[int, str], start: int) -> Cells:
    numbers = np.array([cell if type(cell) in (float, int) else np.nan for cell in cells], float)
    if not codes and not np.isnan(numbers).any():
        return Cells(stored=numbers)
    cell_codes = [codes.get(index, "") for index in range(start, start + len(cells))]
    texts = strings(map(shown, cells, cell_codes))
    if np.isnan(numbers).all():
        return Cells(texts)
    return Cells(texts, numbers * np.array([scale_of(code) for code in cell_codes]))
