"""The colours that all views share: by top-level cluster, or by group."""

from functools import cached_property, lru_cache

import numpy as np

from blanket_desktop.arrays import Ints
from blanket_desktop.clustering.groups import GREY, group_colours
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.tree import ROOT


class Colouring:
    """`labels` gives each item's place in `names` and `colours`, or -1 for grey."""

    def __init__(self, result: Clustering, by_group: bool) -> None:
        dataset, tree = result.dataset, result.tree
        self.by_group = by_group and bool(dataset.group_names)
        self.groups = result.groups
        self.group_colours = group_colours(len(dataset.group_names))
        self.top = tree.children(ROOT).tolist() or [ROOT]
        self.of_node = self.groups.colours if self.by_group else self.groups.cluster_colours
        if self.by_group:
            self.names, self.colours = list(dataset.group_names), self.group_colours
        else:
            self.names = [result.titles[node] for node in self.top]
            self.colours = [self.of_node[node] for node in self.top]

    @cached_property
    def labels(self) -> Ints:
        if self.by_group:
            return self.groups.dataset.groups
        tree = self.groups.tree
        return np.append(tree.rank[tree.ancestors_at(1)], -1)[tree.leaf_of]

    def of_item(self, item: int) -> str:
        label = self.labels[item]
        return self.colours[label] if label >= 0 else GREY


@lru_cache(maxsize=4096)
def blend(colour: str, other: str, share: float) -> str:
    """`colour` with a share of `other` mixed in; all are "#rrggbb"."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + (added - own) * share) for own, added in pairs).hex()
