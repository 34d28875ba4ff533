import csv
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from blanket_desktop.assets import TEXT_MODEL
from blanket_desktop.clustering.edit import edits
from blanket_desktop.clustering.edit.assign import assign
from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.data.opening import open_table
from blanket_desktop.errors import BlanketError
from blanket_desktop.locations import resource
from tests.projects import clustered, leaf_of, topic_dataset, topic_vectors, topics, vector_dataset


def assign_texts(result, texts):
    return assign(result, load_dataset(texts, like=result.dataset))


def test_a_projects_own_items_return_to_their_leaves_moved_ones_too():
    result = edits.move_items(topics(), [0, 50], leaf_of(topics(), 3, 0))
    assignment = assign(result, result.dataset)
    assert np.array_equal(assignment.leaf_of, result.tree.leaf_of)
    assert assignment.summary() == "96 of 97 items placed, 0 unsure, 1 set aside."
    assert (assignment.confidence[:96] == 1).all() and "zeros" in assignment.notes[96]


def test_copies_in_different_leaves_go_by_key_and_otherwise_follow_the_correction():
    start = clustered(vector_dataset(topic_vectors()[[0, 0, *range(96)]]))
    result = edits.move_items(start, [1], start.tree.leaf_of[90])
    assert np.array_equal(assign(result, result.dataset).leaf_of, result.tree.leaf_of)
    stranger = replace(vector_dataset(topic_vectors()[:1]), keys=np.array(["new"], dtype=object))
    assert assign(result, stranger).leaf_of[0] == result.tree.leaf_of[1]


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_new_items_join_their_nearest_item_unless_they_are_unlike_all(metric):
    result = clustered(vector_dataset(topic_vectors()), metric=metric)
    new = np.vstack([topic_vectors(seed=1), -topic_vectors(seed=2)[:4]])
    assignment = assign(result, vector_dataset(new))
    nearest = cdist(new[:96], result.dataset.vectors, metric).argmin(axis=1)
    sure = np.flatnonzero(~assignment.unsure)
    assert len(sure) >= 88 and sure.max() < 96
    assert np.array_equal(assignment.leaf_of[sure], result.tree.leaf_of[nearest[sure]])
    assert (assignment.leaf_of[96:] == -1).all() and assignment.notes[96].startswith("unsure")
    assert assignment.confidence[96:].max() < 0.01 < 0.9 < np.median(assignment.confidence)


def test_confidence_is_lower_between_two_clusters():
    line = np.arange(20.0)[:, None]
    result = clustered(vector_dataset(line), metric="euclidean", clusters=2, max_items=20)
    border = np.flatnonzero(np.diff(result.tree.leaf_of))[0] + 0.49
    inside, between = assign(result, vector_dataset([[1.49], [border]])).confidence
    assert between < 0.6 < 0.95 < inside


def test_new_measurements_get_the_projects_scaling():
    table = open_table(
        {"weight": [50, 51, 52, 53, 90, 91, 92, 93], "height": [1.5] * 4 + [1.9] * 4}
    )
    result = clustered(load_dataset(table, kind="measurements", key_column=""), clusters=2)
    new = load_dataset(
        open_table({"height": [1.9, 1.9, 190], "weight": [90.5, 92.5, 91]}), like=result.dataset
    )
    assert assign(result, new).leaf_of.tolist() == [result.tree.leaf_of[7]] * 2 + [-1]


def test_a_mostly_blank_row_does_not_pass_for_an_average_one():
    values = np.random.default_rng(0).normal(50, 10, (3, 200))
    result = clustered(load_dataset(open_table(dict(zip("abc", values, strict=True)))))
    new = open_table({"a": ["50", "50", "NA"], "b": ["50", "50", "50"], "c": ["50", "", ""]})
    assignment = assign(result, load_dataset(new, like=result.dataset))
    assert assignment.unsure.tolist() == [False, False, True] and "blank" in assignment.notes[2]


def test_unknown_in_a_column_of_numbers_is_a_blank_too():
    values = np.random.default_rng(0).normal(50, 10, (3, 200))
    result = clustered(load_dataset(open_table(dict(zip("abc", values, strict=True)))))
    new = open_table(dict.fromkeys("abc", ("50", "unknown")))
    assert assign(result, load_dataset(new, like=result.dataset)).notes == {1: "no measurements"}


def test_an_empty_tick_box_is_an_answer():
    ticks = {"cough": ["x", "", "", ""] * 25, "rash": ["", "x", "", ""] * 25}
    result = clustered(load_dataset(open_table({"age": np.linspace(20, 70, 100), **ticks})))
    new = open_table({"age": [40.1, 40.1], "cough": ["", "x"], "rash": ["", ""]})
    assert not assign(result, load_dataset(new, like=result.dataset)).unsure.any()


def test_word_vectors_are_unsure_of_a_text_whose_words_they_mostly_lack():
    result = clustered(replace(topic_dataset(), kind="texts", vectors=None), embedding="word2vec")
    known = result.dataset.texts[9]
    texts = [f" {known.upper()} ", f"{known} again", "book a table of bone china", "zebra", "?"]
    assignment = assign_texts(result, texts)
    assert assignment.leaf_of[:2].tolist() == [result.tree.leaf_of[9]] * 2
    assert assignment.unsure.tolist() == [False, False, True, True, False]


@pytest.mark.skipif(TEXT_MODEL.folder() is None, reason="needs the text model")
def test_everyday_sentences_are_unsure_against_a_small_tree_of_diagnoses():
    with resource("samples", "icd9_diagnoses.csv").open(encoding="utf-8") as file:
        texts = [row["value"] for row in csv.DictReader(file)]
    result = clustered(load_dataset(texts[::120]))
    assert assign_texts(result, texts[60::300]).unsure.mean() < 0.1
    everyday = ["set an alarm for six", "what is the exchange rate for yen", "play some jazz"]
    everyday.append("fracture: закажи столик на двоих")
    assert assign_texts(result, everyday).unsure.all()


def test_a_project_of_one_item_is_sure_only_of_its_copy():
    result = clustered(vector_dataset([[1, 0]]))
    assert assign(result, vector_dataset([[1, 0], [0, 1]])).leaf_of.tolist() == [0, -1]


def test_items_of_another_shape_or_kind_are_refused():
    with pytest.raises(BlanketError, match="3 numbers per item"):
        assign(topics(), vector_dataset(np.eye(3)))
    with pytest.raises(BlanketError, match="holds texts"):
        assign(topics(), replace(topic_dataset(), kind="texts", vectors=None))
