import numpy as np
import pandas as pd
import pytest

from blanket_desktop.data.opening import open_table
from blanket_desktop.errors import BlanketError

NAN = np.nan


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["1,234.5", "2,000", "7"], [1234.5, 2000, 7]),
        (["1.234,5", "2.000", "7"], [1234.5, 2000, 7]),
        (["0,627", "1,234"], [0.627, 1.234]),
        (["1 234,5", "1\u202f000", "1'000"], [1234.5, 1000, 1000]),
        (["12,34,567", "1,234"], [1234567, 1234]),
        (["31,5", "24.2"], [31.5, 24.2]),
        (["−3", "(4.5)", "2-", "+1e3", ".5"], [-3, -4.5, -2, 1000, 0.5]),
        (["6.5%", "$12", "3 €", "３３．６"], [6.5, 12, 3, 33.6]),
        (["1", "", "NA", "n/a", "?", "-", ".", "NULL", "#N/A", "NaN"], [1] + [NAN] * 9),
    ],
)
def test_numbers_as_people_write_them(texts, values):
    table = open_table({"x": texts})
    assert table.is_numeric("x")
    np.testing.assert_array_equal(table.numbers("x"), values)


@pytest.mark.parametrize("text", ["about 3", "<5", "inf", "1e999", "1_000", "#DIV/0!", "1.2.3"])
def test_other_texts_name_their_cell(text):
    table = open_table({"x": ["1.5", "2", text]})
    assert table.is_numeric("x")
    with pytest.raises(BlanketError, match="row 3, column “x”"):
        table.numbers("x")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x;y\n1,234;2,5\n987;3\n", 1.234),
        ("x;y\n1.234;2,5\n987;3\n", 1234),
        ("x;y\n1,234;2.5\n987;3\n", 1234),
        ('x,y\n"1,234",2\n987,3\n', 1234),
        ("x,y\n1.234,2\n987,3\n", 1.234),
    ],
)
def test_the_rest_of_the_table_settles_the_decimal_mark(write, text, value):
    assert open_table(write(text)).numbers("x")[0] == value


@pytest.mark.parametrize(("cell", "mark", "value"), [("1,234", ",", 1.234), ("1.234", ",", 1234)])
def test_an_ambiguous_number_is_not_guessed(write, cell, mark, value):
    path = write(f"x;y\n{cell};2\n987;3\n")
    with pytest.raises(BlanketError, match=r"line 2.*could be.*decimal mark"):
        open_table(path).numbers("x")
    assert open_table(path, decimal=mark).numbers("x")[0] == value


def test_a_data_frame_keeps_its_values(cells):
    frame = pd.DataFrame(
        {
            "id": [2**60 + 1, 7],
            "x": [0.1 + 0.2, NAN],
            "n": pd.array([1, None], dtype="Int64"),
            "text": [" a ", None],
            "flag": [True, False],
        }
    )
    table = open_table(frame)
    assert cells(table) == [[str(2**60 + 1), "0.3", "1", "a", "True"], ["7", "", "", "", "False"]]
    assert table.numbers("x")[0] == 0.1 + 0.2


def test_columns_are_found_whatever_their_spelling():
    table = open_table({"Blood Pressure": [1], "BMI": [2]})
    assert table.find("blood_pressure") == "Blood Pressure"
    with pytest.raises(BlanketError, match=r"no column “age”.*“BMI”"):
        table.require("age")
