"""Plain tables as an Office Open XML workbook (ECMA-376).

Each distinct value of a column is encoded once and the sheet is streamed into the ZIP. That is
several times faster than XlsxWriter, which also needs temporary files to stay small in memory.
"""

import math
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import BinaryIO

from ..inputs.workbook import column_letters
from .columns import Column
from .number_formats import GENERAL, stored_as

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_BLOCK_CELLS = 200_000
_WIDEST = 60
_ZIP32_CELLS = 30_000_000

# The first cell styles; one per number format follows. `_LITERAL` stays text even when edited.
_PLAIN, _HEADER, _LITERAL, _WRAPPED, _FORMATTED = range(5)
_FIRST_CUSTOM_FORMAT = 164

# What XML cannot hold, and text that already looks like the escape for it.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def write_xlsx(file: BinaryIO, sheets: Mapping[str, Sequence[Column]]) -> None:
    """The sheets must be within Excel's limits."""
    shared = _Shared()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in _fixed_parts(list(sheets)).items():
            archive.writestr(name, _DECLARATION + content)
        for number, columns in enumerate(sheets.values(), 1):
            huge = len(columns) * len(columns[0]) > _ZIP32_CELLS
            with archive.open(f"xl/worksheets/sheet{number}.xml", "w", force_zip64=huge) as part:
                for piece in _sheet(columns, shared):
                    part.write(piece.encode())
        archive.writestr("xl/sharedStrings.xml", _DECLARATION + _strings(list(shared.strings)))
        archive.writestr("xl/styles.xml", _DECLARATION + _styles(list(shared.formats)))


class _Shared:
    """Numbers the texts and number formats, which cells refer to."""

    def __init__(self) -> None:
        self.strings: dict[str, int] = {}
        self.formats: dict[str, int] = {}

    def text_cell(self, text: str, style: int) -> str:
        return f's="{style}" t="s"><v>{self.strings.setdefault(text, len(self.strings))}</v></c>'

    def number_cell(self, number: float, code: str) -> str:
        style = _PLAIN
        if code != GENERAL:
            style = _FORMATTED + self.formats.setdefault(code, len(self.formats))
        return f's="{style}"><v>{number!r}</v></c>'


def _strings(texts: Sequence[str]) -> str:
    entries = "".join(f'<si><t xml:space="preserve">{_xml(text)}</t></si>' for text in texts)
    return f"<sst {_MAIN}>{entries}</sst>"


def _xml(text: str) -> str:
    return _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False))


