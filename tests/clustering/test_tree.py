import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from blanket_desktop.clustering.tree import ROOT, tidy_tree


@given(st.data())
def test_tidying_keeps_every_cluster_once_and_numbers_in_preorder(data):
    count = data.draw(st.integers(1, 25))
    parent = [-1, *(data.draw(st.integers(0, node - 1)) for node in range(1, count))]
    leaves = [node for node in range(count) if node not in parent]
    leaf_of = [leaves[0], *data.draw(st.lists(st.sampled_from([-1, *leaves]), max_size=30))]
    held = [set() for _ in parent]
    for item, node in enumerate(leaf_of):
        while node >= 0:
            held[node].add(item)
            node = parent[node]

    tree, origin = tidy_tree(np.array(parent), np.array(leaf_of), np.zeros(count, dtype=bool))

    assert [set(tree.members(node)) for node in range(len(tree))] == [held[old] for old in origin]
    assert len(tree) == len({frozenset(items) for items in held if items})

    def walk(node):
        return [node, *(below for child in tree.children(node) for below in walk(child))]

    assert walk(ROOT) == list(range(len(tree)))
    assert len(set(tree.paths)) == len(tree)
    for level in range(1, tree.levels + 1):
        for item in tree.order:
            assert tree.labels(level)[item] == tree.lineage(tree.leaf_of[item])[: level + 1][-1]
