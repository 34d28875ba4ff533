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

from .columns import Column

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_BLOCK_CELLS = 200_000
_ZIP32_CELLS = 30_000_000

# Positions in the list of cell styles. `_LITERAL` stays text even when the cell is edited, and
# `_DECIMALS + n` shows n decimals.
_GENERAL, _HEADER, _LITERAL, _DECIMALS = range(4)
_MOST_DECIMALS = 15

# What XML cannot hold, and text that already looks like the escape for it.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def write_xlsx(file: BinaryIO, sheets: Mapping[str, Sequence[Column]]) -> None:
    """The sheets must be within Excel's limits."""
    strings: dict[str, int] = {}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in _fixed_parts(list(sheets)).items():
            archive.writestr(name, _DECLARATION + content)
        for number, columns in enumerate(sheets.values(), 1):
            huge = len(columns) * len(columns[0]) > _ZIP32_CELLS
            with archive.open(f"xl/worksheets/sheet{number}.xml", "w", force_zip64=huge) as part:
                for piece in _sheet(columns, strings):
                    part.write(piece.encode())
        entries = "".join(f'<si><t xml:space="preserve">{_xml(text)}</t></si>' for text in strings)
        archive.writestr("xl/sharedStrings.xml", f"{_DECLARATION}<sst {_MAIN}>{entries}</sst>")


def _xml(text: str) -> str:
    return _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False))


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _sheet(columns: Sequence[Column], strings: dict[str, int]) -> Iterator[str]:
    letters = [_letters(index) for index in range(len(columns))]
    count = len(columns[0])
    extent = f"A1:{letters[-1]}{count + 1}"
    widths = "".join(
        f'<col min="{number}" max="{number}" width="{_width(column)}" customWidth="1"/>'
        for number, column in enumerate(columns, 1)
    )
    header = "".join(
        f'<c r="{letter}1" {_text_cell(column.name, _HEADER, strings)}'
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
                for line, body in zip(lines, _cells(column, rows, strings), strict=True)
            ]
            for letter, column in zip(letters, columns, strict=True)
        ]
        openings = [f'<row r="{line}">' for line in lines]
        yield "</row>".join(map("".join, zip(openings, *cells, strict=True))) + "</row>"
    yield (
        f'</sheetData><autoFilter ref="{extent}"/>'
        '<pageSetup orientation="landscape" fitToHeight="0"/></worksheet>'
    )


def _width(column: Column) -> int:
    sample = column.texts(slice(None, None, len(column) // 500 + 1))
    # The filter button covers the end of the header.
    return min(60, max(len(column.name) + 5, max(map(len, sample), default=0) + 2))


def _cells(column: Column, rows: slice, strings: dict[str, int]) -> Iterator[str]:
    """Each cell's XML after its address, or nothing for a blank."""
    texts = column.texts(rows)
    bodies = {"": ""}
    if column.is_numeric:
        bodies |= {text: f"><v>{text}</v></c>" for text in set(texts) if text}
    elif column.numbers is not None:
        for text, number in dict(zip(texts, column.numbers[rows].tolist(), strict=True)).items():
            if math.isfinite(number):
                bodies[text] = f's="{_number_style(text, number)}"><v>{number!r}</v></c>'
    for text in dict.fromkeys(texts):
        if text not in bodies:
            bodies[text] = _text_cell(text, _GENERAL if text[0].isalpha() else _LITERAL, strings)
    return map(bodies.__getitem__, texts)


def _text_cell(text: str, style: int, strings: dict[str, int]) -> str:
    return f's="{style}" t="s"><v>{strings.setdefault(text, len(strings))}</v></c>'


def _number_style(text: str, number: float) -> int:
    """The style that shows a number with the decimals that it was typed with."""
    typed = text.strip().replace(",", ".")
    decimals = len(typed.partition(".")[2])
    shown = decimals <= _MOST_DECIMALS and f"{number:.{decimals}f}" == typed
    return _DECIMALS + decimals if shown else _GENERAL


def _styles() -> str:
    places = range(_MOST_DECIMALS + 1)
    formats = "".join(f'<numFmt numFmtId="{164 + n}" formatCode="{0:.{n}f}"/>' for n in places)
    styles = [
        '<xf numFmtId="0" fontId="0" fillId="0"/>',
        '<xf numFmtId="0" fontId="1" fillId="2" quotePrefix="1" applyFont="1" applyFill="1"/>',
        '<xf numFmtId="0" fontId="0" fillId="0" quotePrefix="1"/>',
        *(
            f'<xf numFmtId="{164 + n}" fontId="0" fillId="0" applyNumberFormat="1"/>'
            for n in places
        ),
    ]
    font = '<sz val="11"/><name val="Calibri"/><family val="2"/>'
    return (
        f'<styleSheet {_MAIN}><numFmts count="{len(places)}">{formats}</numFmts>'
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
        "xl/styles.xml": _styles(),
    }
