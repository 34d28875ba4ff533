"""Every value in every export equals its source, as other libraries read both."""

import csv
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import blanket_desktop as blanket
from blanket_desktop.data.opening import open_table
from blanket_desktop.exports.sheets import xlsx
from blanket_desktop.exports.sheets.columns import Column
from blanket_desktop.exports.sheets.own_columns import table_columns
from blanket_desktop.exports.sheets.spreadsheets import write_csv, write_workbook
from blanket_desktop.exports.study.results import write_patients, write_risks

ROUNDED = Path(__file__).parents[1] / "data" / "shown_rounded.xlsx"
FLOATS = st.floats(-1e12, 1e12) | st.sampled_from([0.1 + 0.2, 1.125, 1e-9, 1e300, 33.6, 33.64])
LOOKS = ["General", "0", "0.0", "#,##0.00", '"$"#,##0', "0.00E+00", "0;(0)", '0.0" kg"', "0.0,"]
CELLS = st.one_of(
    st.tuples(FLOATS, st.sampled_from(LOOKS)),
    st.tuples(st.integers(-(10**9), 10**9).map(lambda n: n / 1e7), st.just("0.0%")),
    st.tuples(st.sampled_from(["007", "12", "1e5", "http://a.org", "<r>x</r>"]), st.just("@")),
    st.tuples(
        st.datetimes(datetime(1901, 1, 1), datetime(2099, 1, 1)).map(
            lambda moment: moment.replace(microsecond=0)
        ),
        st.sampled_from(["dd/mm/yyyy", "yyyy-mm-dd hh:mm"]),
    ),
)


def columns_in(path):
    if path.suffix == ".xlsx":
        rows = openpyxl.load_workbook(path).worksheets[0].values
    else:
        rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    return {name: cells for name, *cells in zip(*rows, strict=True)}


def spelled(text, like):
    """The value of a CSV cell, as the type of its source."""
    if like is None or isinstance(like, str):
        return text or None
    if isinstance(like, datetime):
        return datetime.fromisoformat(text)
    digits = text.lstrip("'").replace(",", "").replace("$", "").removesuffix(" kg")
    return float(Decimal(digits[:-1]) / 100 if text.endswith("%") else digits)


def assert_equal_values(export, source):
    found = columns_in(export)
    for name, cells in columns_in(source).items():
        own = found[name] if export.suffix == ".xlsx" else map(spelled, found[name], cells)
        assert list(own) == cells, (export.name, name)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=12))
def test_any_workbook_cell_is_exported_as_it_is_held(tmp_path_factory, rows):
    folder, book = tmp_path_factory.mktemp("cells"), openpyxl.Workbook()
    book.active.append(["row", "first", "second"])
    for row, cells in enumerate(rows, 2):
        book.active.cell(row, 1, row)
        for place, (value, look) in enumerate(cells, 2):
            cell = book.active.cell(row, place, value)
            if isinstance(value, float):  # openpyxl would write only 16 digits.
                cell.value, cell.data_type = repr(value), "n"
            cell.number_format = look
    book.save(folder / "in.xlsx")
    columns = table_columns(open_table(folder / "in.xlsx", header=1))
    write_workbook(folder / "out.xlsx", {"Rows": columns})
    write_csv(folder / "out.csv", columns)
    for name in ("out.xlsx", "out.csv"):
        assert_equal_values(folder / name, folder / "in.xlsx")


@given(st.lists(st.tuples(st.floats(-1e9, 1e9), st.integers(0, 999)), min_size=1))
def test_any_csv_cell_is_exported_as_it_was_typed(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("cells")
    lines = [f"{number!r},{code:04},{code / 10}%" for number, code in rows]
    (folder / "in.csv").write_text("\n".join(["dose,code,share", *lines]))
    columns = table_columns(open_table(folder / "in.csv", header=1))
    write_csv(folder / "out.csv", columns)
    assert columns_in(folder / "out.csv") == columns_in(folder / "in.csv")
    write_workbook(folder / "out.xlsx", {"Rows": columns})
    assert columns_in(folder / "out.xlsx") == {
        "dose": [number for number, _ in rows],
        "code": [f"{code:04}" for _, code in rows],
        "share": [code / 1000 for _, code in rows],
    }


def test_every_kind_of_table_has_the_values_that_a_format_rounds(tmp_path):
    blanket.save_project(blanket.cluster(ROUNDED, clusters=2), tmp_path / "saved.blanket")
    result = blanket.open_project(tmp_path / "saved.blanket")
    book = openpyxl.load_workbook(ROUNDED)
    book.active.cell(1, column := book.active.max_column + 1, "diabetes")
    for row in range(2, book.active.max_row + 1):
        book.active.cell(row, column, ("no", "yes")[row % 2])
    book.save(patients := tmp_path / "patients-in.xlsx")
    analysis = blanket.evaluate_diabetes(patients, outcome_column="diabetes")
    for suffix in (".xlsx", ".csv"):
        paths = [tmp_path / f"{number}{suffix}" for number in range(4)]
        blanket.export_table(result, paths[0])
        blanket.export_assignment(result, blanket.assign(result, ROUNDED), paths[1])
        write_patients(analysis, paths[2])
        write_risks(blanket.score_patients(analysis.model, patients), paths[3])
        for path in paths:
            assert_equal_values(path, ROUNDED)


@pytest.mark.parametrize("cells_in_memory", [0, 100])
def test_a_workbook_can_be_sorted_and_uses_no_shared_folder(tmp_path, monkeypatch, cells_in_memory):
    monkeypatch.setattr(xlsx, "_CELLS_IN_MEMORY", cells_in_memory)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "not there"))
    texts = ["<r><t>a&b</t></r>", "{=1}", "mailto:a@b.org"]
    write_workbook(tmp_path / "out.xlsx", {"Rows": [Column("n", np.arange(3)), Column("t", texts)]})
    assert columns_in(tmp_path / "out.xlsx") == {"n": [0, 1, 2], "t": texts}
    with ZipFile(tmp_path / "out.xlsx") as book:
        assert b'"_xlnm._FilterDatabase" localSheetId="0" hidden="1"' in book.read(
            "xl/workbook.xml"
        )
    assert not list(tmp_path.glob("*.part"))
