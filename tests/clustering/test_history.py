import numpy as np

from blanket_desktop.clustering.describe.scores import scored
from blanket_desktop.clustering.edit import edits
from blanket_desktop.clustering.edit.history import History
from tests.projects import leaf_of, topics


def renamed(history, title):
    return history.push(edits.rename(history.current, 1, title))


def test_modified_means_that_closing_would_lose_an_edit():
    history = History(topics())
    assert not history.modified
    renamed(history, "A")
    assert history.modified and history.undo_label == "Rename cluster"
    history.mark_saved()
    history.undo()
    assert history.modified and history.redo_label == "Rename cluster"
    history.redo()
    assert not history.modified
    history.undo()
    renamed(history, "B")
    assert history.modified and not history.can_redo


def test_recovered_edits_are_unsaved_but_reopened_ones_are_not():
    edited = edits.rename(topics(), 1, "A")
    assert History(edited).modified and not History(edited, saved=True).modified


def test_an_edit_that_changes_nothing_is_no_step():
    history = History(topics())
    renamed(history, "")
    assert not history.can_undo and history.undo() is topics()


def test_scores_of_an_earlier_step_are_ignored():
    history = History(topics())
    first = history.push(edits.move_items(history.current, [0], leaf_of(topics(), 1, 0)))
    second = history.push(edits.move_items(first, [1], leaf_of(first, 1, 0)))
    history.add_scores(scored(first))
    assert history.current.scores is None
    history.add_scores(scored(second))
    assert history.current.scores.levels[0] < topics().scores.levels[0]


def test_the_map_serves_every_step_even_an_edit_begun_before_it_came():
    history, positions = History(topics()), np.zeros((97, 3), dtype=np.float32)
    begun = edits.rename(history.current, 1, "A")
    history.add_positions(positions)
    assert history.push(begun).positions is positions
    assert history.undo().positions is positions
