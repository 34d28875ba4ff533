from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blanket_desktop.clustering.describe.scores import scored
from blanket_desktop.clustering.edit import edits
from blanket_desktop.clustering.edit.history import History
from blanket_desktop.clustering.titles import Title
from blanket_desktop.clustering.tree import ROOT
from blanket_desktop.errors import BlanketError
from tests.projects import (
    PER_SITE,
    clustered,
    contents,
    leaf_of,
    random_edit,
    top_of,
    topics,
    vector_dataset,
)

SET_ASIDE = 96


def held(result, node):
    return set(result.tree.members(node).tolist())


def named(result, title):
    return result.titles.index(title)


def check_tree(result):
    parents = result.tree.parent.tolist()
    leaves = [node for node in range(len(parents)) if node not in parents]
    assert sorted(item for leaf in leaves for item in held(result, leaf)) == [*range(SET_ASIDE)]
    assert set(result.tree.leaf_of.tolist()) == {-1, *leaves}
    assert len(result.titles) == len(result.typed) == len(parents) and all(result.titles)
    generated = [(parents[n], result.titles[n]) for n in np.flatnonzero(~result.typed)]
    assert len(set(generated)) == len(generated)
    for parent, children in Counter(parents[1:]).items():
        # Only a typed name inside a typed name, or inside the root, may be an only child.
        assert children > 1 or (result.typed[parent + 1] and (not parent or result.typed[parent]))


@settings(max_examples=120)
@given(st.data())
def test_any_edits_keep_the_tree_whole_and_undo_restores_the_start(data):
    history, start = History(topics()), contents(topics())
    for _ in range(data.draw(st.integers(1, 10))):
        before = history.current
        after = history.push(random_edit(before, data))
        check_tree(after)
        if after is not before and after.edits[-1].action in ("split", "merge"):
            assert all(
                title in " ".join(after.titles)
                for title, typed in zip(before.titles, before.typed, strict=True)
                if typed
            )
    last = history.current
    assert scored(last).scores.cluster_counts[-1:] in ((), (last.tree.is_leaf.sum(),))
    while history.can_undo:
        history.undo()
    assert contents(history.current) == start
    while history.can_redo:
        history.redo()
    assert contents(history.current) == contents(last)


def test_rename_keeps_the_scores_and_a_blank_brings_back_the_generated_name():
    start = topics()
    renamed = edits.rename(start, 1, "  My\nname ")
    assert (renamed.titles[1], renamed.typed[1], renamed.scores) == ("My name", True, start.scores)
    assert edits.rename(renamed, 1, "My name") is renamed
    restored = edits.rename(renamed, 1, "")
    assert restored.titles == start.titles and not restored.typed.any()


def test_merged_leaves_become_one_and_join_their_typed_names():
    start = topics()
    first, second = leaf_of(start, 0, 0), leaf_of(start, 1, 0)
    merged = edits.merge(
        edits.rename(edits.rename(start, first, "A"), second, "B"), [first, second]
    )
    node = named(merged, "A / B")
    assert held(merged, node) == held(start, first) | held(start, second)
    assert merged.tree.is_leaf[node] and merged.scores is None
    assert held(merged, merged.tree.parent[node]) >= held(start, top_of(start, 0))


def test_merged_branches_pool_their_children_under_a_new_name():
    start = topics()
    merged = edits.merge(start, [top_of(start, 0), top_of(start, 1)])
    node = top_of(merged, 0)
    assert len(merged.tree.children(node)) == 6 and len(merged.tree.children(ROOT)) == 3
    assert "fracture" in merged.titles[node].lower() and "infection" in merged.titles[node].lower()


def test_a_split_keeps_the_clusters_that_the_user_named():
    start = edits.rename(topics(), leaf_of(topics(), 2, 1), "Mine")
    split = edits.split_again(start, ROOT, 2)
    assert held(split, named(split, "Mine")) == held(start, named(start, "Mine"))
    assert len(split.tree.children(ROOT)) == 3


@pytest.mark.parametrize("count", ["auto", 2])
def test_splitting_a_merged_leaf_finds_its_parts_again(count):
    start = topics()
    parts = [leaf_of(start, 0, 0), leaf_of(start, 3, 2)]
    merged = edits.merge(start, parts)
    split = edits.split_again(merged, leaf_of(merged, 0, 0), count)
    for part, site in zip(parts, [(0, 0), (3, 2)], strict=True):
        assert held(split, leaf_of(split, *site)) == held(start, part)


