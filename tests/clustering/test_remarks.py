import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import blanket_desktop as blanket
from blanket_desktop.clustering.edit.history import History
from blanket_desktop.clustering.tree import ROOT
from tests.projects import random_edit, topics


def test_stars_and_notes_are_edits():
    result = topics()
    history = History(result)
    starred = history.push(blanket.star(result, [5, 3, 3]))
    noted = history.push(blanket.write_note(starred, 1, " Ask the ward.\nThen report. "))
    assert (noted.starred, noted.notes) == ({3, 5}, {1: "Ask the ward.\nThen report."})
    assert len(set(noted.lineage)) == 3 and noted.lineage[0] == result.fingerprint
    assert blanket.star(noted, [3]) is blanket.unstar(noted, [4]) is noted
    assert (
        blanket.write_note(blanket.unstar(noted, [3, 5]), 1, "").fingerprint == result.fingerprint
    )
    assert history.undo().notes == {} and history.undo_label == "Star 2 items"
    with pytest.raises(blanket.BlanketError, match="no item number"):
        blanket.star(result, [len(result.dataset)])


def test_merged_notes_say_what_they_were_written_on():
    result = topics()
    first, second = result.tree.children(ROOT)[:2].tolist()
    noted = blanket.write_note(blanket.write_note(result, first, "one"), second, "two")
    merged = blanket.merge(noted, [first, second])
    titles = result.titles
    assert merged.notes == {first: f"On “{titles[first]}”: one\n\nOn “{titles[second]}”: two"}


@settings(max_examples=40)
@given(st.data())
def test_no_edit_loses_a_note_or_parts_it_from_an_unchanged_cluster(data):
    result = topics()
    for node in range(len(result.tree)):
        result = blanket.write_note(result, node, f"[{node}]")
    after = random_edit(result, data)
    for node in range(len(result.tree)):
        (holder,) = [at for at, note in after.notes.items() if f"[{node}]" in note]
        own = set(result.tree.members(node))
        if any(own == set(after.tree.members(at)) for at in range(len(after.tree))):
            assert own & set(after.tree.members(holder))


def test_a_reopened_project_has_its_stars_notes_and_colours(tmp_path):
    result = topics()
    merged = blanket.merge(result, result.tree.children(ROOT)[:2])
    last = result.tree.members(result.tree.children(ROOT)[-1])[0]
    assert merged.colours[merged.tree.leaf_of[last]] == result.colours[result.tree.leaf_of[last]]
    marked = blanket.write_note(blanket.star(merged, np.array([7])), 1, "<b>note</b>")
    blanket.save_project(marked, tmp_path / "a.blanket")
    again = blanket.open_project(tmp_path / "a.blanket")
    assert (again.starred, again.notes, again.colours) == ({7}, {1: "<b>note</b>"}, merged.colours)
    with pytest.raises(blanket.BlanketError, match="would be lost"):
        blanket.save_project(merged, tmp_path / "a.blanket")
