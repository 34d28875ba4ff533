"""The hierarchy of clusters, as a frozen value made of arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Ints

ROOT = 0


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered in pre-order, so a subtree is the range `node:end[node]`.

    `parent` is -1 for the root. `leaf_of` gives each item's leaf, or -1 if it was set aside.
    `unclustered` marks the nodes that hold what a density method called noise.
    """

    parent: Ints
    leaf_of: Ints
    unclustered: Bools

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def depth(self) -> Ints:
        return _depths(self.parent)

    @cached_property
    def levels(self) -> int:
        """How many levels lie below the root."""
        return int(self.depth.max())

    @cached_property
    def end(self) -> Ints:
        return np.arange(len(self)) + _subtree_sums(
            self.parent, self.depth, np.ones_like(self.depth)
        )

    @cached_property
    def is_leaf(self) -> Bools:
        return np.asarray(self.end == np.arange(1, len(self) + 1))

    @cached_property
    def order(self) -> Ints:
        """The placed items, leaf by leaf, so that every node's items are one slice."""
        return np.argsort(self.leaf_of, kind="stable")[np.count_nonzero(self.leaf_of < 0) :]

    @cached_property
    def start(self) -> Ints:
        """Where each node's items begin in `order`, with the total as a last entry."""
        held = np.bincount(self.leaf_of[self.leaf_of >= 0], minlength=len(self))
        return np.concatenate([[0], np.cumsum(held)])

    @cached_property
    def sizes(self) -> Ints:
        return self.start[self.end] - self.start[:-1]

    @cached_property
    def _by_parent(self) -> tuple[Ints, Ints]:
        nodes = np.argsort(self.parent, kind="stable")
        return nodes, np.searchsorted(self.parent[nodes], np.arange(len(self) + 1))

    @cached_property
    def rank(self) -> Ints:
        """Each node's place among its siblings."""
        nodes, first = self._by_parent
        rank = np.zeros(len(self), dtype=np.intp)
        rank[nodes[1:]] = np.arange(1, len(self)) - first[self.parent[nodes[1:]]]
        return rank

    @cached_property
    def paths(self) -> list[str]:
        """Such as `c3/0/7`; the letter stops Excel reading a date. The root alone is `c`."""
        paths = ["c"]
        for parent, rank in zip(self.parent[1:].tolist(), self.rank[1:].tolist(), strict=True):
            paths.append(f"{paths[parent]}/{rank}" if parent else f"c{rank}")
        return paths

    def children(self, node: int) -> Ints:
        nodes, first = self._by_parent
        return nodes[first[node] : first[node + 1]]

    def members(self, node: int) -> Ints:
        return self.order[self.start[node] : self.start[self.end[node]]]

    def lineage(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        line = [int(node)]
        while line[-1] != ROOT:
            line.append(int(self.parent[line[-1]]))
        return line[::-1]

    def ancestors_at(self, level: int) -> Ints:
        """Each node's ancestor at `level`; a node above that level stands for itself."""
        return np.maximum.accumulate(np.where(self.depth <= level, np.arange(len(self)), 0))

    def labels(self, level: int) -> Ints:
        """Each item's node at `level` (1 is the top), its leaf if that is shallower, or -1."""
        return np.where(self.leaf_of >= 0, self.ancestors_at(level)[self.leaf_of], -1)


def tidy_tree(
    parent: Ints, leaf_of: Ints, unclustered: Bools, pinned: Bools | None = None
) -> tuple[Tree, Ints]:
    """A valid tree from nodes in any order (root first), and each new node's old number.

    Empty nodes are dropped, and an only child merges into its parent unless it is `pinned`.
    Siblings keep their order.
    """
    count = len(parent)
    depth = _depths(parent)
    sizes = _subtree_sums(parent, depth, np.bincount(leaf_of[leaf_of >= 0], minlength=count))
    only_child = (sizes == sizes[parent]) & (parent >= 0)
    if pinned is not None:
        only_child &= ~pinned
    keep = (sizes > 0) & ~only_child
    keep[ROOT] = True
    stand_in = np.arange(count)
    while not keep[stand_in].all():
        stand_in = np.where(keep[stand_in], stand_in, parent[stand_in])

    kept = np.flatnonzero(keep)
    compact = (np.cumsum(keep) - 1)[stand_in]
    kept_parent = np.where(parent[kept] >= 0, compact[parent[kept]], -1)
    number = _preorder(kept_parent)
    by_number = np.argsort(number)
    tree = Tree(
        np.where(kept_parent >= 0, number[kept_parent], -1)[by_number],
        np.where(leaf_of >= 0, number[compact[leaf_of]], -1),
        unclustered[kept][by_number],
    )
    return tree, kept[by_number]


def _depths(parent: Ints) -> Ints:
    depth = np.zeros(len(parent), dtype=np.intp)
    above = parent
    while (inside := above >= 0).any():
        depth += inside
        above = np.where(inside, parent[above], -1)
    return depth


def _subtree_sums(parent: Ints, depth: Ints, own: Ints) -> Ints:
    sums = own.copy()
    for level in range(int(depth.max()), 0, -1):
        nodes = np.flatnonzero(depth == level)
        np.add.at(sums, parent[nodes], sums[nodes])
    return sums


def _preorder(parent: Ints) -> Ints:
    depth = _depths(parent)
    spans = _subtree_sums(parent, depth, np.ones_like(depth))
    number = np.zeros(len(parent), dtype=np.intp)
    for level in range(1, int(depth.max()) + 1):
        nodes = np.flatnonzero(depth == level)
        nodes = nodes[np.argsort(parent[nodes], kind="stable")]
        before = np.cumsum(spans[nodes]) - spans[nodes]
        eldest = np.searchsorted(parent[nodes], parent[nodes])
        number[nodes] = number[parent[nodes]] + 1 + before - before[eldest]
    return number
