"""tests/data/format-2 has files of version 2, and in `expected.json` what their writer found.

The texts are the built-in comments, and the people and patients are made up.
"""

import json
from pathlib import Path

import numpy as np
import pytest

import blanket_desktop as blanket
from blanket_desktop.assets import TEXT_MODEL
from blanket_desktop.exports.study.metrics import analysis_metrics

FOLDER = Path(__file__).parents[1] / "data" / "format-2"
NEW_ROWS = FOLDER.with_name("format-1")
NEW_TEXTS = ["Nobody answers the telephone", "The nurses were kind", "No space in the car park"]


def of_clustering(result):
    return {
        "keys": list(result.dataset.keys),
        "kinds": {name: each.kind for name, each in result.dataset.table.variables.items()},
        "titles": list(result.titles),
        "leaves": result.tree.leaf_of.tolist(),
        "edits": [edit.label for edit in result.edits],
        "notes": [list(each) for each in result.notes.items()],
        "starred": sorted(result.starred),
        "reviewed": sorted(result.reviewed),
        "shelved": [each.items.tolist() for each in result.shelved],
        "ignored_words": sorted(result.ignored_words),
        "breakdowns": [each.column for each in result.breakdowns],
        "notices": list(result.notices),
    }


def of_coding(coding):
    (book,) = coding.codebooks
    return {
        "codes": [[code.name, code.description] for code in book.codes],
        "rows": book.rows.tolist(),
        "answers": [list(book.answers[each]) for each in book.given],
        "skipped": sorted(book.skipped),
        "edits": [edit.action for edit in coding.edits],
    }


def of_analysis(analysis):
    figures = analysis_metrics(analysis)
    aucs = {method: each["auc"] for method, each in figures["results"].items()}
    return aucs | {"kept": figures["kept"], "risk_model": analysis.risk_check.auc.value}


def risks(model):
    found = blanket.score_patients(model, NEW_ROWS / "new_patients.csv").risks
    return np.array([found.risk, found.low, found.high])


@pytest.fixture(scope="module")
def expected():
    return json.loads((FOLDER / "expected.json").read_bytes())


@pytest.mark.parametrize("name", ["texts", "measurements"])
def test_a_project_opens_whole_and_can_be_edited_and_exported(expected, name, tmp_path):
    result = blanket.open_project(FOLDER / f"{name}.blanket")
    assert of_clustering(result) == expected[name]["clustering"]
    blanket.export(blanket.rename(result, 1, "Mine"), tmp_path / "report.html")
    assert "Mine" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("name", "new"), [("texts", NEW_TEXTS), ("measurements", NEW_ROWS / "new_people.csv")]
)
def test_a_project_assigns_as_it_did(expected, name, new):
    if name == "texts" and TEXT_MODEL.folder() is None:
        pytest.skip("The text model is not installed.")
    found = blanket.assign(blanket.open_project(FOLDER / f"{name}.blanket"), new)
    assert found.leaf_of.tolist() == expected[name]["assigned"]
    np.testing.assert_allclose(found.confidence, expected[name]["confidence"], atol=0.05)


@pytest.mark.parametrize("name", ["texts", "codes"])
def test_a_codebook_opens_with_every_answer(expected, name):
    assert of_coding(blanket.open_coding(FOLDER / f"{name}.blanket")) == expected[name]["coding"]


def test_a_reopened_codebook_codes_the_other_rows_as_it_did(expected):
    learnt = blanket.learn(blanket.open_coding(FOLDER / "codes.blanket"))
    assert np.mean(np.array(learnt.codes) == expected["codes"]["learnt"]) > 0.95


def test_an_analysis_keeps_its_figures_and_risks(expected, tmp_path):
    analysis = blanket.open_diabetes_analysis(FOLDER / "diabetes.blanket")
    for figure, value in of_analysis(analysis).items():
        assert value == pytest.approx(expected["diabetes"][figure])
    np.testing.assert_allclose(risks(analysis.model), expected["logistic"], atol=1e-8)
    blanket.export(analysis, tmp_path / "report.html")
    assert "A made-up clinic" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("name", ["logistic", "naive_bayes"])
def test_a_model_gives_the_same_risks(expected, name):
    model = blanket.load_risk_model(FOLDER / f"{name}.json")
    np.testing.assert_allclose(risks(model), expected[name], atol=1e-8)
