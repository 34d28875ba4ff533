"""Release 1 wrote the files in tests/data/format-1, and its own results in `expected.json`."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import blanket_desktop as blanket
from blanket_desktop.assets import TEXT_MODEL
from blanket_desktop.exports.study.metrics import analysis_metrics
from blanket_desktop.storage.recovery import Abandoned
from tests.projects import contents

FOLDER = Path(__file__).parents[1] / "data" / "format-1"
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())
MODELS = ["logistic", "naive_bayes"]
PROJECTS = [name for name in EXPECTED if name not in MODELS]
RARE = "tristan"


@pytest.fixture(params=["as it is", "saved again"])
def opened(request, tmp_path):
    def opened(name, read=blanket.open_project, save=blanket.save_project):
        first = read(FOLDER / f"{name}.blanket")
        if request.param == "as it is":
            return first
        save(first, tmp_path / "again.blanket")
        again = read(tmp_path / "again.blanket")
        assert contents(again) == contents(first)
        return again

    return opened


def risks(model):
    return blanket.score_patients(model, FOLDER / "new_patients.csv").risks.risk


@pytest.mark.parametrize("name", PROJECTS)
def test_a_project_opens_whole_and_can_be_edited_and_exported(opened, name, tmp_path):
    result, expected = opened(name), EXPECTED[name]
    assert list(result.titles) == expected["titles"]
    assert result.tree.leaf_of.tolist() == expected["leaves"]
    assert [edit.label for edit in result.edits] == expected["edits"]
    assert list(result.notices) == expected["notices"]
    result = blanket.split_again(blanket.rename(result, 1, "Mine"), 0, 2)
    blanket.write_results(result, tmp_path / "out")
    blanket.export(result, tmp_path / "report.html")
    assert "Mine" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", PROJECTS)
def test_a_project_assigns_as_release_1_did(opened, name):
    if name == "texts" and TEXT_MODEL.folder() is None:
        pytest.skip("The text model is not installed.")
    expected = EXPECTED[name]
    found = blanket.assign(opened(name), FOLDER / expected["new"])
    if expected["vectors"]:
        np.testing.assert_allclose(found.dataset.vectors, expected["vectors"], atol=1e-4)
    for figure in ("leaf_of", "unsure"):
        assert getattr(found, figure).tolist() == expected[figure]
    # Release 1's MiniLM vectors varied with their batch, which decided near ties.
    plain = ~found.unsure if name == "texts" else slice(None)
    assert found.nearest[plain].tolist() == np.array(expected["nearest"])[plain].tolist()
    leeway = 0.05 if name == "texts" else 1e-3
    np.testing.assert_allclose(found.confidence, expected["confidence"], atol=leeway)


@pytest.mark.parametrize("name", ["measurements_csv", "measurements_xlsx"])
def test_used_columns_are_as_stored_and_the_others_are_guessed(opened, name):
    result = opened(name)
    table = result.dataset.table
    assert table["sex"].levels == ("F", "female", "M", "male", "unknown")
    assert (table["smoker"].kind, table["pain"].ordered) == ("number", False)
    assert (table.values(table["age"])[2], table.values(table["glucose"])[3]) == (999, 0)
    assert [table[each].kind for each in ("id", "insulin", "visit")] == ["key", "ticks", "date"]
    assert result.record.filled_blanks == 4


@pytest.mark.parametrize("name", MODELS)
def test_an_analysis_keeps_its_figures_and_risks_and_shares_no_rare_level(opened, name, tmp_path):
    analysis = opened(name, blanket.open_diabetes_analysis, blanket.save_diabetes_analysis)
    figures, expected = analysis_metrics(analysis), EXPECTED[name]
    assert (figures["kept"], figures["predictors"]) == (expected["kept"], expected["predictors"])
    aucs = {method: each["auc"] for method, each in figures["results"].items()}
    assert aucs == pytest.approx(expected["auc"])
    assert analysis.cohort.roles.key == "patient_id"
    np.testing.assert_allclose(risks(analysis.model), expected["risks"], atol=1e-8)
    blanket.write_diabetes_results(analysis, tmp_path / "out")
    for shared in ("metrics.json", "model.json", "report.html"):
        assert RARE not in (tmp_path / "out" / shared).read_text(encoding="utf-8").lower()


@pytest.mark.parametrize("name", MODELS)
def test_a_model_gives_the_same_risks_and_is_saved_again_without_rare_levels(name, tmp_path):
    model, expected = blanket.load_risk_model(FOLDER / f"{name}.json"), EXPECTED[name]["risks"]
    np.testing.assert_allclose(risks(model), expected, atol=1e-8)
    blanket.save_risk_model(model, tmp_path / "model.json")
    assert RARE not in (tmp_path / "model.json").read_text().lower()
    rows = (FOLDER / "new_patients.csv").read_text().lower().splitlines()[1:]
    is_common = [RARE not in row for row in rows]
    again = risks(blanket.load_risk_model(tmp_path / "model.json"))
    np.testing.assert_allclose(again[is_common], np.array(expected)[is_common], atol=1e-8)


def test_edits_that_a_crash_of_release_1_left_are_recovered(tmp_path):
    (tmp_path / "project.blanket").write_bytes((FOLDER / "word2vec.blanket").read_bytes())
    with (
        zipfile.ZipFile(FOLDER / "texts.blanket") as edited,
        zipfile.ZipFile(tmp_path / "tree.blanket", "w") as tree,
    ):
        manifest = json.loads(edited.read("manifest.json"))
        names = [name for name in manifest["arrays"] if name.startswith("tree/")]
        tree.writestr("manifest.json", json.dumps(manifest | {"kind": "recovery", "arrays": names}))
        for name in names:
            tree.writestr(name, edited.read(name))
    recovered = Abandoned(tmp_path, "notes.csv", None, None).open()
    assert list(recovered.titles) == EXPECTED["texts"]["titles"]
