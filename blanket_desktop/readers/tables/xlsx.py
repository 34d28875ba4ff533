"""Excel's .xlsx files. calamine reads the values; their number formats are looked up here."""

import posixpath
import re
import zipfile
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, CellError

from ...errors import BlanketError
from ...messages import quoted
from .. import limits
from ..files import check_unpacked_size
from .workbook import Sheet, likely_sheet, named_sheet

_BUILT_IN_FORMATS = {
    "1": "0",
    "2": "0.00",
    "3": "#,##0",
    "4": "#,##0.00",
    "9": "0%",
    "10": "0.00%",
    "16": "d-mmm",
    "17": "mmm-yy",
}
_CELL = rb"<(?:\w+:)?c(?= )"
_PLACE = rb'(?=[^>]*? r="([A-Z]+)(\d+)")'
_FILLED_CELL_COLUMN = re.compile(rb' r="([A-Z]+)\d+"[^>/]*>')
_ROW_NUMBER = re.compile(rb' r="A?(\d+)"')
_UNCALCULATED = re.compile(rb"f>(?:<v ?/>|<v></v>)?</c>")
_COUNTED_BYTES = 200_000


def read_xlsx(path: Path, wanted: str | None) -> Sheet:
    with zipfile.ZipFile(path) as archive:
        parts, visible = sheet_parts(archive, path.name)
        # calamine ends the whole process on some damage, so the checksums are tested first.
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(f"bad checksum in {damaged}")
        if wanted is None:
            name = likely_sheet(path.name, {each: _cells(archive, parts[each]) for each in visible})
        else:
            name = named_sheet(path.name, wanted, list(parts))
        xml, codes = archive.read(parts[name]), _format_codes(archive)
    _check_extent(xml, path.name)
    _check_calculated(xml, f"{path.name}, sheet {quoted(name)}")
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        merged = [(top, end[0], left) for (top, left), end in sheet.merged_cell_ranges or ()]
    if b't="e"' in xml:
        rows = [
            [cell.value if isinstance(cell, CellError) else cell for cell in row] for row in rows
        ]
    return Sheet(name, tuple(parts), rows, _cell_formats(xml, codes), merged)


def sheet_parts(archive: zipfile.ZipFile, source: str) -> tuple[dict[str, str], list[str]]:
    """Each worksheet's file in the archive by its name, and the names of the visible ones."""
    packed = sum(part.compress_size for part in archive.infolist())
    plausible = max(limits.MAX_WORKBOOK_EXPANSION * packed, 50 * limits.MEGABYTE)
    check_unpacked_size(archive, source, min(plausible, limits.MAX_UNPACKED_WORKBOOK_BYTES))
    targets = {
        link.attrib["Id"]: posixpath.join("/xl", link.attrib["Target"]).lstrip("/")
        for link in ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        if link.attrib["Type"].endswith("/worksheet")
    }
    parts, visible = {}, []
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        if link in targets:
            parts[sheet.attrib["name"]] = targets[link]
            if sheet.get("state", "visible") == "visible":
                visible.append(sheet.attrib["name"])
    return parts, visible


def _cells(archive: zipfile.ZipFile, part: str) -> int:
    with archive.open(part) as file:
        return len(re.findall(rb"</(?:\w+:)?c>", file.read(_COUNTED_BYTES)))


def _format_codes(archive: zipfile.ZipFile) -> dict[bytes, str]:
    """By style number, for the styles that change how a number looks."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    known = _BUILT_IN_FORMATS | {
        each.attrib["numFmtId"]: each.attrib["formatCode"]
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    codes = [
        known.get(each.get("numFmtId", ""), "") for each in styles.iterfind("{*}cellXfs/{*}xf")
    ]
    plain = ("", "general", "@")
    return {b"%d" % style: code for style, code in enumerate(codes) if code.lower() not in plain}


def _cell_formats(xml: bytes, codes: dict[bytes, str]) -> dict[int, dict[int, str]]:
    by_letters: dict[bytes, dict[int, str]] = defaultdict(dict)
    if codes:
        styled = _CELL + rb'(?=[^>]*? s="(%s)"[^>/]*>)' % b"|".join(codes) + _PLACE
        for style, letters, row in re.findall(styled, xml):
            by_letters[letters][int(row) - 1] = codes[style]
    return {_place(letters): formats for letters, formats in by_letters.items()}


def _check_extent(xml: bytes, source: str) -> None:
    """One stray cell far from the table would make calamine fill all the space between."""
    columns = max(map(_place, set(_FILLED_CELL_COLUMN.findall(xml))), default=0) + 1
    last_value = max(xml.rfind(b"v>"), xml.rfind(b"is>"), 0)
    last_row = _ROW_NUMBER.search(xml, max(xml.rfind(b"row ", 0, last_value), 0))
    cells = columns * int(last_row[1]) if last_row else 0
    unit = "cells between A1 and its last filled row and column"
    limits.check_count(source, cells, limits.MAX_SHEET_CELLS, unit)


def _check_calculated(xml: bytes, sheet: str) -> None:
    """Programs that write formulas often leave the results for Excel to work out."""
    for match in _UNCALCULATED.finditer(xml) if b"</f>" in xml else ():
        tag = xml[xml.rfind(b"<c ", 0, match.start()) : match.start()].partition(b">")[0]
        if b't="str"' not in tag and (place := re.search(rb' r="(\w+)"', tag)):
            raise BlanketError(
                f"{sheet}, cell {place[1].decode()} holds a formula without its result. "
                "Open the workbook in Excel and save it again."
            )


def _place(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1
