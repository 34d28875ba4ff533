"""Tables as survey tools, REDCap and Orange write them."""

import csv

import pytest

from blanket_desktop.errors import BlanketError
from blanket_desktop.readers.tables.layout import Layout
from blanket_desktop.readers.tables.read import Pasted, read_grid


@pytest.fixture(scope="module")
def exports(awkward):
    return awkward / "exports"


def having(grid, **wanted):
    ((field, value),) = wanted.items()
    return [name for name, cells in grid.content.items() if getattr(cells.declared, field) == value]


@pytest.mark.parametrize(
    ("name", "rows", "last_column"),
    [
        ("first_row_refused.csv", 29, "bmi"),
        ("gforms_likert.csv", 45, "About your care [I was seen on time]"),
        ("likert_words.csv", 40, "3. I can raise a concern safely"),
        ("one_question.csv", 24, "What could we do better next time?"),
        ("qualtrics_comments.csv", 40, "Q2"),
        ("qualtrics_cohort.csv", 150, "diabetes"),
        ("surveymonkey.csv", 40, "Any other comments?"),
        ("orange.tab", 150, "diabetes"),
        ("trailing_commas.csv", 4, "Column 2"),
        ("redcap_long.csv", 150, "baseline_complete"),
        ("merged_header.xlsx", 150, "diabetes"),
        ("web_export.xls", 30, "comment"),
        ("parts_outside_xl.xlsx", 24, "comment"),
        ("zip_times_differ.xlsx", 24, "comment"),
        ("cohort.sav", 150, "diabetes"),
    ],
)
def test_rows_and_names(exports, cells, name, rows, last_column):
    grid = read_grid(exports / name)
    assert (len(grid), grid.columns[-1]) == (rows, last_column)
    again = read_grid(exports / name, grid.layout)
    assert (again.columns, cells(again)) == (grid.columns, cells(grid))


@pytest.mark.parametrize("has_codes", [True, False])
def test_qualtrics(exports, workbook, has_codes):
    path = exports / "qualtrics_comments.csv"
    if not has_codes:
        rows = list(csv.reader(path.read_text(encoding="utf-8").splitlines()))
        path = workbook(Data=rows[:2] + rows[3:])
    grid = read_grid(path)
    assert (len(grid), having(grid, label="How old are you?")) == (40, ["Q1"])
    assert having(grid, purpose="") == ["ResponseId", "Q1", "Q2"]


def test_surveymonkey(exports):
    grid = read_grid(exports / "surveymonkey.csv")
    options = ["Phone", "Website", "Walk-in"]
    assert having(grid, kind="ticks") == [f"How did you book? {option}" for option in options]
    assert having(grid, purpose="bookkeeping") == ["Collector ID", "Start Date", "End Date"]


def test_google_forms(exports):
    grid = read_grid(exports / "gforms_likert.csv")
    assert having(grid, purpose="bookkeeping") == ["Timestamp"]
    assert having(grid, label="I felt safe") == ["About your care [I felt safe]"]


def test_orange(exports):
    grid = read_grid(exports / "orange.tab")
    assert having(grid, kind="number") == ["age", "bmi", "glucose"]
    assert having(grid, purpose="target") == ["diabetes"]
    assert having(grid, purpose="bookkeeping") == ["patient_id"]


@pytest.mark.parametrize(
    "text",
    [
        "name,grade\nAnn Lee,d\nBob Ray,a\nCy Young,b\n",
        "item,Finished\nAudit,finished\nSurvey,not yet\nReview,finished\n",
        "id,outcome\n,Response\n2,Relapse\n3,Response\n",
        "name,,city\nAnn,left,Leeds\nBob,right,York\nCy,left,Hull\n",
    ],
)
def test_a_first_row_that_resembles_a_heading_stays(text):
    assert read_grid(Pasted(text)).lines.tolist() == [2, 3, 4]


@pytest.mark.parametrize(
    ("heading", "names"),
    [
        ("id,Glucose,,sex\n,Fasting,2 hour,", ("id", "Glucose Fasting", "Glucose 2 hour", "sex")),
        (",Glucose,,\nid,Fasting,2 hour,sex", ("id", "Glucose Fasting", "Glucose 2 hour", "sex")),
        (",BP,BP,\nid,0 min,30 min,sex", ("id", "BP 0 min", "BP 30 min", "sex")),
        (",Body,,Other\nid,height,weight,sex", ("id", "height", "weight", "sex")),
        ("Ward report,,,\nid,before,after,sex", ("id", "before", "after", "sex")),
    ],
)
def test_names_in_two_rows(heading, names):
    grid = read_grid(Pasted(f"{heading}\nP1,90,120,F\nP2,80,140,M\nP3,85,130,F\n"))
    assert (grid.columns, len(grid)) == (names, 3)


def test_redcap_takes_each_patients_first_value(exports):
    with (exports / "redcap_long.csv").open() as file:
        rows = list(csv.DictReader(file))
    first = [row["glucose"] for row in rows if row["redcap_repeat_instance"] == "1"]
    grid = read_grid(exports / "redcap_long.csv")
    assert grid.texts("glucose").tolist() == first
    assert having(grid, kind="ticks") == ["history___1", "history___2"]
    assert [(each.option, "“glucose”" in each.text) for each in grid.notices] == [("repeats", True)]
    assert len(read_grid(exports / "redcap_long.csv", Layout(repeats="keep"))) == len(rows)


def test_redcap_labels_keep_every_text():
    text = """Record ID,Event Name,Age,Notes,Drugs (choice=Aspirin),Complete?
1,Baseline,50,Slept badly,Checked,Complete
2,Baseline,60,,Unchecked,Complete
1,Month 3,,Feels better now,,Incomplete
2,Month 3,,Knee still hurts,,Complete
"""
    grid = read_grid(Pasted(text))
    assert grid.texts("Notes").tolist() == ["Slept badly\nFeels better now", "Knee still hurts"]
    assert having(grid, purpose="bookkeeping") == ["Event Name", "Complete?"]


@pytest.mark.parametrize(
    ("name", "encoding", "word"),
    [("enc_mac.csv", "mac_roman", "épaule"), ("enc_dos.csv", "cp850", "højre")],
)
def test_a_guessed_code_page_can_be_overruled(exports, name, encoding, word):
    guessed = read_grid(exports / name)
    (notice,) = guessed.notices
    words = guessed.texts("comment")[0].split()
    odd = next(each for each in words if len(each) > 2 and not each.isascii())
    assert (notice.option, f"“{odd}”" in notice.text) == ("encoding", True)
    told = read_grid(exports / name, Layout(encoding=encoding))
    assert (word in told.texts("comment")[0], told.notices) == (True, ())


@pytest.mark.parametrize(
    ("encoding", "cause"), [("utf-8", "line 2"), ("klingon", "no encoding"), ("hex", "no encoding")]
)
def test_a_wrong_encoding_is_named(exports, encoding, cause):
    with pytest.raises(BlanketError, match=cause) as caught:
        read_grid(exports / "enc_dos.csv", Layout(encoding=encoding))
    assert caught.value.option == "encoding"
