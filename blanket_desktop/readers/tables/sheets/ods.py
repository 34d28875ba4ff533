"""OpenDocument sheets. calamine reads the values; how they are shown is looked up here."""

import re
import zipfile
from collections import defaultdict
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from ....errors import BlanketError
from ... import limits
from .workbook import Sheet, chosen_sheet
from .xlsx import calamine_rows, check_workbook_size, opened

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_PADDED = re.compile(r"-?(\d+)(?:[.,](\d+))?")


def read_ods(path: Path, wanted: str | None) -> Sheet:
    with zipfile.ZipFile(path) as archive:
        check_workbook_size(archive, path.name)
        if b"spreadsheet" not in archive.read("mimetype"):
            raise BlanketError(f"{path.name} is a document, not a spreadsheet.")
        with archive.open("content.xml") as file:
            looks = _looks(file, path.name)
        parts = {part.filename: archive.read(part) for part in archive.infolist()}
    with opened(parts) as book:
        shown = [
            each.name for each in book.sheets_metadata if each.visible == type(each.visible).Visible
        ]
        name = chosen_sheet(path.name, wanted, list(looks), {n: looks[n].cells for n in shown})
        rows, look = (
            calamine_rows(book.get_sheet_by_name(name, load_merged_cells=False)),
            looks[name],
        )
    return Sheet(name, tuple(looks), rows, look.formats, look.merged, look.hidden)


class _Look:
    """One sheet's formats, merged cells and hidden rows."""

    def __init__(self, source: str, spent: int) -> None:
        self.formats: dict[int, dict[int, str]] = defaultdict(dict)
        self.merged: list[tuple[int, int, int]] = []
        self.hidden: list[int] = []
        self.cells = self.extent = self._row = self._width = 0
        self._source, self._spent = source, spent

    def add(self, row: ElementTree.Element) -> None:
        rows = range(self._row, self._row + int(row.get(f"{_TABLE}number-rows-repeated", 1)))
        self._row, column, before = rows.stop, 0, self.cells
        for cell in row:
            start, column = column, column + int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            if _TYPE not in cell.attrib and not len(cell):
                continue
            self.cells, self._width = self.cells + 1, max(self._width, column)
            self.extent = self._width * rows.stop
            # calamine fills out every sheet when it opens the file.
            limits.check_sheet(self._source, self._spent + self.extent)
            if code := _format_of(cell):
                for place in range(start, column):
                    self.formats[place].update(dict.fromkeys(rows, code))
            if (height := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                self.merged.append((rows.start, rows.start + height - 1, start))
        if self.cells > before and row.get(f"{_TABLE}visibility", "visible") != "visible":
            self.hidden += rows


def _looks(file: IO[bytes], source: str) -> dict[str, _Look]:
    looks, look = {}, _Look(source, 0)
    for _, element in ElementTree.iterparse(file):
        if element.tag == f"{_TABLE}table-row":
            look.add(element)
            element.clear()
        elif element.tag == f"{_TABLE}table":
            looks[element.get(f"{_TABLE}name", "")] = look
            look = _Look(source, sum(each.extent for each in looks.values()))
    return looks


def _format_of(cell: ElementTree.Element) -> str:
    """From the text that the cell shows, where that is a percentage or is padded with zeros."""
    if cell.get(_TYPE) == "percentage":
        found = _PADDED.search("".join(cell.itertext()))
        return f"0.{'0' * len(found[2])}%" if found and found[2] else "0%"
    found = _PADDED.fullmatch("".join(cell.itertext())) if cell.get(_TYPE) == "float" else None
    if found is None or not (re.match(r"0\d", found[1]) or re.fullmatch(r"\d?0", found[2] or "")):
        return ""
    return "0" * len(found[1]) + (f".{'0' * len(found[2])}" if found[2] else "")
