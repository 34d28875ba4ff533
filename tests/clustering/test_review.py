from dataclasses import replace

import numpy as np
import pytest

from blanket_desktop.clustering.edit import edits
from blanket_desktop.clustering.edit.review import Reviewer, accept, dismiss, first_findings
from blanket_desktop.errors import BlanketError
from tests.projects import clustered, leaf_of, topic_vectors, topics, vector_dataset


def review_of(result):
    return Reviewer(result.embedding).review(result)


def misplaced():
    moved = edits.move_items(topics(), [3], leaf_of(topics(), 2, 1))
    return replace(moved, reviewed=frozenset())


def test_a_clean_tree_has_nothing_to_review():
    assert len(review_of(topics())) == 0


def test_a_poor_fit_is_listed_once_and_accepting_puts_it_back():
    result = misplaced()
    review = review_of(result)
    assert review.items.tolist() == [3] and not review.miscoded[0]
    assert "Fracture" in review.reason(0) and review.suggestion(0).startswith("Move to")
    fixed = accept(result, review, [0])
    assert np.array_equal(fixed.tree.leaf_of, topics().tree.leaf_of)
    with pytest.raises(BlanketError, match="changed"):
        accept(fixed, review, [0])


@pytest.mark.parametrize("copies", [1, 50])
@pytest.mark.parametrize("has_scores", [True, False])
def test_the_first_findings_are_among_those_of_the_whole_list(copies, has_scores):
    points = np.random.default_rng(copies).normal(size=(8300, 6)).astype(np.float32)
    points = np.vstack([points, np.repeat(points[:60], copies - 1, axis=0)])
    result = clustered(vector_dataset(points), algorithm="kmeans", max_items=300)
    result = result if has_scores else replace(result, scores=None)
    first, whole = (
        set(zip(each.items, each.targets, each.rivals, each.strength, strict=True))
        for each in (first_findings(result), review_of(result))
    )
    assert first < whole and (first or not has_scores)


def test_what_the_user_placed_or_dismissed_is_not_offered():
    assert len(review_of(edits.move_items(topics(), [3], leaf_of(topics(), 2, 1)))) == 0
    assert len(review_of(dismiss(misplaced(), [3]))) == 0


def test_a_miscoded_item_gets_its_neighbours_group():
    groups = topics().dataset.groups.copy()
    groups[[10, 11]] = 3, -1
    result = replace(topics(), dataset=replace(topics().dataset, groups=groups))
    review = review_of(result)
    assert review.items.tolist() == [10]
    assert review.suggestion(0) == "Change group to “Chapter f”"
    fixed = accept(result, review, [0])
    assert fixed.dataset.groups[10] == 0 and result.dataset.groups[10] == 3
    assert np.array_equal(fixed.tree.leaf_of, result.tree.leaf_of)


@pytest.mark.parametrize(
    ("column", "wrong", "is_offered"),
    [("Service", 1, False), ("age group", 1, False), ("group", 1, True), ("group", 3, False),
     ("theme", 3, True)],
)  # fmt: skip
def test_a_fact_is_never_called_miscoded(column, wrong, is_offered):
    dataset = topics().dataset
    groups, odd = dataset.groups.copy(), slice(None, None, 3) if wrong > 1 else slice(10, 11)
    groups[odd] = (groups[odd] + 1) % len(dataset.group_names)
    dataset = replace(dataset, groups=groups, roles=replace(dataset.roles, group=column))
    assert review_of(replace(topics(), dataset=dataset)).miscoded.any() == is_offered


def test_among_many_copies_only_the_odd_one_is_miscoded():
    vectors = np.vstack([topic_vectors(), np.tile(topic_vectors(seed=1)[0], (20, 1))])
    groups = [*(np.arange(96) // 24), *[2] * 19, 0]
    review = review_of(clustered(vector_dataset(vectors, groups=groups)))
    assert review.items[review.miscoded].tolist() == [115]
    assert review.groups[review.miscoded].tolist() == [2]


@pytest.mark.parametrize("vectors", [np.ones((1, 2)), np.ones((9, 2)), np.eye(2)])
def test_tiny_projects_can_be_reviewed(vectors):
    assert len(review_of(clustered(vector_dataset(vectors, groups=[0] * len(vectors))))) == 0


@pytest.mark.parametrize("rows", [[0, 1], [1, 0]])
def test_two_findings_about_one_item_are_both_followed(rows):
    start = topics()
    groups = start.dataset.groups.copy()
    groups[3] = 2
    moved = edits.move_items(start, [3], leaf_of(start, 0, 1))
    result = replace(moved, reviewed=frozenset(), dataset=replace(start.dataset, groups=groups))
    review = review_of(result)
    assert review.items.tolist() == [3, 3]
    fixed = accept(result, review, rows)
    assert (fixed.tree.leaf_of[3], fixed.dataset.groups[3]) == (leaf_of(fixed, 0, 0), 0)
