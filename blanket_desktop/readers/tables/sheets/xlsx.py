"""Excel's .xlsx files. calamine reads the values; their number formats are looked up here."""

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.sax.saxutils import quoteattr

from python_calamine import CalamineSheet, CalamineWorkbook, CellError

from ... import limits
from ...files import check_unpacked_size
from ...formats import WORKBOOK_PART
from .workbook import Sheet, chosen_sheet

_BUILT_IN_FORMATS = {
    "1": "0",
    "2": "0.00",
    "3": "#,##0",
    "4": "#,##0.00",
    "9": "0%",
    "10": "0.00%",
}
_CELL = rb"<(?:\w+:)?c(?= )"
_PLACE = rb'(?=[^>]*? r="([A-Z]+)(\d+)")'
_FILLED_CELL_COLUMN = re.compile(rb' r="([A-Z]+)\d+"[^>/]*>')
_ROW_NUMBER = re.compile(rb' r="A?(\d+)"')
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row(?=[^>]*? hidden="(?:1|true)")[^>]*? r="(\d+)"')
_FORMULA = re.compile(
    _CELL
    + _PLACE
    + rb"([^>]*)>\s*<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*<[^>]*>)\s*(?:<(?:\w+:)?v>([^<]*))?"
)
_RECALCULATES = re.compile(rb'fullCalcOnLoad="(1|true)"')
_COUNTED_BYTES = 200_000
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_ROOT_LINK = (
    f'<Relationships><Relationship Id="book" Type="{_RELATIONS}/officeDocument" '
    'Target="xl/workbook.xml"/></Relationships>'
)


def read_xlsx(path: Path, wanted: str | None) -> Sheet:
    with zipfile.ZipFile(path) as archive:
        sheets, visible = sheet_parts(archive, path.name)
        sizes = {each: _cells(archive, sheets[each]) for each in visible if wanted is None}
        name = chosen_sheet(path.name, wanted, list(sheets), sizes)
        workbook, links = _links(archive)
        shared = {kind: part for kind, part in links.values() if part in archive.namelist()}
        parts = {
            f"xl/{kind}.xml": archive.read(shared[kind])
            for kind in ("styles", "sharedStrings")
            if kind in shared
        }
        parts["xl/workbook.xml"] = archive.read(workbook)
        xml = parts["xl/worksheets/sheet.xml"] = archive.read(sheets[name])
    _check_extent(xml, path.name)
    link = '<Relationship Id={} Type="{}/worksheet" Target="worksheets/sheet.xml"/>'
    listing = "".join(link.format(quoteattr(each), _RELATIONS) for each in links)
    parts["xl/_rels/workbook.xml.rels"] = f"<Relationships>{listing}</Relationships>".encode()
    parts["_rels/.rels"] = _ROOT_LINK.encode()
    with opened(parts) as book:
        sheet = book.get_sheet_by_name(name, load_merged_cells=b"mergeCell" in xml)
        rows = calamine_rows(sheet, b't="e"' in xml)
        merged = merged_blocks(sheet) if b"mergeCell" in xml else []
    formats = _cell_formats(xml, _format_codes(parts.get("xl/styles.xml", b"<none/>")))
    hidden = [int(row) - 1 for row in _HIDDEN_ROW.findall(xml)] if b"hidden=" in xml else []
    uncalculated = _uncalculated(xml, bool(_RECALCULATES.search(parts["xl/workbook.xml"])))
    if uncalculated:
        height, width = (max(cell[side] for cell in uncalculated) + 1 for side in (0, 1))
        limits.check_sheet(path.name, height * width)
        width = max(width, len(rows[0]) if rows else 0)
        rows = [row + [""] * (width - len(row)) for row in rows + [[]] * (height - len(rows))]
    return Sheet(name, tuple(sheets), rows, formats, merged, hidden, uncalculated)


def opened(parts: dict[str, bytes]) -> CalamineWorkbook:
    """calamine gets a fresh archive: it refuses some sound ones, and dies of some damaged ones."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    file.seek(0)
    return CalamineWorkbook.from_filelike(file)


def calamine_rows(sheet: CalamineSheet, has_errors: bool = True) -> list[list[Any]]:
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    if not has_errors:
        return rows
    return [[cell.value if isinstance(cell, CellError) else cell for cell in row] for row in rows]


def merged_blocks(sheet: CalamineSheet) -> list[tuple[int, int, int]]:
    return [(top, end[0], left) for (top, left), end in sheet.merged_cell_ranges]


def check_workbook_size(archive: zipfile.ZipFile, source: str) -> None:
    packed = sum(part.compress_size for part in archive.infolist())
    plausible = max(limits.MAX_WORKBOOK_EXPANSION * packed, 50 * limits.MEGABYTE)
    check_unpacked_size(archive, source, min(plausible, limits.MAX_UNPACKED_WORKBOOK_BYTES))


def sheet_parts(archive: zipfile.ZipFile, source: str) -> tuple[dict[str, str], list[str]]:
    """Each worksheet's file in the archive by its name, and the names of the visible ones."""
    check_workbook_size(archive, source)
    workbook, links = _links(archive)
    parts, visible = {}, []
    for sheet in ElementTree.fromstring(archive.read(workbook)).iterfind(".//{*}sheet"):
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        if link in links and links[link][0] == "worksheet":
            parts[sheet.attrib["name"]] = links[link][1]
            if sheet.get("state", "visible") == "visible":
                visible.append(sheet.attrib["name"])
    return parts, visible


def _links(archive: zipfile.ZipFile) -> tuple[str, dict[str, tuple[str, str]]]:
    """The workbook's own file, and by their IDs the kind and file of each part that it links to."""
    workbook = next(filter(WORKBOOK_PART.fullmatch, archive.namelist()))
    folder, name = posixpath.split(workbook)
    listing = archive.read(posixpath.join(folder, "_rels", f"{name}.rels"))
    return workbook, {
        link.attrib["Id"]: (
            posixpath.basename(link.attrib["Type"]),
            posixpath.normpath(posixpath.join("/", folder, link.attrib["Target"])).lstrip("/"),
        )
        for link in ElementTree.fromstring(listing)
    }


def _cells(archive: zipfile.ZipFile, part: str) -> int:
    with archive.open(part) as file:
        return len(re.findall(rb"</(?:\w+:)?c>", file.read(_COUNTED_BYTES)))


def _format_codes(xml: bytes) -> dict[bytes, str]:
    """By style number, for the styles that change how a number looks."""
    styles = ElementTree.fromstring(xml)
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
    columns = max(map(_place, set(_FILLED_CELL_COLUMN.findall(xml))), default=0) + 1
    last_value = max(xml.rfind(b"v>"), xml.rfind(b"is>"), 0)
    last_row = _ROW_NUMBER.search(xml, max(xml.rfind(b"row ", 0, last_value), 0))
    cells = columns * int(last_row[1]) if last_row else 0
    limits.check_sheet(source, cells)


def _uncalculated(xml: bytes, recalculates: bool) -> list[tuple[int, int]]:
    """Programs that write formulas leave the results to Excel: they store none, or 0 for all."""
    formulas = _FORMULA.findall(xml) if b"</f>" in xml or b":f>" in xml else []
    are_stand_ins = recalculates and all(result in (b"", b"0") for *_, result in formulas)
    return [
        (int(row) - 1, _place(letters))
        for letters, row, tag, result in formulas
        if (are_stand_ins if result else b't="str"' not in tag)
    ]


def _place(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1
