import datetime as dt

import pandas as pd
import pyreadstat
import pytest

from blanket_desktop.errors import BlanketError
from blanket_desktop.readers import limits
from blanket_desktop.readers.tables.read import read_grid

FRAME = pd.DataFrame(
    {
        "ID": ["001", "002", "010", "011"],
        "AGE": [50.5, 999, None, 31],
        "PAIN": [1, 3, 2, 9],
        "SEEN": [dt.date(2024, 1, day) for day in (5, 6, 7, 8)],
    }
)
PAIN = {1: "Mild", 2: "Moderate", 3: "Severe", 9: "Refused"}


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("sav", {}),
        ("sav", {"compress": True}),
        ("por", {}),
        ("dta", {}),
        ("dta", {"version": 10}),
        ("xport", {}),
        ("sas7bdat", {}),
    ],
)
def test_cells_and_labels_read_back(tmp_path, cells, kind, options):
    write = getattr(pyreadstat, f"write_{kind}")
    write(FRAME, tmp_path / "data", column_labels={"AGE": "Age at entry"}, **options)
    grid = read_grid(tmp_path / "data")
    assert cells(grid)[::2] == [["001", "50.5", "1", "2024-01-05"], ["010", "", "2", "2024-01-07"]]
    assert grid.content["AGE"].declared.label == "Age at entry"
    (tmp_path / "part").write_bytes((tmp_path / "data").read_bytes()[:-130])
    with pytest.raises(BlanketError, match="cut off"):
        read_grid(tmp_path / "part")


def test_spss_declares_levels_and_missing_values(tmp_path):
    pyreadstat.write_sav(
        FRAME,
        tmp_path / "a.sav",
        variable_value_labels={"PAIN": PAIN, "AGE": {999: "Lost"}},
        missing_ranges={"AGE": [{"lo": 900, "hi": 1000}], "PAIN": [9]},
        variable_measure={"PAIN": "ordinal"},
    )
    _, age, pain, _ = (cells.declared for cells in read_grid(tmp_path / "a.sav").content.values())
    assert (age.kind, age.missing, pain.missing, pain.ordered) == (None, ("999",), ("9",), True)
    assert pain.levels == (("1", "Mild"), ("2", "Moderate"), ("3", "Severe"))


def test_stata_floats_and_lettered_blanks(tmp_path):
    pd.DataFrame({"bmi": [29.9]}, dtype="float32").to_stata(tmp_path / "a.dta", write_index=False)
    assert read_grid(tmp_path / "a.dta").texts("bmi").tolist() == ["29.9"]
    frame = pd.DataFrame({"x": [1.0, "a", 99.0]})
    labels = {"x": {99: "Don't know"}}
    pyreadstat.write_dta(
        frame, tmp_path / "b.dta", missing_user_values={"x": ["a"]}, variable_value_labels=labels
    )
    column = read_grid(tmp_path / "b.dta").content["x"]
    assert (column.texts().tolist(), column.declared.missing) == (["1", "", "99"], ("99",))


def test_too_many_cells_are_refused(awkward, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PADDED_CELLS", 100)
    with pytest.raises(BlanketError, match="more than 100 cells"):
        read_grid(awkward / "exports" / "cohort.sav")
