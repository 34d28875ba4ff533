import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blanket_desktop.data.opening import open_table
from blanket_desktop.errors import BlanketError

NAN = np.nan


def numbers(source, name="x", **options):
    table = open_table(source, **options)
    assert table[name].kind == "number"
    return table.values(table[name])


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
        (["6.5%", "12 %", "３３．６"], [6.5, 12, 33.6]),
        (["1", "", "NA", "n/a", "?", "-", ".", "NULL", "#N/A", "NaN"], [1] + [NAN] * 9),
        (["3", "4", "refused", "Don’t know", ".a", "Haemolysed"], [3, 4] + [NAN] * 4),
        (["5.1", "7.2 H", "2.9 L", "8*"], [5.1, 7.2, 2.9, 8]),
        (["5", ">400", "90+", "≥ 60", "<2", "less than 2"], [5, 400, 90, 60, 2**0.5, 2**0.5]),
    ],
)
def test_numbers_as_people_write_them(texts, values):
    np.testing.assert_allclose(numbers({"x": texts}), values)


@given(
    values=st.lists(st.integers(1, 10**8).map(lambda n: n / 100), min_size=1, max_size=8),
    marks=st.sampled_from([",.", ".,", " ,", "'.", "_."]),
    unit=st.sampled_from(["", " mg/dL", "kg", " €", "%"]),
)
def test_any_style_of_number_reads_back(values, marks, unit):
    style = str.maketrans({",": marks[0].strip("_"), ".": marks[1]})
    texts = [f"{value:,.2f}".translate(style) + unit for value in values]
    assert numbers({"x": texts}, numbers="x").tolist() == values


@pytest.mark.parametrize("text", ["about 3", "inf", "1e999", "1_000", "#DIV/0!", "1.2.3"])
def test_other_texts_name_their_cell(text):
    with pytest.raises(BlanketError, match="row 3, column “x”"):
        numbers({"x": ["1.5", "2", text]})


def test_a_stray_word_can_be_declared_missing():
    column = {"x": ["1.5", "2", "spilt"]}
    with pytest.raises(BlanketError) as asked:
        numbers(column)
    assert (asked.value.option, asked.value.column) == ("missing", "x")
    np.testing.assert_array_equal(numbers(column, missing="Spilt"), [1.5, 2, NAN])


@pytest.mark.parametrize(
    ("name", "cells", "unit"),
    [
        ("x", ["4.3 mmol/l", "5 MMOL/L", "6.1"], "mmol/L"),
        ("x", ["43 y", "50 yrs", "61 years"], "years"),
        ("Weight (kg)", ["70", "81"], "kg"),
        ("glucose_mg_dl", ["70", "81"], "mg/dL"),
        ("birth year", ["1970", "1981"], ""),
        ("vitamin_d", ["70", "81"], ""),
    ],
)
def test_units(name, cells, unit):
    assert open_table({name: cells})[name].unit == unit


def test_mixed_units_name_both_cells():
    with pytest.raises(BlanketError, match=r"row 3.*“110 mg/dL”.*“4.3 mmol/L”"):
        numbers({"x": ["4.3 mmol/L", "5 mmol/L", "110 mg/dL"]})


def test_a_slash_gives_two_numbers():
    table = open_table({"BP": ["128/82", "", "141 / 90 mmHg", "refused", "99/60"]})
    high, low = (table.values(table[f"BP {part}"]) for part in ("systolic", "diastolic"))
    np.testing.assert_array_equal([high, low], [[128, NAN, 141, NAN, 99], [82, NAN, 90, NAN, 60]])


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
    assert numbers(write(text))[0] == value


@pytest.mark.parametrize(("cell", "mark", "value"), [("1,234", ",", 1.234), ("1.234", ",", 1234)])
def test_an_ambiguous_number_is_not_guessed(write, cell, mark, value):
    path = write(f"x;y\n{cell};2\n987;3\n")
    with pytest.raises(BlanketError, match=r"line 2.*could be.*--decimal"):
        numbers(path)
    assert numbers(path, decimal=mark)[0] == value


def test_a_data_frame_keeps_its_values():
    frame = pd.DataFrame({"id": [2**60 + 1, 7], "x": [0.1 + 0.2, NAN]})
    assert open_table(frame).texts("id").tolist() == [str(2**60 + 1), "7"]
    assert numbers(frame)[0] == 0.1 + 0.2
