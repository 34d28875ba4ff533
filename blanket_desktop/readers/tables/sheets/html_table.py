"""A table in a web page, as many systems export under the name of an Excel file."""

from html.parser import HTMLParser

from ....errors import BlanketError
from ... import limits
from .workbook import Sheet, chosen_sheet

_MOST_SPAN = 1_000


def read_html(text: str, source: str, wanted: str | None) -> Sheet:
    page = _Page(source)
    page.feed(text)
    page.close()
    tables = {f"Table {n}": table for n, table in enumerate(page.tables, 1) if table.cells}
    if not tables:
        raise BlanketError(
            f"{source} is a web page without a table. "
            "Open it in Excel and save it as an Excel workbook (.xlsx)."
        )
    name = chosen_sheet(source, wanted, list(tables), {n: len(t.cells) for n, t in tables.items()})
    cells = tables[name].cells
    height, width = (max(place[side] for place in cells) + 1 for side in (0, 1))
    limits.check_count(source, height * width, limits.MAX_SHEET_CELLS, "cells")
    rows = [[""] * width for _ in range(height)]
    for (row, column), pieces in cells.items():
        lines = "".join(pieces).split("\0")
        rows[row][column] = "\n".join(" ".join(line.split()) for line in lines).strip()
    return Sheet(name, tuple(tables), rows, {}, tables[name].merged)


class _Table:
    def __init__(self) -> None:
        self.cells: dict[tuple[int, int], list[str]] = {}
        self.merged: list[tuple[int, int, int]] = []
        self.row, self.column = -1, 0
        self.open_cell: list[str] = []
        self._taken_until: dict[int, int] = {}

    def start_cell(self, height: int, width: int) -> None:
        self.row = max(self.row, 0)
        while self._taken_until.get(self.column, 0) > self.row:
            self.column += 1
        self.open_cell = self.cells[self.row, self.column] = []
        if height > 1:
            self.merged.append((self.row, self.row + height - 1, self.column))
            spanned = range(self.column, self.column + width)
            self._taken_until |= dict.fromkeys(spanned, self.row + height)
        self.column += width


class _Page(HTMLParser):
    def __init__(self, source: str) -> None:
        super().__init__()
        self._source = source
        self._open: list[_Table] = []
        self.tables: list[_Table] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table":
            self.tables.append(_Table())
            self._open.append(self.tables[-1])
        elif self._open and tag == "tr":
            self._open[-1].row += 1
            self._open[-1].column = 0
        elif self._open and tag in ("td", "th"):
            spans = (dict(attrs).get(name) or "" for name in ("rowspan", "colspan"))
            sizes = [min(int(n[:5]) or 1, _MOST_SPAN) if n.isdecimal() else 1 for n in spans]
            self._open[-1].start_cell(*sizes)
            limits.check_count(self._source, self._open[-1].column, limits.MAX_COLUMNS, "columns")
        elif tag in ("br", "p", "div", "li"):
            self.handle_data("\0")

    def handle_endtag(self, tag: str) -> None:
        if self._open and tag == "table":
            self._open.pop()
        elif self._open and tag in ("td", "th"):
            self._open[-1].open_cell = []

    def handle_data(self, data: str) -> None:
        if self._open and self.cdata_elem not in ("script", "style"):
            self._open[-1].open_cell.append(data)
