import pytest

import blanket_desktop as blanket
from blanket_desktop.exports.registry import EXPORTS

BEGINNINGS = {
    ".xlsx": b"PK",
    ".docx": b"PK",
    ".csv": b"\xef\xbb\xbf",
    ".html": b"<!doctype html>",
    ".htm": b"<!doctype html>",
    ".json": b"{",
}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "patients.csv"
    rows = [f"{20 + row * 5 % 33},{90 + row * 7 % 40},{row % 2}" for row in range(40)]
    path.write_text("\n".join(["age,glucose,outcome", *rows]))
    path.chmod(0o600)
    return path


@pytest.fixture(scope="module")
def subjects(source):
    result = blanket.cluster(source, clusters=2)
    analysis = blanket.evaluate_diabetes(source, folds=2, compare=False)
    others = source.with_name("others.csv")
    rows = [f"{30 + row * 3 % 31},{100 + row * 11 % 37},{row % 2}" for row in range(50)]
    others.write_text("\n".join(["age,glucose,outcome", *rows]))
    learnt = blanket.code(source, code_column="outcome")
    return {
        "Clustering": result,
        "Assignment": (result, blanket.assign(result, source)),
        "Comparison": blanket.compare(result),
        "Breakdown": blanket.breakdown(result, "outcome"),
        "TableOne": blanket.table_one(result),
        "Learnt": learnt,
        "Applied": blanket.apply_codebook(learnt, source),
        "Analysis": analysis,
        "Scoring": blanket.score_patients(analysis.model, others),
        "RiskModel": analysis.model,
    }


@pytest.mark.parametrize("entry", [each for each in EXPORTS if not each.needs_window])
def test_every_format_is_written_and_is_as_private_as_its_source(subjects, source, entry, tmp_path):
    for suffix in entry.suffixes:
        blanket.export(subjects[entry.applies_to], path := tmp_path / f"out{suffix.upper()}")
        assert path.read_bytes().startswith(BEGINNINGS[suffix])
        assert path.stat().st_mode == source.stat().st_mode


@pytest.mark.parametrize("entry", [each for each in EXPORTS if each.makes == "pdf"])
def test_a_pdf_has_a_page_for_the_window_to_print(subjects, entry, tmp_path):
    assert entry.rendered(subjects[entry.applies_to]).startswith(b"<!doctype html>")
    with pytest.raises(blanket.BlanketError, match=r"End the name .*\.html.*from the window"):
        blanket.export(subjects[entry.applies_to], tmp_path / "out.pdf")