def test_an_item_moved_to_a_branch_lands_beside_its_nearest_item():
    start = topics()
    away = edits.move_items(start, [PER_SITE], leaf_of(start, 2, 0))
    assert PER_SITE in held(away, leaf_of(away, 2, 0)) and away.reviewed == {PER_SITE}
    assert away.titles == start.titles
    back = edits.move_items(away, [PER_SITE], top_of(away, 0))
    assert np.array_equal(back.tree.leaf_of, start.tree.leaf_of)
    assert edits.move_items(start, [PER_SITE], top_of(start, 0)) is start


@pytest.mark.parametrize("parent_is_named", [False, True])
def test_a_typed_name_survives_becoming_an_only_child(parent_is_named):
    start = edits.rename(topics(), leaf_of(topics(), 0, 0), "Child")
    if parent_is_named:
        start = edits.rename(start, top_of(start, 0), "Parent")
    moved = edits.move_clusters(start, [leaf_of(start, 0, 1), leaf_of(start, 0, 2)], ROOT)
    line = [moved.titles[node] for node in moved.tree.lineage(leaf_of(moved, 0, 0))[1:]]
    assert line == (["Parent", "Child"] if parent_is_named else ["Child"])


def test_a_cluster_moved_into_a_leaf_sits_beside_that_leafs_items():
    start = topics()
    moving, target = leaf_of(start, 0, 0), leaf_of(start, 1, 0)
    moved = edits.move_clusters(start, [moving], target)
    node = edits.follow(start, moving, moved)
    siblings = moved.tree.children(moved.tree.parent[node])
    assert [held(moved, each) for each in sorted(siblings, key=lambda each: each != node)] == [
        held(start, moving),
        held(start, target),
    ]


def test_items_can_found_a_top_level_cluster():
    moved = edits.move_to_new_cluster(topics(), [0, 30, SET_ASIDE], ROOT)
    assert held(moved, moved.tree.children(ROOT)[-1]) == {0, 30}


@pytest.mark.parametrize(
    ("edit", "arguments", "words"),
    [
        (edits.merge, [[1, 2]], "not inside each other"),
        (edits.move_clusters, [[1], 2], "into itself"),
        (edits.move_items, [[SET_ASIDE], 2], "set aside"),
        (edits.move_items, [[-1], 2], "no item number -1"),
        (edits.rename, [999, "Name"], "no cluster number 999"),
    ],
)
def test_an_impossible_edit_says_why(edit, arguments, words):
    with pytest.raises(BlanketError, match=words):
        edit(topics(), *arguments)


def test_identical_items_cannot_be_split():
    with pytest.raises(BlanketError, match="too alike"):
        edits.split_again(clustered(vector_dataset(np.ones((30, 3)))), ROOT)


@pytest.mark.parametrize("order", [1, -1])
def test_a_named_leaf_merged_with_a_named_branch_keeps_its_name(order):
    start = topics()
    leaf, branch = leaf_of(start, 0, 0), top_of(start, 1)
    both = edits.rename(edits.rename(start, leaf, "Leaf"), branch, "Branch")
    merged = edits.merge(both, [leaf, branch][::order])
    assert held(merged, named(merged, "Leaf")) == held(start, leaf)
    assert held(merged, named(merged, "Branch")) == held(start, leaf) | held(start, branch)


def test_a_merge_makes_a_generated_name_again_however_little_the_cluster_grew():
    start = edits.move_to_new_cluster(topics(), [0], ROOT)
    host, small = top_of(start, 1), start.tree.leaf_of[0]
    titles = tuple(
        Title("stored", ("Stale",)) if node == host else title
        for node, title in enumerate(start.names)
    )
    merged = edits.merge(replace(start, names=titles), [host, small])
    assert "infection" in merged.titles[top_of(merged, 1)].lower()


def test_other_groups_keep_the_corrections_and_bring_their_own_notices():
    dataset = replace(topics().dataset, notices=("No group for K0096.",))
    start = edits.rename(clustered(dataset, naming="groups"), 1, "Mine")
    halves = replace(dataset, groups=np.arange(97) // 49, group_names=("A", "B"), notices=())
    result = edits.regroup(start, halves)
    assert result.tree is start.tree and result.notices == ()
    assert result.titles[1] == "Mine" and {"A", "B"} <= set(result.titles)
    assert edits.regroup(result, halves) is result
