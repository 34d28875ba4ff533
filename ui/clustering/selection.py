"""What is selected in all views at once. No Qt."""

from dataclasses import dataclass, field, replace

import numpy as np

from blanket_desktop.arrays import Ints, Matrix
from blanket_desktop.clustering.tree import ROOT, Tree

from .filtering import Filter


@dataclass(frozen=True, eq=False)
class Selection:
    """Some clusters, or some items, or nothing.

    A `caption` marks items that were found rather than picked, such as a search's or a group's.
    `named` holds the clusters whose name a search matched, and `similarity` says how near each item
    is to a search by meaning.
    """

    nodes: tuple[int, ...] = ()
    items: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    caption: str = ""
    named: tuple[int, ...] = ()
    similarity: Matrix | None = None

    @property
    def node(self) -> int | None:
        return self.nodes[0] if len(self.nodes) == 1 else None

    @property
    def item(self) -> int | None:
        return int(self.items[0]) if len(self.items) == 1 and not self.caption else None

    @property
    def is_everything(self) -> bool:
        return not self.caption and not len(self.items) and self.nodes in ((), (ROOT,))

    def members(self, tree: Tree) -> Ints:
        if self.is_everything:
            return tree.order
        chosen = set(self.nodes)
        outermost = [node for node in self.nodes if chosen.isdisjoint(tree.lineage(node)[:-1])]
        return np.concatenate([self.items, *map(tree.members, outermost)])

    def within(self, chosen: Filter) -> "Selection":
        if chosen.kept is None:
            return self
        kept = chosen.kept[self.items]
        similarity = None if self.similarity is None else self.similarity[kept]
        return replace(self, items=self.items[kept], similarity=similarity)

    def enclosing(self, tree: Tree) -> int:
        """The smallest cluster that holds all that is selected."""
        leaves = tree.leaf_of[self.members(tree)]
        leaves = leaves[leaves >= 0]
        if not len(leaves):
            return ROOT
        return max(node for node in tree.lineage(leaves.min()) if leaves.max() < tree.end[node])