def _sheet(columns: Sequence[Column], shared: _Shared) -> Iterator[str]:
    letters = [column_letters(index) for index in range(len(columns))]
    count = len(columns[0])
    extent = f"A1:{letters[-1]}{count + 1}"
    widths = "".join(
        f'<col min="{number}" max="{number}" width="{_width(column)}" customWidth="1"/>'
        for number, column in enumerate(columns, 1)
    )
    header = "".join(
        f'<c r="{letter}1" {shared.text_cell(column.name, _HEADER)}'
        for letter, column in zip(letters, columns, strict=True)
    )
    yield (
        f'{_DECLARATION}<worksheet {_MAIN}><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>'
        f'<dimension ref="{extent}"/><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        f'</sheetView></sheetViews><cols>{widths}</cols><sheetData><row r="1">{header}</row>'
    )
    step = max(1, _BLOCK_CELLS // len(columns))
    for start in range(0, count, step):
        rows = slice(start, min(start + step, count))
        lines = [str(row + 2) for row in range(rows.start, rows.stop)]
        cells = [
            [
                body and f'<c r="{letter}{line}" {body}'
                for line, body in zip(lines, _cells(column, rows, shared), strict=True)
            ]
            for letter, column in zip(letters, columns, strict=True)
        ]
        heights = _heights(columns, rows)
        openings = [f'<row r="{line}"{size}>' for line, size in zip(lines, heights, strict=True)]
        yield "</row>".join(map("".join, zip(openings, *cells, strict=True))) + "</row>"
    yield (
        f'</sheetData><autoFilter ref="{extent}"/>'
        '<pageSetup orientation="landscape" fitToHeight="0"/></worksheet>'
    )


def _heights(columns: Sequence[Column], rows: slice) -> list[str]:
    """Row attributes that make room for wrapped text; LibreOffice does not do so by itself."""
    wrapped = [column.texts(rows) for column in columns if column.wraps]
    if not wrapped:
        return [""] * (rows.stop - rows.start)
    lines = (max(map(len, row)) // (_WIDEST - 5) + 1 for row in zip(*wrapped, strict=True))
    return [f' ht="{min(15 * count, 409)}" customHeight="1"' for count in lines]


def _width(column: Column) -> int:
    sample = column.texts(slice(None, None, len(column) // 500 + 1))
    # The filter button covers the end of the header.
    return min(_WIDEST, max(len(column.name) + 5, max(map(len, sample), default=0) + 2))


def _cells(column: Column, rows: slice, shared: _Shared) -> Iterator[str]:
    """Each cell's XML after its address, or nothing for a blank."""
    texts = column.texts(rows)
    bodies = {"": ""}
    if column.is_numeric:
        bodies |= {text: f"><v>{text}</v></c>" for text in set(texts) if text}
    elif column.numbers is not None:
        for text, number in dict(zip(texts, column.numbers[rows].tolist(), strict=True)).items():
            if math.isfinite(number) and (stored := stored_as(text, number)):
                bodies[text] = shared.number_cell(*stored)
    for text in dict.fromkeys(texts):
        if text not in bodies:
            style = _WRAPPED if column.wraps else _PLAIN if text[0].isalpha() else _LITERAL
            bodies[text] = shared.text_cell(text, style)
    return map(bodies.__getitem__, texts)


def _styles(codes: Sequence[str]) -> str:
    # The list of formats is never left empty, as Excel itself never writes it so.
    numbered = dict(enumerate(codes or ["0.0"], _FIRST_CUSTOM_FORMAT))
    formats = "".join(
        f'<numFmt numFmtId="{number}" formatCode="{escape(code)}"/>'
        for number, code in numbered.items()
    )
    styles = [
        '<xf numFmtId="0" fontId="0" fillId="0"/>',
        '<xf numFmtId="0" fontId="1" fillId="2" quotePrefix="1" applyFont="1" applyFill="1"/>',
        '<xf numFmtId="0" fontId="0" fillId="0" quotePrefix="1"/>',
        '<xf numFmtId="0" fontId="0" fillId="0" quotePrefix="1" applyAlignment="1">'
        '<alignment vertical="top" wrapText="1"/></xf>',
        *(f'<xf numFmtId="{n}" fontId="0" fillId="0" applyNumberFormat="1"/>' for n in numbered),
    ]
    font = '<sz val="11"/><name val="Calibri"/><family val="2"/>'
    return (
        f'<styleSheet {_MAIN}><numFmts count="{len(numbered)}">{formats}</numFmts>'
        f'<fonts count="2"><font>{font}</font><font><b/>{font}</font></fonts>'
        '<fills count="3"><fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill>'
        '<fill><patternFill patternType="solid"><fgColor rgb="FFDDE6F0"/></patternFill></fill>'
        '</fills><borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border>'
        '</borders><cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>'
        f'</cellStyleXfs><cellXfs count="{len(styles)}">'
        + "".join(styles).replace("<xf ", '<xf xfId="0" borderId="0" ')
        + '</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/>'
        "</cellStyles></styleSheet>"
    )


def _relationships(kinds: Mapping[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for number, (target, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _fixed_parts(names: Sequence[str]) -> dict[str, str]:
    parts = {f"worksheets/sheet{number + 1}.xml": "worksheet" for number in range(len(names))}
    parts |= {"styles.xml": "styles", "sharedStrings.xml": "sharedStrings"}
    media = "application/vnd.openxmlformats"
    types = "".join(
        f'<Override PartName="/xl/{part}" '
        f'ContentType="{media}-officedocument.spreadsheetml.{kind}+xml"/>'
        for part, kind in {"workbook.xml": "sheet.main", **parts}.items()
    )
    listed = "".join(
        f'<sheet name="{escape(name)}" sheetId="{number}" r:id="rId{number}"/>'
        for number, name in enumerate(names, 1)
    )
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
            f'<Default Extension="rels" ContentType="{media}-package.relationships+xml"/>'
            f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>'
        ),
        "_rels/.rels": _relationships({"xl/workbook.xml": "officeDocument"}),
        "xl/workbook.xml": (
            f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
            f"<sheets>{listed}</sheets></workbook>"
        ),
        "xl/_rels/workbook.xml.rels": _relationships(parts),
    }
