"""The reports, the calculator's file, the points chart and their figures."""

import html
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import blanket_desktop as blanket
from blanket_desktop.data.opening import open_table
from blanket_desktop.diabetes.charts import calibration_chart, decision_chart, subgroup_charts
from blanket_desktop.diabetes.risk.calibration import RiskCheck
from blanket_desktop.diabetes.risk.points import chart_error, points_chart
from blanket_desktop.diabetes.wording import odds_ratio
from blanket_desktop.documents.blocks import Heading, TextTable, plain
from blanket_desktop.exports.study.calculator import points_document
from blanket_desktop.exports.study.development import diabetes_document
from blanket_desktop.exports.study.validation import validation_document
from blanket_desktop.numerics.intervals import Estimate

DATA = Path(__file__).parents[1] / "data"
BANDS = ["under 40", "40-59", "60-79", "over 79"]


def patients(seed, shift=0.0, size=800):
    random = np.random.default_rng(seed)
    waist, band = random.normal(95, 12, size).round(1), random.integers(0, 4, size)
    marker = random.normal(50, 10, size).round(1)
    odds = ((marker - 50) / 10) ** 2 + (waist - 95) / 12 + band / 2 - 2.5 + shift
    return pd.DataFrame(
        {
            "Patient ID": [f"P{seed}-{row // 2}" for row in range(size)],
            "Age": np.array(BANDS)[band],
            "Waist": waist,
            "Marker": marker,
            "Job": ["astronaut"] * 2 + ["clerk", "farmer"] * (size // 2 - 1),
            "Ward": "A",
            "Diabetes": random.logistic(size=size) < odds,
        }
    )


@pytest.fixture(scope="module")
def analysis():
    return blanket.evaluate_diabetes(patients(0), folds=3, compare=False, setting="Two clinics")


@pytest.fixture(scope="module")
def scoring(analysis):
    return blanket.score_patients(analysis.model, patients(1, shift=1), dates="2019 to 2021")


def table_with(document, heading):
    return next(b for b in document.blocks if isinstance(b, TextTable) and heading in b.header)


def test_the_checklist_points_only_to_what_is_there(analysis, scoring):
    for document, said, unsaid, other in (
        (diabetes_document(analysis), "6a", "5b", "24"),
        (validation_document(scoring), "5b", "6a", "22"),
    ):
        headings = {block.text for block in document.blocks if isinstance(block, Heading)}
        where = {row[0]: plain(row[2]) for row in table_with(document, "Item").rows}
        assert {int(item.rstrip("abcdefg")) for item in where} == set(range(1, 28))
        assert set(where.values()) - headings == {"Title", "–", "Does not apply"}
        assert [where[said], where[unsaid], where[other]] == ["Study", "–", "Does not apply"]


def test_the_report_tells_visits_from_patients_and_says_what_was_left_out(analysis):
    document = diabetes_document(analysis)
    flow = dict(table_with(document, "Participant flow").rows)
    assert flow["Visits used to develop and to cross-validate"] == "800"
    assert flow["Distinct patients"] == "400"
    assert {row[0] for row in table_with(document, "Left out").rows} == {"Ward", "Patient ID"}


def test_the_printed_equation_gives_the_risk(analysis):
    document = diabetes_document(analysis)
    score = float(re.search(r"log odds = (\S+) \+ Σ", repr(document.blocks))[1])
    values = {"Waist": 101, "Marker": 63, "Age = 60-79": 1, "Job = farmer": 1}
    for name, *cells in table_with(document, "Term").rows:
        if name:
            centre, scale, weight = map(float, cells[2:])
            score += weight * (z := (values.get(name, 0) - centre) / scale)
        else:
            cubes = re.findall(r"(\S+)·\(z(\S+)\)₊³", cells[0].replace("−", "-"))
            score += sum(float(size) * max(z + float(shift), 0) ** 3 for size, shift in cubes)
    own = {"Waist": 101, "Marker": 63, "Age": "60-79", "Job": "farmer"}
    assert analysis.model.equation.splines
    assert expit(score) == pytest.approx(blanket.patient_risk(analysis.model, own).risk, abs=1e-4)


def test_a_folder_has_a_report_and_a_calculator_only_while_they_hold(analysis, scoring, tmp_path):
    updated = blanket.recalibrate(scoring, "people <b>elsewhere")
    blanket.write_risk_results(scoring, tmp_path, recalibrated=updated)
    report, page = (
        (tmp_path / name).read_text("utf-8") for name in ("report.html", "calculator.html")
    )
    assert "risks are too low" in report and f"{updated.updates[0].shift:.4f}" in report
    assert "people &lt;b&gt;elsewhere" in page and "default-src 'none'" in page
    for unwanted in ("astronaut", "P1-", "://", "<b>elsewhere", updated.fingerprints[0].bits[:20]):
        assert unwanted not in report + page
    own = blanket.score_patients(analysis.model, patients(0))
    blanket.write_risk_results(own, tmp_path)
    assert not list(tmp_path.glob("*.html"))
    with pytest.raises(blanket.BlanketError, match="learnt from"):
        blanket.export(own, tmp_path / "validation.docx")


def test_no_rare_level_of_a_format_1_model_is_handed_over(tmp_path):
    model = blanket.load_risk_model(DATA / "risk_model_v1_bayes.json")
    assert "secret remark" in model.predictors[-1].levels
    blanket.export(model, tmp_path / "calculator.html")
    others = {"Glucose": np.arange(90, 190), "BMI": 30, "Age": "", "Comments": "seen"}
    others["Outcome"] = np.arange(100) % 4 == 0
    scoring = blanket.score_patients(model, pd.DataFrame(others))
    blanket.export(scoring, tmp_path / "validation.html")
    for name in ("calculator.html", "validation.html"):
        assert not re.search("(secret|private) remark", (tmp_path / name).read_text("utf-8"))
    baseline = table_with(validation_document(scoring), "Not measured").rows
    assert ["Comments: seen", "75 (100%)", "25 (100%)", ""] in baseline


def test_the_name_chooses_between_the_report_and_the_calculator(analysis, tmp_path):
    for name, words in {"mine.html": "TRIPOD+AI", "My calculator.html": "Points chart"}.items():
        blanket.export(analysis, tmp_path / name)
        assert words in html.unescape((tmp_path / name).read_text("utf-8"))


def test_the_points_as_printed_have_the_error_that_is_stated(analysis):
    model, values = analysis.model, analysis.cohort.values
    bands, totals = {}, np.zeros(len(values))
    for row in table_with(points_document(analysis), "Points").rows:
        if len(row) == 1:
            own = bands.setdefault(row[0].split(" (")[0], {})
        else:
            own |= {a: int(plain(b)) for a, b in zip(row[::2], row[1::2], strict=True) if a}
    for each, column in zip(model.predictors, values.T, strict=True):
        if each.levels:
            totals += [bands.get(each.label, {}).get(each.levels[int(at)], 0) for at in column]
            continue
        points = np.full(len(column), np.nan)
        for band, worth in bands[each.label].items():
            low, high = map(float, band.replace("<", "").split(" to "))
            points[(low <= column) & (column < high if "<" in band else column <= high)] = worth
        totals += points
    chart = points_chart(model)
    gaps = abs(chart.risk_of(totals) - blanket.score_patients(model, patients(0)).risks.risk)
    error = chart_error(model, chart, values)
    assert (error.mean, error.largest) == pytest.approx((np.nanmean(gaps), np.nanmax(gaps)))
    assert error.mean < 0.04 and error.rows > 780 and not error.is_made_up


@pytest.mark.parametrize("name", ["risk_model_v1.json", "risk_model_v1_bayes.json"])
def test_a_model_file_alone_gives_a_close_points_chart(name):
    model = blanket.load_risk_model(DATA / name)
    error = chart_error(model, points_chart(model), None)
    assert error.is_made_up and error.mean < 0.03


def test_axes_fit_a_rare_outcome():
    random = np.random.default_rng(0)
    for spread, kind in ((0.5, "percent"), (2.5, "log")):
        risks = expit(random.normal(-4.5, spread, 8000))
        check = RiskCheck(random.random(8000) < risks, risks)
        axis = calibration_chart(check).x
        assert axis.kind == kind and (kind == "log" or axis.range[1] < 0.06)
        assert decision_chart(check, 0.02).x.range[1] <= 0.2


def test_age_bands_are_in_order(analysis):
    assert subgroup_charts(analysis.risk_check)[0].y.names[1:] == [f"Age: {b}" for b in BANDS]
    bands = ["<=39", "40-59", ">=60"]
    assert list(open_table({"age": bands[::-1] * 20})["age"].levels) == bands


def test_an_extreme_odds_ratio_is_not_given_to_the_last_digit():
    assert odds_ratio(Estimate(2.5e13, 2e10, 3e16)) == "over 1,000"
    assert odds_ratio(Estimate(0.02, 0.003, 0.12)) == "0.02 (under 0.01 to 0.12)"
    assert odds_ratio(Estimate(1.444, 1.13, 1.83)) == "1.44 (1.13–1.83)"
