import csv
from datetime import datetime

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape
from python_calamine import CalamineWorkbook

from blanket_desktop.data.opening import open_table
from blanket_desktop.exports.sheets import spreadsheets
from blanket_desktop.exports.sheets.columns import Column, beside
from blanket_desktop.exports.sheets.own_columns import table_columns
from blanket_desktop.exports.sheets.spreadsheets import write_csv, write_workbook

FORMULAS = ["=1+1", "+44 20", "-2+3", "@SUM(A1)", "\t=1"]


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_csv_defuses_formulas_and_keeps_negative_numbers(tmp_path):
    path = tmp_path / "out.csv"
    write_csv(path, [Column("=name", [*FORMULAS, "-1.5", "-1,5", "a=b"])])
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    expected = ["'=name", *(f"'{text}" for text in FORMULAS), "-1.5", "-1,5", "a=b"]
    assert [row[0] for row in csv_rows(path)] == expected


def test_numbers_and_flags_are_spelled_plainly(tmp_path):
    columns = [
        Column("risk", np.array([0.1, np.nan, -2], dtype=np.float32)),
        Column("count", np.array([10, 0, -3])),
        Column("unsure", np.array([True, False, False])),
    ]
    write_csv(tmp_path / "out.csv", columns)
    assert csv_rows(tmp_path / "out.csv")[1:] == [
        ["0.1", "10", "yes"],
        ["", "0", "no"],
        ["-2", "-3", "no"],
    ]
    write_workbook(tmp_path / "out.xlsx", {"Rows": columns})
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx")["Rows"].values)
    assert rows[1:] == [(0.1, 10, "yes"), (None, 0, "no"), (-2, -3, "no")]


def test_a_workbook_holds_no_formula(tmp_path):
    write_workbook(tmp_path / "out.xlsx", {"Rows": [Column("=name", FORMULAS)]})
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx")["Rows"]["A"]
    assert [cell.value for cell in cells] == ["=name", *FORMULAS]
    assert all(cell.data_type == "s" and cell.quotePrefix for cell in cells)


def test_codes_stay_text_and_quantities_become_numbers(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text(
        "key,code,card,dose,level\n"
        "250.0,001.0,4111111111111111,1.50,7\n"
        "250.00,12,4111111111111112,-2,<5\n"
        "251,13,4111111111111113,3.125,9\n"
    )
    write_workbook(tmp_path / "out.xlsx", {"Rows": table_columns(open_table(source), "key")})
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx")["Rows"]
    assert list(sheet.values)[1:3] == [
        ("250.0", "001.0", "4111111111111111", 1.5, 7),
        ("250.00", "12", "4111111111111112", -2, "<5"),
    ]
    assert [cell.number_format for cell in sheet["D"][1:]] == ["0.00", "0", "0.000"]


@pytest.mark.parametrize(
    ("text", "value", "code"),
    [
        ("12.5%", 0.125, "0.0%"),
        ("-$1,234.50", -1234.5, '"$"#,##0.00'),
        ("1.234,5 €", 1234.5, '#,##0.0" €"'),
        ("1,234,567", 1234567, "#,##0"),
        ("1e-7", 1e-7, "General"),
        ("2024-02-29", datetime(2024, 2, 29), "yyyy-mm-dd"),
        ("2024-02-29 18:30", datetime(2024, 2, 29, 18, 30), "yyyy-mm-dd hh:mm"),
        ("2023-02-29", "2023-02-29", "General"),
        ("1899-01-01", "1899-01-01", "General"),
        ("01/02/2024", "01/02/2024", "General"),
    ],
)
def test_numbers_and_dates_keep_their_meaning_and_their_look(tmp_path, text, value, code):
    write_workbook(tmp_path / "out.xlsx", {"Rows": table_columns(open_table({"cell": [text]}))})
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx")["Rows"]["A2"]
    assert (cell.value, cell.number_format) == (value, code)


@given(st.lists(st.text() | st.sampled_from(["_x0041_", " a\r\nb ", "<&>"]), min_size=1))
def test_any_text_reads_back_from_a_workbook(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("book") / "out.xlsx"
    write_workbook(path, {"Rows": [Column("row", np.arange(len(texts))), Column("text", texts)]})
    sheet = CalamineWorkbook.from_path(path).get_sheet_by_name("Rows", load_merged_cells=False)
    for (_, found), text in zip(sheet.to_python()[1:], texts, strict=True):
        assert text in (found, unescape(found))


def test_what_exceeds_excels_limits_continues_elsewhere(tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheets, "SHEET_ROWS", 2)
    texts = ["a" * 32_767, "😀" * 20_000, "b" * 40_000]
    write_workbook(tmp_path / "out.xlsx", {"Rows": [Column("text", texts)]})
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert book.sheetnames == ["Rows", "Rows (2)"]
    rows = [[cell for cell in row if cell] for sheet in book for row in list(sheet.values)[1:]]
    assert ["".join(row) for row in rows] == texts
    assert max(len(cell.encode("utf-16-le")) // 2 for row in rows for cell in row) == 32_767


def test_added_columns_give_way_to_the_users_names():
    own = [Column("Cluster", []), Column("cluster (2)", [])]
    names = [column.name for column in beside(own, [Column("cluster", []), Column("note", [])])]
    assert names == ["Cluster", "cluster (2)", "cluster (3)", "note"]
