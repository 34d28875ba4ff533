import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from docx import Document as Word

import blanket_desktop as blanket
from blanket_desktop.cli import main
from blanket_desktop.clustering.describe.quotations import quotations
from blanket_desktop.documents.blocks import Heading, Paragraph, Quotation, TextTable, plain
from blanket_desktop.exports.report import report_document

LONG = "The wait at the clinic went on and on, " * 6 + "and that is the end."


@pytest.fixture(scope="module")
def result():
    """Waiting and parking, in two trusts. Two comments on parking are from the ward Elm."""
    rows = np.arange(120)
    texts = [
        f"The {'wait at the clinic' if row < 60 else 'parking by the gate'} was {word} on day {row}"
        for row, word in zip(rows, ["really far too slow", "a dreadful business"] * 60, strict=True)
    ]
    texts[0] = LONG
    wards = ["Elm"] * 30 + ["=Oak<b>"] * 20 + ["Ash"] * 10 + ["Elm"] * 2 + ["=Oak<b>", "Ash"] * 29
    table = {
        "id": [f"K{row:04}" for row in rows],
        "comment": texts,
        "ward": wards,
        "trust": ["South" if ward == "Ash" else "North" for ward in wards],
        "date": [f"2024-0{1 + row % 6}-{1 + row // 6:02}" for row in rows],
    }
    return blanket.cluster(
        pd.DataFrame(table), embedding="word2vec", clusters=2, by=["ward", "trust", "date"]
    )


def of_type(document, kind):
    return [block for block in document.blocks if isinstance(block, kind)]


def test_findings_come_first_and_methods_last(result):
    document = report_document(result, True)
    assert [each.text for each in of_type(document, Heading) if each.level == 1] == [
        *("Main findings", "The themes", "Themes by ward", "Themes by trust", "Themes by month"),
        *("Maps", "Scores", "Methods"),
    ]
    quoted = [each.text for each in of_type(document, Quotation)]
    assert len(set(quoted)) == 6 and set(quoted) <= set(result.dataset.texts)


def test_a_chosen_quotation_leads_and_names_are_passed_over(result):
    texts, node = result.dataset.texts.copy(), int(result.tree.labels(1)[0])
    members = np.sort(result.tree.members(node))
    texts[members[6:]] += " said Dr Okafor"
    named = replace(result, dataset=replace(result.dataset, texts=texts))
    chosen = quotations(named, node, 3, [0])
    assert chosen[0] == 0 and len(chosen) == 3 and set(chosen) <= set(members[:6])


def test_notes_and_stars_follow_the_choice_of_texts(result):
    first, second = result.tree.children(0).tolist()
    notes = {0: "For the board.", first: "Raised with the estates team.", second: "See K0007."}
    leaf = int(result.tree.leaf_of[0])
    noted = replace(result, starred=frozenset([0]), notes=notes | {leaf: f"As in: {LONG[:50]}"})
    shown = [
        " ".join(plain(each.text) for each in of_type(report_document(noted, texts), Paragraph))
        for texts in (True, False)
    ]
    assert all(note in shown[0] for note in noted.notes.values())
    assert [note in shown[1] for note in noted.notes.values()] == [True, True, False, False]
    quoted = [each.text for each in of_type(report_document(noted, True), Quotation)]
    assert quoted.index(LONG) in (0, 3) and not of_type(report_document(noted), Quotation)


def test_choosing_a_breakdown_is_no_correction_of_the_tree(result):
    document = report_document(blanket.remove_breakdown(result, "ward"))
    assert not any("corrected" in plain(each.text) for each in of_type(document, Paragraph))


def test_without_texts_small_counts_and_what_would_reveal_them_are_left_out(result):
    document = report_document(result)
    wards = next(each for each in of_type(document, TextTable) if each.title == "Themes by ward")
    cells = [plain(row[wards.header.index("Elm")]) for row in wards.rows]
    assert cells == ["*", "*", "32"] and not of_type(document, Quotation)
    notes = " ".join(plain(each.text) for each in of_type(document, Paragraph))
    assert "“trust” is left out" in notes


def test_the_command_writes_a_word_report_by_a_column(result, tmp_path):
    blanket.save_project(replace(result, breakdowns=()), project := tmp_path / "a.blanket")
    out = tmp_path / "a.docx"
    assert not main(["report", str(project), "--out", str(out), "--by", "ward", "--include-texts"])
    table = next(each for each in Word(out).tables if each.cell(0, 0).text == "Theme")
    totals = {top.text: end.text for top, *_, end in (each.cells for each in table.columns)}
    assert totals == {
        "Theme": "All comments", "=Oak<b>": "49", "Ash": "39", "Elm": "32", "All": "120"
    }  # fmt: skip


def test_a_trend_that_follows_a_change_of_mix_says_so():
    rows = np.arange(240)
    table = {
        "age": np.where(rows < 120, 30, 70) + rows % 5,
        "sbp": np.where(rows < 120, 110, 160) + rows % 7,
        "site": np.where(rows < 120, "East", "West"),
        "sex": ["F", "M"] * 120,
        "date": [f"2024-0{1 + row // 40}-{1 + row % 28:02}" for row in rows],
    }
    result = blanket.cluster(pd.DataFrame(table), measurements=["age", "sbp"], clusters=2)
    said = " ".join(blanket.sentences(blanket.breakdown(result, "date")))
    assert re.search(r"rose from .* The mix of “site” also changed", said)


@pytest.mark.parametrize("suffix", [".xlsx", ".csv", ".docx"])
def test_a_breakdown_and_table_one_are_exported_alone(result, tmp_path, suffix):
    for subject in (blanket.breakdown(result, "trust"), blanket.table_one(result)):
        blanket.export(subject, path := tmp_path / f"{type(subject).__name__}{suffix}")
        if suffix == ".docx":
            cells = [cell.text for row in Word(path).tables[0].rows for cell in row.cells]
        else:
            cells = (pd.read_csv if suffix == ".csv" else pd.read_excel)(path).to_numpy().ravel()
        assert any(str(cell).startswith("81") for cell in cells)
