"""Other survey tools, languages and laboratories."""

import numpy as np
import pytest

from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.data.opening import open_table
from blanket_desktop.errors import BlanketError
from blanket_desktop.readers.tables.read import Pasted

NAN = np.nan


def column(cells, name="x"):
    table = open_table({name: cells})
    return table, table[name]


@pytest.mark.parametrize(
    "scale",
    [
        "stimme überhaupt nicht zu|stimme eher nicht zu|teils/teils|stimme eher zu|stimme voll zu",
        "sehr unzufrieden|unzufrieden|weder noch|zufrieden|sehr zufrieden",
        "Pas du tout d'accord|Plutôt pas d'accord|Plutôt d’accord|Tout à fait d'accord",
        "Muy en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo|Muy de acuerdo",
        "Discordo totalmente|Discordo|Neutro|Concordo|Concordo totalmente",
        "Helemaal mee oneens|Oneens|Neutraal|Mee eens|Helemaal mee eens",
        "Nunca|Casi nunca|A veces|Casi siempre|Siempre",
        "Never|Less than once a month|Monthly|Weekly|Daily",
        "Disagree (2)|Neutral (3)|Agree (4)|Strongly agree (5)",
        "0, None|1, Mild|2, Moderate|3, Severe",
        "trifft nicht zu|trifft eher nicht zu|trifft eher zu|trifft zu",
        "Not at all concerned|Slightly concerned|Moderately concerned|Very concerned",
        "Very ineffective|Ineffective|Neutral|Effective|Very effective",
        "neg|trace|1+|2+|3+",
        "-|+|++|+++",
        "<1:40|1:40|1:80|1:160",
        "I|II|III|IV",
    ],
)
def test_scales_are_in_order(scale):
    levels = tuple(scale.split("|"))
    table, variable = column([*levels, "weiß nicht", "NS/NC"] * 4)
    assert variable.ordered and variable.levels == levels
    np.testing.assert_array_equal(table.values(variable), [*range(len(levels)), NAN, NAN] * 4)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["+", "-"], [1, 0]),
        (["F", "female"], [0, 0]),
        (["ja", "nein", "J", "Nein"], [1, 0, 1, 0]),
        (["DE", "DK", "FR", "NL", "NA"], [0, 1, 2, 4, 3]),
        (["1 - Not at all", "2", "3", "4", "5 (Very much)"], [1, 2, 3, 4, 5]),
        (["5'10\"", "6 ft 1 in", "5’4"], [70, 73, 64]),
        (["4.1", "'4.5", "5.8↑", "TNP", "k.A.", "._", "NASK"], [4.1, 4.5, 5.8, *[NAN] * 4]),
        ([38, 40, 45, -1, -2, -8], [38, 40, 45, NAN, NAN, NAN]),
        ([1, 2, 3, 4, 5, -2, -66], [1, 2, 3, 4, 5, NAN, NAN]),
        ([-2, -1, 1, 2], [-2, -1, 1, 2]),
        ([-9, -3, -1, 0, 2, 7], [-9, -3, -1, 0, 2, 7]),
    ],
)
def test_values(cells, values):
    table, variable = column([str(cell) for cell in cells] * 5)
    np.testing.assert_array_equal(table.values(variable), values * 5)


def test_a_value_just_below_zero_may_be_real():
    assert column([-2, *range(5, 40, 2)])[1].missing == ()


def test_a_lone_code_stands_with_its_fellows():
    _, variable = column([*range(1, 31), 77, 88, 88, 88, 99, 99])
    assert variable.missing == ("77", "88", "99")


def test_lists_of_codes_are_ticks_but_grades_are_numbers():
    table, _ = column(["1,3", "2", "2,4", "1,2,4", "3,4", "4", "2,3"] * 3)
    assert table.values(table["x: 4"]).tolist() == [0, 0, 1, 1, 1, 1, 0] * 3
    assert column(["1,3", "1,7", "2", "2,3", "2,7", "3,7"] * 3)[1].kind == "number"


@pytest.mark.parametrize(
    ("name", "cell", "moment"),
    [
        ("x", "2024年3月5日", "2024-03-05"),
        ("x", "2024. 03. 05.", "2024-03-05"),
        ("x", "5 марта 2024 г.", "2024-03-05"),
        ("x", "1er août 2024", "2024-08-01"),
        ("x", "25/03/2024 09:05:00 p. m.", "2024-03-25T21:05"),
        ("x", "9999-12-31", "NaT"),
        ("x", "1900-01-01 00:00:00", "NaT"),
    ],
)
def test_dates(name, cell, moment):
    table, variable = column([cell] * 3, name)
    assert variable.kind == "date"
    np.testing.assert_array_equal(table.dates(variable)[0], np.datetime64(moment, "s"))


def test_nobody_is_born_next_year():
    year = np.datetime64("today", "Y").item().year + 1
    table, variable = column([f"25/03/{year % 100}"] * 3, "DOB")
    assert table.dates(variable)[0].item().year == year - 100


def test_a_column_of_units_is_heeded():
    text = "Test,Result,Units\n" + "Glucose,101,mg/dL\nHbA1c,6.1,%\nGlucose,92,mg/dl\n" * 4
    table = open_table(Pasted(text))
    with pytest.raises(BlanketError, match=r"line 3.*in %, and others are in mg/dL"):
        table.values(table["Result"])
    table = open_table(Pasted(text), where="Test=Glucose")
    assert table["Result"].unit == "mg/dL"
    assert table.values(table["Result"]).tolist() == [101, 92] * 4


@pytest.mark.parametrize(
    "own",
    [
        ["lastpage", "startlanguage", "seed", "interviewtime"],
        ["Last page", "Start language", "Seed", "Total time"],
        ["QUESTNNR", "STARTED", "TIME001", "MISSING"],
        ["_uuid", "_submission_time", "_gps_altitude"],
        ["Network ID", "Submit Date (UTC)", "Response Type"],
    ],
)
def test_a_survey_tools_own_columns_are_not_clustered(own):
    cells = np.random.default_rng(0).integers(10, 50, (30, len(own) + 2))
    text = "\n".join(",".join(map(str, row)) for row in [[*own, "age", "sleepTime"], *cells])
    assert load_dataset(Pasted(text)).roles.inputs == ("age", "sleepTime")


def test_zeros_that_are_blanks_are_counted():
    data = open_table({"glucose": [0, 0, *range(80, 120, 3)], "age": [40, 31] * 8})
    said = [notice.text for notice in load_dataset(data).notices]
    assert "“glucose” has 2 cells of 0, read as blank." in said
    assert not any("of 0" in each.text for each in load_dataset(data, numbers="glucose").notices)


def test_day_numbers_need_no_telling_name():
    assert column(list(range(45_294, 45_500, 7)), "seen")[1].kind == "date"
    assert column(list(range(41_000, 46_000, 250)), "pay")[1].kind == "number"


def test_a_code_fence_is_no_row():
    assert len(open_table(Pasted("```csv\nid,age\nP1,40\nP2,51\nP3,47\nP4,62\n```\n"))) == 4


def test_reference_ranges_and_means_are_no_patients():
    rows = "".join(f"S{n},{n + 1}.5,{150 + 7 * n}\n" for n in range(8))
    text = f"Sample,CRP,LDL\nRef. range,<5,<116\n{rows}\nMean ± SD,5.0 ± 2.4,174 ± 17\n"
    table = open_table(Pasted(text))
    assert table.texts("Sample").tolist() == [f"S{n}" for n in range(8)]
    assert [notice.lines for notice in table.grid.notices] == [(12,), (2,)]
