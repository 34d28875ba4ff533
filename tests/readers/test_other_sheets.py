"""OpenDocument, binary workbooks and web pages, written here by their specifications."""

import struct
import zipfile

import pytest

from blanket_desktop.errors import BlanketError
from blanket_desktop.readers.tables.layout import Layout
from blanket_desktop.readers.tables.read import read_grid

SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text")
)


def archive(path, parts):
    with zipfile.ZipFile(path, "w") as file:
        for name, data in parts.items():
            file.writestr(name, data)
    return path


def cell(text, kind="string", value=None, more=""):
    stored = "" if value is None else f'office:value="{value}"'
    start = f'<table:table-cell office:value-type="{kind}" {stored} {more}>'
    return f"{start}<text:p>{text}</text:p></table:table-cell>"


def row(*cells, more=""):
    return f"<table:table-row {more}>{''.join(cells)}</table:table-row>"


def ods(folder, *rows):
    table = f'<table:table table:name="Data">{"".join(rows)}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {SPACES}>{body}</office:document-content>",
    }
    return archive(folder / "book.ods", parts)


def test_opendocument_cells_read_as_shown(tmp_path, cells):
    share = cell("6.5%", "percentage", 0.065, 'table:number-rows-spanned="2"')
    path = ods(
        tmp_path,
        row(cell("code"), cell("share")),
        row(cell("001", "float", 1), share),
        row(
            cell("250.00", "float", 250),
            "<table:covered-table-cell/>",
            more='table:visibility="filter"',
        ),
        row("<table:table-cell/>", more='table:number-rows-repeated="1048000"'),
    )
    assert cells(read_grid(path)) == [["001", "6.5%"], ["250.00", "6.5%"]]
    assert len(read_grid(path, Layout(hidden_rows="skip"))) == 1


def test_opendocument_repeats_are_counted_before_they_are_made(tmp_path):
    wide = cell("x", more='table:number-columns-repeated="16000"')
    with pytest.raises(BlanketError, match="30,000,000 cells"):
        read_grid(ods(tmp_path, row(wide, more='table:number-rows-repeated="1000000"')))


def record(kind, data=b""):
    return (
        bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(data)]) + data
    )


def wide_text(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def xlsb(folder, rows, extent):
    sheet = record(129) + record(148, struct.pack("<4I", 0, extent[0], 0, extent[1])) + record(145)
    for index, values in enumerate(rows):
        sheet += record(0, struct.pack("<I", index) + bytes(13))
        for place, value in enumerate(values):
            start, is_text = struct.pack("<2I", place, 0), isinstance(value, str)
            sheet += (
                record(6, start + wide_text(value))
                if is_text
                else record(5, start + struct.pack("<d", value))
            )
    entry = record(156, struct.pack("<2I", 0, 1) + wide_text("rId1") + wide_text("Data"))
    links = '<Relationships><Relationship Id="rId1" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
    parts = {
        "_rels/.rels": links.format(kinds + "officeDocument", "xl/workbook.bin"),
        "xl/workbook.bin": record(131)
        + record(143)
        + entry
        + record(144)
        + record(157, bytes(26))
        + record(132),
        "xl/_rels/workbook.bin.rels": links.format(kinds + "worksheet", "worksheets/sheet1.bin"),
        "xl/worksheets/sheet1.bin": sheet + record(146) + record(130),
    }
    return archive(folder / "book.xlsb", parts)


def test_binary_workbooks(tmp_path, cells):
    rows = [["id", "bmi"], ["P1", 33.6], ["P2", 20]]
    assert cells(read_grid(xlsb(tmp_path, rows, (2, 1)))) == [["P1", "33.6"], ["P2", "20"]]
    with pytest.raises(BlanketError, match="30,000,000 cells"):
        read_grid(xlsb(tmp_path, rows, (1_000_000, 16_000)))


def test_a_web_pages_table(write, cells):
    page = """<html><table><tr><td>Menu</table><table><tr><th>code<th>ward<th>text
    <tr><td>001<td rowspan=2>East<td>Salt &amp; <b>pepper</b><br>daily<script>x()</script>
    <tr><td>002<td>None
        at all</table>"""
    rows = [["001", "East", "Salt & pepper\ndaily"], ["002", "East", "None at all"]]
    assert cells(read_grid(write(page, "export.xls"))) == rows


def test_hidden_rows_of_excel_97(awkward):
    path = awkward / "hidden_rows.xls"
    assert "2 of 6" in read_grid(path).notices[0].text
    shown = read_grid(path, Layout(hidden_rows="skip"))
    assert shown.texts("id").tolist() == ["P1", "P3", "P4", "P6"]
