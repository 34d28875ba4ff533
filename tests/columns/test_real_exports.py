"""Files as survey tools, laboratories and statistics packages write them, through the commands."""

import json

import numpy as np
import pandas as pd
import pytest

from blanket_desktop.cli import main
from blanket_desktop.data.opening import open_table
from blanket_desktop.errors import BlanketError


@pytest.fixture
def run(awkward, tmp_path, capsys):
    def run(command, name, *options):
        quick = ["--no-compare"] if command == "diabetes" else ["--embedding", "word2vec"]
        out = tmp_path / command
        status = main(
            [command, str(awkward / "exports" / name), "--out", str(out), *quick, *options]
        )
        printed = "".join(capsys.readouterr())
        if status:
            return printed
        metrics = json.loads((out / "metrics.json").read_text())
        kinds = {each["name"]: each["kind"] for each in metrics["columns"]}
        used = [each["name"] for each in metrics["columns"] if each["used"]]
        return metrics | {"printed": printed, "kinds": kinds, "used": used, "out": out}

    return run


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("missing_codes.csv", "12 cells of “999”"),
        ("stata_missing.csv", "8 cells of “.a”, “.b”"),
        ("qualtrics_cohort.csv", ""),
        ("units_in_cells.csv", ""),
        ("units_in_format.xlsx", ""),
        ("censored_few.csv", "counts as its limit"),
        ("censored_mostly.csv", "85 cells"),
        ("redcap_long.csv", "first"),
        ("hidden_rows.xlsx", "74 of 150"),
        ("cohort.sav", ""),
        ("date_serial.csv", "“visit_date”"),
    ],
)
def test_one_cohort_in_many_spellings(run, name, said):
    found = run("diabetes", name)
    assert found["rows"] == 150 and said in found["printed"]
    assert {"age", "bmi", "glucose"} <= set(found["predictors"])
    # Three of the four patients above the limit have no diabetes.
    lowest = 0.85 if name == "censored_few.csv" else 0.92
    assert lowest < found["results"]["risk_model"]["auc"] < 0.97


@pytest.mark.parametrize(
    ("name", "options", "items", "used"),
    [
        ("first_row_refused.csv", [], 29, 3),
        ("gforms_likert.csv", [], 45, 3),
        ("likert_words.csv", [], 40, 4),
        ("one_question.csv", [], 24, 1),
        ("qualtrics_comments.csv", ["--text-column", "Q2"], 40, 1),
        ("surveymonkey.csv", ["--text-column", "Any other comments?"], 40, 1),
        ("orange.tab", [], 150, 4),
        ("web_export.xls", [], 30, 1),
        ("parts_outside_xl.xlsx", [], 24, 1),
        ("zip_times_differ.xlsx", [], 24, 1),
        ("hidden_rows.xlsx", ["--hidden-rows", "skip"], 76, 4),
        ("bp_slash.csv", ["--where", "sex=female", "--where", "sex=M"], 150, 8),
    ],
)
def test_each_respondent_is_one_row(run, name, options, items, used):
    found = run("cluster", name, *options)
    assert (found["items"], len(found["used"])) == (items, used)


def test_derived_columns_are_named_after_their_source(run):
    assert (
        len(
            [
                name
                for name in run("diabetes", "multi_select.csv")["predictors"]
                if "Conditions" in name
            ]
        )
        == 6
    )
    assert {"BP systolic", "BP diastolic"} <= set(run("cluster", "bp_slash.csv")["used"])


def test_joined_headers_keep_their_names(run):
    assert "Glucose Fasting" in run("diabetes", "merged_header.xlsx")["kinds"]


def test_both_commands_agree(run, awkward):
    clustered, predicted = (run(command, "two_readings.csv") for command in ("cluster", "diabetes"))
    assert clustered["kinds"] == predicted["kinds"]
    for found in (clustered, predicted):
        assert {"income", "rbc_per_ul"} <= set(found["used"])
    assert len(open_table(awkward / "exports" / "two_readings.csv")["sex"].levels) == 2


def test_dates_are_dates_and_no_measurements(run):
    found = run("cluster", "date_serial.csv")
    assert found["kinds"]["visit_date"] == "date" and "visit_date" not in found["used"]
    exported = pd.read_excel(found["out"] / "assignments.xlsx")
    assert exported.visit_date[0] == pd.Timestamp("2024-03-02")


def test_markup_changes_no_cluster_and_stays_in_the_export(run, awkward):
    found = run("cluster", "html_text.csv")
    exported = pd.read_csv(found["out"] / "assignments.csv")
    assert exported.text.equals(pd.read_csv(awkward / "exports" / "html_text.csv").comment)
    plain = exported.text.str.replace(r"<.*?>|&nbsp;", "", regex=True)
    assert (exported.groupby(plain).cluster.nunique() == 1).all()
    assert not exported.cluster_name.str.contains("span|font|nbsp", case=False).any()


def test_a_guessed_code_page_can_be_corrected(run):
    assert "--encoding" in run("cluster", "enc_mac.csv")["printed"]
    found = run("cluster", "enc_mac.csv", "--encoding", "mac_roman")
    assert "l'épaule" in (found["out"] / "assignments.csv").read_text(encoding="utf-8")


def test_formulas_that_were_never_calculated_are_no_zeros(run):
    assert "calculated" in run("diabetes", "pima_formula.xlsx")


@pytest.mark.parametrize("cell", ["<LOD", "BLQ", "> ULOQ", "Not detected", "below detection limit"])
def test_a_result_beyond_an_unstated_limit_is_named_and_either_answer_works(cell):
    def first_value(first, **options):
        table = open_table({"CRP": [first, *(f"{row}.5" for row in range(30))]}, **options)
        return table.values(table["CRP"])[0]

    with pytest.raises(BlanketError, match="beyond the laboratory's limit"):
        first_value(cell)
    assert first_value("<0.5") == pytest.approx(0.5 / 2**0.5)
    assert np.isnan(first_value(cell, missing=[cell]))


@pytest.mark.parametrize("rows", [40, 1000])
def test_a_column_that_is_mostly_below_its_limit_is_still_asked_about(rows):
    table = {"CRP": ["<LOD" if row % 5 else f"{row % 35}.5" for row in range(rows)]}
    with pytest.raises(BlanketError, match="beyond the laboratory's limit"):
        (opened := open_table(table)).values(opened["CRP"])
    assert open_table({"PCR": ["Detected", "Not detected"] * 20})["PCR"].kind == "category"


def test_nd_among_numbers_is_blank_and_its_other_meaning_is_named():
    table = open_table({"CRP": ["n.d.", *(f"{row}.5" for row in range(30))]})
    assert np.isnan(table.values(table["CRP"])[0])
    assert any("not detected" in notice.text for notice in table.assumed)
