"""From a workbook's sheet to a `Grid`, whichever format it came in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from ....errors import BlanketError
from ....messages import Notice, listed, quoted
from ....spelling.answers import fold
from ...cells import Cells, strings
from ..body import assemble
from ..grid import Grid
from ..header import HEAD_ROWS, find_header, no_rows
from ..layout import Layout
from .cell_format import scale_of, shown

_CELLS_OF_A_REAL_TABLE = 100


@dataclass(frozen=True)
class Sheet:
    """`rows` start at cell A1 and are equally long. Rows and columns count from 0.

    `formats` maps a column and a row to the number format there. `merged` holds the first row,
    last row and first column of each merged block. `names` lists the workbook's sheets.
    `uncalculated` holds the row and column of each formula that lacks its result.
    """

    name: str
    names: tuple[str, ...]
    rows: list[list[Any]]
    formats: Mapping[int, dict[int, str]]
    merged: Sequence[tuple[int, int, int]]
    hidden: Sequence[int] = ()
    uncalculated: Sequence[tuple[int, int]] = ()
    notices: tuple[Notice, ...] = ()


def column_letters(place: int) -> str:
    return (column_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def chosen_sheet(
    source: str, wanted: str | None, names: Sequence[str], cells: Mapping[str, int]
) -> str:
    """Unless one is wanted, the first visible one whose `cells` are more than a cover note's."""
    if wanted is None:
        if not any(cells.values()):
            raise no_rows(source)
        enough = min(_CELLS_OF_A_REAL_TABLE, max(cells.values()) / 2)
        return next(name for name, count in cells.items() if count >= enough)
    by_name = {str(place): name for place, name in enumerate(names, 1)}
    by_name |= {fold(name): name for name in names}
    if fold(wanted) not in by_name:
        raise BlanketError(
            f"{source} has no sheet {quoted(wanted)}. Its sheets are {listed(names, 30)}.",
            option="sheet",
        )
    return by_name[fold(wanted)]


def sheet_grid(sheet: Sheet, source: str, layout: Layout) -> Grid:
    rows = sheet.rows
    for index, place in sheet.uncalculated:
        rows[index][place] = 0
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
            for index in range(first + 1, min(last + 1, len(rows))):
                rows[index][place] = rows[first][place]
                formats[place][index] = formats[place].get(first, "")
    columns = [
        _column([row[place] for row in rows[start:]], codes, start)
        for place, codes in enumerate(formats)
    ]
    letters = [column_letters(place) for place in range(len(columns))]
    found = replace(layout, sheet=sheet.name, separator=None)
    table = assemble(source, header, columns, np.arange(start, len(rows)) + 1, found, letters)
    lines = set(table.lines.tolist()) if sheet.uncalculated else ()
    if cell := next((f"{letters[c]}{r + 1}" for r, c in sheet.uncalculated if r + 1 in lines), ""):
        raise BlanketError(
            f"{source}, sheet {quoted(sheet.name)}, cell {cell} holds a formula that was never "
            "calculated. Open the workbook in Excel and save it again."
        )
    if layout.sheet is None and len(sheet.names) > 1:
        others = listed([name for name in sheet.names if name != sheet.name])
        text = f"Read the sheet {quoted(sheet.name)}, and not {others}."
        table = table.noting(Notice(text, "sheet"))
    return replace(_with_hidden_rows(table, sheet), sheets=sheet.names).noting(*sheet.notices)


def _with_hidden_rows(grid: Grid, sheet: Sheet) -> Grid:
    hidden = np.isin(grid.lines - 1, sheet.hidden)
    if not hidden.any():
        return grid
    grid = replace(grid, layout=replace(grid.layout, hidden_rows=grid.layout.hidden_rows or "keep"))
    text = f"{hidden.sum():,} of {len(grid):,} rows are hidden in the sheet, and are "
    if grid.layout.hidden_rows == "keep":
        return grid.noting(Notice(text + "used like the others.", "hidden_rows", private=False))
    if hidden.all():
        raise BlanketError(f"All rows of {grid.source} are hidden.", option="hidden_rows")
    return grid.take(~hidden).noting(Notice(text + "left out.", "hidden_rows", private=False))


def _column(cells: list[Any], codes: Mapping[int, str], start: int) -> Cells:
    numbers = np.array([cell if type(cell) in (float, int) else np.nan for cell in cells], float)
    if not codes and not np.isnan(numbers).any():
        return Cells(stored=numbers)
    cell_codes = [codes.get(index, "") for index in range(start, start + len(cells))]
    # A column repeats its values, and formatting one is slow.
    texts = strings(map(lru_cache(maxsize=None, typed=True)(shown), cells, cell_codes))
    if np.isnan(numbers).all():
        return Cells(texts)
    return Cells(texts, numbers * np.array(list(map(scale_of, cell_codes))))
