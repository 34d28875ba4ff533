"""Starting a codebook, editing it, and keeping it."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import blanket_desktop as blanket
from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.coding import edits, start
from blanket_desktop.errors import BlanketError
from blanket_desktop.history import Steps
from blanket_desktop.storage.recovery import Abandoned, Recovery
from tests.coded import NAMES, blobs, coded_by_hand
from tests.projects import clustered, topic_dataset


def from_cells(cells, **options):
    table = {"text": [f"the text of row {row}" for row in range(len(cells))], "topic": cells}
    book = start.from_column(
        load_dataset(pd.DataFrame(table), text_column="text"), "topic", **options
    )
    return book, answers_of(book, len(cells))


def answers_of(book, count):
    found = map(book.answer, range(count))
    return [None if each is None else {book.names[code] for code in each} for each in found]


def test_spellings_are_one_code_and_blanks_are_uncoded():
    cells = [
        "Wait time",
        "wait  time ",
        "",
        "Wait time",
        "WAITTIME",
        "N/A",
        "none of these",
        "Food",
    ]
    book, found = from_cells(cells)
    wait = {"Wait time"}
    assert found == [wait, wait, None, wait, wait, None, set(), {"Food"}] and not book.several


@pytest.mark.parametrize("mark", ["; ", ";", " | ", ", ", "\n", " / ", " + "])
def test_several_codes_in_a_cell(mark):
    book, found = from_cells(["Food", "Staff", f"Staff{mark}food", f"Food{mark}Parking", ""])
    assert book.several and found[2:] == [{"Food", "Staff"}, {"Food", "Parking"}, None]


@pytest.mark.parametrize(
    "names",
    [
        ["Falls, slips", "Heat/burn", "Cuts", "Other", "Injury by person, unintentional"],
        ["Live animals; animal products", "Vegetables", "Wood; cork"],
        ["Staff, manner", "Staff, numbers", "Food"],
    ],
)
def test_punctuation_within_a_name_parts_nothing(names):
    book, found = from_cells(names * 2)
    assert found == [{name} for name in names * 2] and not book.several


def test_codes_that_only_come_together_are_still_a_list():
    assert from_cells(["Food; Staff", "Noise; Parking", "Food; Noise"])[0].several


@pytest.mark.parametrize(
    ("content", "description"),
    [
        ("code,description\nFalls,from a height\nBurns,\nfalls ,again\n", "from a height"),
        ("Nr;Theme;Definition\n1;Falls;from a height\n2;Burns;\n", "from a height"),
        ("Falls\nBurns\n", ""),
        ("Falls,from a height\nBurns,by heat\n", "from a height"),
    ],
)
def test_codebook_files(write, content, description):
    book = start.from_file(write(content))
    assert book.names == ("Falls", "Burns") and book.codes[0].description == description


ROW, CODE = st.integers(0, 5), st.sampled_from([*NAMES, "Other"])
EDITS = st.one_of(
    st.tuples(st.just("give"), ROW, st.sets(CODE, max_size=2)),
    st.tuples(st.just("clear"), ROW),
    st.tuples(st.sampled_from(["add_code", "remove_code"]), CODE),
    st.tuples(st.just("rename_code"), CODE, CODE),
    st.tuples(st.just("merge_codes"), st.lists(CODE, min_size=2, max_size=3)),
)


@given(st.lists(EDITS, max_size=25))
def test_edits_agree_with_a_dictionary_and_can_be_undone(actions):
    first = edits.allow_several(blobs()[0])
    steps, expected = Steps(first), {}
    for action, *values in actions:
        with suppress(BlanketError):
            steps.push(getattr(edits, action)(steps.current, *values))
            new = {}
            if action == "give":
                expected[values[0]] = values[1]
            elif action == "clear":
                expected.pop(values[0], None)
            elif action == "rename_code":
                new = {values[0]: values[1]}
            elif action == "merge_codes":
                new = dict.fromkeys(values[0], values[0][0])
            expected = {row: {new.get(c, c) for c in codes} for row, codes in expected.items()}
    assert answers_of(steps.current.codebook(), 6) == [expected.get(row) for row in range(6)]
    while steps.can_undo:
        steps.undo()
    assert steps.current is first and not len(first.codebook().rows)


def test_one_file_holds_the_tree_and_several_codebooks(tmp_path):
    tree, path = clustered(topic_dataset()), tmp_path / "p.blanket"
    coding = edits.add_codebook(start.coding_of(tree), start.from_tree(tree))
    coding = edits.add_codebook(coding, start.from_names(["Good", "Bad"], "Tone"))
    blanket.save_project(edits.give(coding, 3, "bad", book="tone"), path)
    blanket.save_project(blanket.rename(blanket.open_project(path), 1, "Mine"), path)
    again = blanket.open_coding(path)
    assert again.clustering.titles[1] == "Mine" and again.codebook("Tone").answer(3) == (1,)
    learnt = blanket.learn(again)
    assert list(learnt.codes[:96]) == [tree.titles[node] for node in tree.tree.labels(1)[:96]]
    assert not learnt.is_checked and not learnt.by_user.any()
    assert blanket.cluster(blanket.open_project(path), clusters=3).codebooks[1].name == "Tone"
    with pytest.raises(BlanketError, match="codes given by hand"):
        blanket.save_project(tree, path)


def test_an_older_state_does_not_replace_a_newer_one(tmp_path):
    older = edits.give(blobs()[0], 0, "Falls")
    blanket.save_project(edits.give(older, 1, "Cuts"), tmp_path / "p.blanket")
    with pytest.raises(BlanketError, match="codes given by hand"):
        blanket.save_project(edits.give(older, 2, "Cuts"), tmp_path / "p.blanket")


def test_answers_that_point_nowhere_are_damage(tmp_path):
    coding = edits.give(blobs()[0], 0, "Falls")
    broken = replace(coding.codebook(), rows=np.array([10**6]))
    blanket.save_project(replace(coding, codebooks=(broken,)), tmp_path / "p.blanket")
    with pytest.raises(BlanketError, match="damaged"):
        blanket.open_coding(tmp_path / "p.blanket")


@pytest.mark.parametrize("has_tree", [False, True])
def test_codes_survive_a_crash(tmp_path, monkeypatch, has_tree):
    monkeypatch.setattr("blanket_desktop.storage.recovery.data_folder", lambda: tmp_path)
    coding, truth = blobs()
    if has_tree:
        coding = edits.add_codebook(start.coding_of(clustered(topic_dataset())), coding.codebook())
    recovery = Recovery(pytest.fail)
    for rows in (range(25), range(25, 50)):
        recovery.keep(coding := coded_by_hand(coding, truth, rows))
        recovery.flush()
    found = Abandoned(next((tmp_path / "recovery").iterdir()), "", None, None).open_coding()
    assert answers_of(found.codebook(), 50) == [{NAMES[code]} for code in truth[:50]]
    assert (found.clustering is not None) == has_tree


def test_a_measurement_cannot_also_hold_the_codes():
    table = pd.DataFrame({"weight": np.arange(40.0) * 1.3, "smoker": ["yes", "no"] * 20})
    tree = blanket.cluster(table, measurements=list(table), clusters=2)
    with pytest.raises(BlanketError, match="give the answers away"):
        blanket.code(tree, code_column="smoker")
