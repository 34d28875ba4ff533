"""What the user's dates, codes, laboratory values and markup become in an export."""

import json
from dataclasses import replace
from datetime import datetime

import numpy as np
import openpyxl
import pytest

import blanket_desktop as blanket
from blanket_desktop.data.guidance import Guidance
from blanket_desktop.data.opening import open_table, understand
from blanket_desktop.exports.sheets.own_columns import table_columns
from blanket_desktop.exports.sheets.spreadsheets import write_csv, write_workbook
from blanket_desktop.readers.cells import Declared
from blanket_desktop.readers.tables.read import grid_from
from tests.exports.test_exact_values import columns_in


def exported(table, folder):
    write_csv(folder / "out.csv", table_columns(table))
    write_workbook(folder / "out.xlsx", {"Rows": table_columns(table)})
    return columns_in(folder / "out.csv"), columns_in(folder / "out.xlsx")


@pytest.mark.parametrize(
    ("typed", "spelled"),
    [
        (["25/03/2024", "01/02/2024"], ["2024-03-25", "2024-02-01"]),
        (["3/25/24 2:30 PM", "1/2/24 9:00 AM"], ["2024-03-25 14:30", "2024-01-02 09:00"]),
        (
            ["5 Jan 2024", "March 3rd, 2021", "05JAN2020"],
            ["2024-01-05", "2021-03-03", "2020-01-05"],
        ),
        (["March 2024", "04/2023", "2022-11"], ["2024-03", "2023-04", "2022-11"]),
        (["45296", "45297"], ["2024-01-05", "2024-01-06"]),
    ],
)
def test_dates_in_any_spelling_are_dates(tmp_path, typed, spelled):
    texts, cells = exported(open_table({"visit date": typed}), tmp_path)
    assert texts["visit date"] == spelled
    whole = [text + "-01" * (len(text) == 7) for text in spelled]
    assert cells["visit date"] == list(map(datetime.fromisoformat, whole))


def test_a_cell_that_is_no_certain_date_stays_as_typed(tmp_path):
    unsure, mostly = ["01/02/2024", "03/04/2024"] * 3, ["5 Jan 2024"] * 5 + ["next spring"]
    for found in exported(open_table({"seen": unsure, "due": mostly}), tmp_path):
        assert found["seen"] == unsure and found["due"][-1] == "next spring"


def test_missing_codes_limits_and_units_stay_what_the_user_had(tmp_path):
    ages = [*map(str, range(30, 60)), "999", "refused"]
    labs = ["4.3 mmol/L", "<5"] * 16
    table = open_table({"lab": labs, "age": ages, "ward": ["2E1", "North"] * 16}, numbers="lab")
    assert np.isnan(table.values(table["age"])[-2:]).all()
    texts, cells = exported(table, tmp_path)
    assert (texts["age"], texts["lab"]) == (ages, labs)
    assert (cells["age"][-2:], cells["lab"][:2]) == ([999, "refused"], [4.3, "<5"])
    assert cells["ward"][0] == "2E1"
    assert "mmol/L" in openpyxl.load_workbook(tmp_path / "out.xlsx")["Rows"]["A2"].number_format


def test_a_labelled_code_keeps_both_its_code_and_its_label(tmp_path):
    grid = grid_from({"sex": np.array([1.0, 2, 9]), "Sex (label)": list("abc")}, "survey.sav")
    levels = ("1", "Male"), ("2", "Female"), ("9", "Not stated")
    sex = replace(grid.content["sex"], declared=Declared("category", levels=levels, missing=("9",)))
    table = understand(replace(grid, content={**grid.content, "sex": sex}), Guidance())
    assert list(exported(table, tmp_path)[1].items()) == [
        ("sex", [1, 2, 9]),
        ("sex (label) (2)", ["Male", "Female", "Not stated"]),
        ("Sex (label)", ["a", "b", "c"]),
    ]


def test_markup_is_exported_as_typed(tmp_path):
    typed = [f"<p>Pain in the {site} &amp; <b>fever</b></p>" for site in ("leg", "arm", "eye")] * 3
    result = blanket.cluster(open_table({"comment": typed}), kind="texts", embedding="word2vec")
    assert "<" not in result.dataset.texts[0]
    blanket.write_results(result, tmp_path)
    found = columns_in(tmp_path / "assignments.csv")
    assert found["text"] == typed and "comment" not in found
    blanket.export(result, tmp_path / "table.csv")
    found = columns_in(tmp_path / "table.csv")
    assert found["comment"] == typed and "text" not in found


@pytest.fixture
def survey():
    rows = np.arange(60)
    symptoms = ["Cough; Thirst", "Thirst", "Cough", "Thirst; Cough"] * 15
    symptoms[:2] = ["Cough; Leprosy", "Leprosy; Thirst"]
    return open_table(
        {
            "BP": [f"{110 + row % 31}/{70 + row % 13}" for row in rows],
            "symptoms": symptoms,
            "exercise": ["Always"] + ["Never", "Sometimes", "Often"] * 19 + ["Never"] * 2,
            "seen": ["2024-01-05", "2024-01-06"] * 30,
            "diabetes": np.where(rows % 5 < 2, "yes", "no").tolist(),
        }
    )


def test_what_was_derived_and_used_follows_the_own_columns(survey, tmp_path):
    result = blanket.cluster(survey, kind="measurements", ignore=["symptoms"], clusters=2)
    blanket.write_results(result, tmp_path)
    found = columns_in(tmp_path / "assignments.xlsx")
    assert list(found)[-2:] == ["BP systolic", "BP diastolic"]
    assert (found["BP"][1], found["BP systolic"][1]) == ("111/71", 111)
    columns = json.loads((tmp_path / "metrics.json").read_bytes())["columns"]
    described = {each["name"]: (each["kind"], each["used"]) for each in columns}
    assert described["BP"] == described["BP systolic"] == ("number", True)
    assert (described["symptoms"], described["seen"]) == (("ticks", False), ("date", False))


def test_the_columns_of_vectors_are_listed(tmp_path):
    columns = {f"dim{n}": np.random.default_rng(n).normal(size=12) for n in range(3)}
    blanket.write_results(blanket.cluster(open_table(columns), clusters=2), tmp_path)
    listed = json.loads((tmp_path / "metrics.json").read_bytes())["columns"]
    assert [(each["name"], each["used"]) for each in listed] == [(name, True) for name in columns]


@pytest.mark.parametrize("ignored", [[], ["symptoms", "exercise"]])
def test_diabetes_files_name_no_rare_tick_or_level(survey, tmp_path, ignored):
    assert "symptoms: Leprosy" in survey.variables and survey["exercise"].ordered
    analysis = blanket.evaluate_diabetes(survey, folds=2, compare=False, ignore=ignored)
    blanket.write_diabetes_results(analysis, tmp_path)
    for name in ("metrics.json", "model.json", "report.html"):
        text = (tmp_path / name).read_text(encoding="utf-8")
        assert "Leprosy" not in text and '"Always"' not in text and "exercise: Always" not in text
    columns = json.loads((tmp_path / "metrics.json").read_bytes())["columns"]
    assert {each["name"]: each["used"] for each in columns}["symptoms: Cough"] == (not ignored)
    assert ("symptoms: Cough" in columns_in(tmp_path / "patients.csv")) == (not ignored)
