"""How the user's groups are spread over a tree, and the colours that follow from that."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Ints
from ..figures.palette import GREY, distinct_colours
from .items.dataset import Dataset
from .tree import Tree

_NAMED_GROUPS = 3
_NAMED_SHARE = 0.6


@dataclass(frozen=True, eq=False)
class GroupSummary:
    """`prevailing` is each node's commonest group, or -1 if none of its items has one."""

    dataset: Dataset
    tree: Tree
    prevailing: Ints

    def makeup(self, node: int) -> list[tuple[int, int]]:
        """The node's groups with their numbers of items, commonest first."""
        groups = self.dataset.groups[self.tree.members(node)]
        present, counts = np.unique(groups[groups >= 0], return_counts=True)
        order = np.argsort(-counts, kind="stable")
        return list(zip(present[order].tolist(), counts[order].tolist(), strict=True))

    def leading(self, node: int) -> list[int]:
        """The commonest groups, up to three, until they cover 60% of the node."""
        if self.prevailing[node] < 0:
            return []
        groups, covered = [], 0
        for group, count in self.makeup(node)[:_NAMED_GROUPS]:
            groups.append(group)
            covered += count
            if covered >= _NAMED_SHARE * self.tree.sizes[node]:
                break
        return groups

    def subtitle(self, node: int) -> str:
        return " / ".join(self.dataset.group_names[group] for group in self.leading(node))

    @cached_property
    def colours(self) -> list[str]:
        """Per node, its prevailing group's colour."""
        palette = np.array([*distinct_colours(len(self.dataset.group_names)), GREY], dtype=object)
        return list(palette[self.prevailing])


def summarise_groups(dataset: Dataset, tree: Tree) -> GroupSummary:
    prevailing = np.full(len(tree), -1)
    known = (dataset.groups >= 0) & (tree.leaf_of >= 0)
    width = max(1, len(dataset.group_names))
    pairs, in_leaf = np.unique(
        tree.leaf_of[known] * width + dataset.groups[known], return_counts=True
    )
    for level in range(tree.levels + 1):
        here, place = np.unique(
            tree.ancestors_at(level)[pairs // width] * width + pairs % width, return_inverse=True
        )
        commonest_first = here[np.argsort(-np.bincount(place, in_leaf), kind="stable")]
        nodes, first = np.unique(commonest_first // width, return_index=True)
        prevailing[nodes] = commonest_first[first] % width
    return GroupSummary(dataset, tree, prevailing)
