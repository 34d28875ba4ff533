import datetime as dt

import openpyxl
import pytest

from blanket_desktop.errors import BlanketError
from blanket_desktop.readers.tables.layout import Layout
from blanket_desktop.readers.tables.read import read_grid
from blanket_desktop.readers.tables.sheets.cell_format import shown

DATA = [["key", "text"], *([f"K{n}", f"text number {n}"] for n in range(8))]


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (250, "", "250"),
        (0.1 + 0.2, "", "0.3"),
        (123456789012345, "", "123456789012345"),
        (1, "000", "001"),
        (1234, "00", "1234"),
        (8.45, "000.00", "008.45"),
        (2.675, "0.00", "2.68"),
        (1.5, "0.0#", "1.5"),
        (-1234.5, "#,##0.00", "-1,234.50"),
        (-3, "0;(0)", "(3)"),
        (0.065, "0.0%", "6.5%"),
        (58.67, '"V"00.00', "V58.67"),
        (123456789, "000\\-00\\-0000", "123-45-6789"),
        (12, "[$€-407] 0_)", "€ 12"),
        (True, "", "TRUE"),
        (dt.datetime(2024, 1, 5), "dd/mm/yyyy", "2024-01-05"),
    ],
)
def test_cells_read_as_excel_shows_them(value, code, text):
    assert shown(value, code) == text


def test_numbers_keep_the_digits_that_the_format_hides(workbook):
    rows = [["bmi", "share"], [(33.627, "0.0"), (0.065, "0.0%")], [(20, "0.0"), "7%"]]
    table = read_grid(workbook(Data=rows))
    assert table.texts("bmi").tolist() == ["33.6", "20.0"]
    assert table.content["bmi"].stored.tolist() == [33.627, 20]
    assert (table.content["share"].stored[0], table.texts("share")[1]) == (6.5, "7%")


def test_a_table_away_from_the_corner_names_its_cells(workbook):
    rows = [["Report"], [], [None, "age", "bmi"], [None, 50, 33.6], [], [None, 31, "high"]]
    table = read_grid(workbook("misnamed.csv", Data=rows))
    assert (table.columns, len(table)) == (("age", "bmi"), 2)
    assert "sheet “Data”, cell C6" in table.locate(1, "bmi")


def test_the_cover_sheet_is_passed_over_and_any_sheet_can_be_chosen(workbook):
    path = workbook(Notes=[["Read me first"]], Data=DATA, More=DATA[:4])
    table = read_grid(path)
    assert (table.layout.sheet, table.sheets) == ("Data", ("Notes", "Data", "More"))
    assert "“More”" in table.notices[0].text
    assert len(read_grid(path, Layout("more"))) == len(read_grid(path, Layout("3"))) == 3
    with pytest.raises(BlanketError, match=r"no sheet “Other”.*“Notes”"):
        read_grid(path, Layout("Other"))


def test_merged_cells_give_each_row_their_value(workbook):
    def merge(book):
        book.worksheets()[0].merge_range("C2:C5", "Early")
        book.worksheets()[0].merge_range("C6:C9", "Late")

    table = read_grid(workbook(edit=merge, Data=[["key", "text", "group"], *DATA[1:]]))
    assert table.texts("group").tolist() == ["Early"] * 4 + ["Late"] * 4


def test_formulas_give_their_results(workbook):
    def calculate(book):
        book.worksheets()[0].write_formula("B2", "=A2*2", None, 6)
        book.worksheets()[0].write_formula("B3", "=1/0", None, "#DIV/0!")

    table = read_grid(workbook(edit=calculate, Data=[["x", "y"], [3], [4], [5, 1], [6, 2]]))
    assert table.texts("y").tolist() == ["6", "#DIV/0!", "1", "2"]


def test_a_formula_without_a_result_is_no_blank(tmp_path):
    book = openpyxl.Workbook()
    for row in (["x", "y"], [3, "=A2*2"]):
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(BlanketError, match="cell B2 holds a formula"):
        read_grid(tmp_path / "book.xlsx")


def test_a_stray_cell_far_away_is_refused(workbook):
    path = workbook(edit=lambda book: book.worksheets()[0].write("XFD1048576", "x"), Data=DATA)
    with pytest.raises(BlanketError, match="30,000,000 cells"):
        read_grid(path)


def test_old_workbooks(awkward, cells):
    table = read_grid(awkward / "excel_97.xls")
    assert cells(table) == [["001", "a"], ["250.00", "b"]]


@pytest.mark.parametrize(
    ("name", "column", "texts"),
    [
        ("exports/merged_percent.xlsx", "v", ["6.5%"] * 3),
        ("exports/day_month_format.xlsx", "v", ["2024-01-15", "1950-03-02", "2024-12-31"]),
        ("exports/time_of_day.xls", "v", ["08:30"]),
        ("exports/units_in_format.xlsx", "glucose", ["77 mg/dL"]),
        ("exports/merged_header.xlsx", "Glucose Fasting", ["77"]),
        ("range_became_date.xlsx", "range", ["2024-01-05", "21-29"]),
    ],
)
def test_formats_and_merged_cells(awkward, name, column, texts):
    assert read_grid(awkward / name).texts(column)[: len(texts)].tolist() == texts


def test_hidden_rows_are_kept_unless_the_user_says(awkward):
    path = awkward / "exports" / "hidden_rows.xlsx"
    kept, shown = read_grid(path), read_grid(path, Layout(hidden_rows="skip"))
    assert (len(kept), len(shown), set(shown.texts("sex"))) == (150, 76, {"F"})
    assert kept.notices[0].text.startswith("74 of 150 rows are hidden")


def test_zeros_that_stand_in_for_results_are_refused(awkward):
    with pytest.raises(BlanketError, match="cell B2 holds a formula that was never calculated"):
        read_grid(awkward / "exports" / "pima_formula.xlsx")


def test_formulas_that_truly_give_zero_are_read(workbook):
    def calculated(book):
        book.calc_on_load = False

    rows = [["x", "y"], [3, "=A2-3"], [3, "=A3-3"]]
    assert read_grid(workbook(edit=calculated, Data=rows)).texts("y").tolist() == ["0", "0"]


def test_an_uncalculated_total_does_no_harm(workbook):
    rows = [["id", "x"], ["P1", 3], ["P2", 4], ["Total", "=SUM(B2:B3)"]]
    assert read_grid(workbook(Data=rows)).texts("x").tolist() == ["3", "4"]
